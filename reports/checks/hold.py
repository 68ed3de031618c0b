"""Luck that fair play would hardly ever give."""

from collections.abc import Iterator, Sequence
from functools import partial

from casino.wording import in_words
from games.catalogue import analyst_for
from reports.checks.incidents import incidents
from reports.checks.scope import Look, Scope
from reports.flags.findings import Finding
from reports.models import Flag
from reports.statistics.hold import ALL_BETS, one_in
from reports.statistics.thresholds import hold_threshold


def check(scope: Scope) -> Iterator[Finding]:
    for version in dict.fromkeys(look.version for look in scope.looks):
        analyst, looks = analyst_for(version.terms), [look for look in scope.looks if look.version == version]
        wagers = analyst.engine.wagers
        # Bets that hang on one result stand out together, so they share a flag.
        groups = [(ALL_BETS, *wagers)] if analyst.has_one_result else [(wager,) for wager in wagers]
        threshold = hold_threshold(scope.casino.false_alarm_years, sum(map(len, groups)))
        for group in groups:
            cause = f"{scope.table.pk} {version.pk} {group[0]}"
            judge = partial(_judge, scope, group, threshold, cause)
            yield from incidents(scope, looks, judge, kind=Flag.Kind.HOLD, cause=cause)


def _judge(scope: Scope, wagers: Sequence[str], threshold: float, cause: str, look: Look) -> Finding | None:
    analyst, money = analyst_for(look.version.terms), scope.casino.money
    played = filter(None, (look.totals.hold_of(analyst, wager) for wager in wagers))
    hold = min(played, key=lambda each: each.probability, default=None)
    if hold is None or hold.probability >= threshold:
        return None
    tally = hold.tally
    reason = (
        f"{in_words(hold.wager)} ({look.version}): the house {'won' if tally.win >= 0 else 'lost'} "
        f"{money(abs(tally.win))} over {tally.hands:,} {hold.counted_in}s {look.when}, where it could expect to win "
        f"{money(tally.win - hold.luck)}. The chance of luck this far out is {one_in(hold.probability)}."
    )
    return scope.finding(look, Flag.Kind.HOLD, cause, reason, hold.probability, [hold.verdict], hold.luck)
