"""Luck that fair cards would hardly ever give."""

from collections.abc import Iterator

from casino.wording import in_words
from games.catalogue import analyst_for
from reports.checks.scope import Scope
from reports.flags.findings import Finding, strength_of
from reports.models import Flag
from reports.statistics.hold import Hold, one_in
from reports.statistics.thresholds import hold_threshold


def check(scope: Scope) -> Iterator[Finding]:
    money = scope.casino.money
    for look in scope.looks:
        for wager, tally in look.totals.wagers.items():
            hold = Hold(analyst_for(look.version.terms), wager, tally)
            if hold.probability < hold_threshold(scope.casino.false_alarm_years):
                yield Finding(
                    kind=Flag.Kind.HOLD,
                    cause=f"{scope.table.pk} {look.version.pk} {wager}",
                    reason=(
                        f"{in_words(wager)} ({look.version}): the house {'won' if tally.win >= 0 else 'lost'} "
                        f"{money(abs(tally.win))} over {tally.hands:,} hands {look.when}, where it could expect to win "
                        f"{money(tally.win - hold.luck)}. "
                        f"The chance of luck this far out is {one_in(hold.probability)}."
                    ),
                    table_id=scope.table.pk,
                    first_day=look.period.first,
                    last_day=look.period.last,
                    period=look.name,
                    strength=strength_of(hold.probability),
                    amount=hold.luck,
                )
