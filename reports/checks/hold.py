"""Luck that fair cards would hardly ever give."""

from collections.abc import Iterator
from functools import partial

from casino.wording import in_words
from games.catalogue import analyst_for
from games.models import PaytableVersion
from reports.checks.incidents import incidents
from reports.checks.scope import Look, Scope
from reports.flags.findings import Finding
from reports.models import Flag
from reports.statistics.hold import Hold, one_in
from reports.statistics.thresholds import hold_threshold


def check(scope: Scope) -> Iterator[Finding]:
    for version, wager in dict.fromkeys((look.version, wager) for look in scope.looks for wager in look.totals.wagers):
        looks, cause = [look for look in scope.looks if look.version == version], _cause(scope, version, wager)
        yield from incidents(scope, looks, partial(_judge, scope, wager), kind=Flag.Kind.HOLD, cause=cause)


def _judge(scope: Scope, wager: str, look: Look) -> Finding | None:
    if (tally := look.totals.wagers.get(wager)) is None:
        return None
    hold, money = Hold(analyst_for(look.version.terms), wager, tally), scope.casino.money
    if hold.probability >= hold_threshold(scope.casino.false_alarm_years):
        return None
    reason = (
        f"{in_words(wager)} ({look.version}): the house {'won' if tally.win >= 0 else 'lost'} "
        f"{money(abs(tally.win))} over {tally.hands:,} hands {look.when}, where it could expect to win "
        f"{money(tally.win - hold.luck)}. The chance of luck this far out is {one_in(hold.probability)}."
    )
    cause = _cause(scope, look.version, wager)
    return scope.finding(look, Flag.Kind.HOLD, cause, reason, hold.probability, [hold.verdict], hold.luck)


def _cause(scope: Scope, version: PaytableVersion, wager: str) -> str:
    return f"{scope.table.pk} {version.pk} {wager}"
