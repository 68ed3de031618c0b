"""Cards, or classes of hand, that came too often or too seldom."""

from collections.abc import Iterator

from games.catalogue import engine_for
from reports.checks.scope import Scope
from reports.flags.findings import Finding, strength_of
from reports.models import Flag
from reports.statistics.cards import greatest_surprise
from reports.statistics.hold import one_in
from reports.statistics.thresholds import cards_threshold


def check(scope: Scope) -> Iterator[Finding]:
    for look in scope.looks:
        seen = look.totals.seen
        surprise = greatest_surprise(seen, engine_for(look.version.terms))
        if surprise and surprise.probability < cards_threshold(scope.casino.false_alarm_years):
            expected = f"{surprise.expected:,.0f}" if surprise.expected >= 10 else f"{surprise.expected:.2g}"
            yield Finding(
                kind=Flag.Kind.CARDS,
                cause=str(scope.table.pk),
                reason=(
                    f"{surprise.what} came {surprise.seen:,} times in {seen.rounds:,} rounds {look.when}, where a fair "
                    f"deck gives {expected}. The chance of anything so far out is {one_in(surprise.probability)}."
                ),
                table_id=scope.table.pk,
                first_day=look.period.first,
                last_day=look.period.last,
                period=look.name,
                strength=strength_of(surprise.probability),
            )
