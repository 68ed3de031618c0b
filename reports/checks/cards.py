"""Cards, or classes of hand, that came too often or too seldom."""

from collections.abc import Iterator
from functools import partial

from games.cards import DECK
from games.catalogue import analyst_for, engine_for
from reports.checks.incidents import incidents
from reports.checks.scope import Look, Scope
from reports.flags.findings import Finding
from reports.models import Flag
from reports.statistics.cards import greatest_surprise
from reports.statistics.hold import one_in
from reports.statistics.thresholds import cards_threshold


def check(scope: Scope) -> Iterator[Finding]:
    return incidents(scope, scope.looks, partial(_judge, scope), kind=Flag.Kind.CARDS, cause=str(scope.table.pk))


def _judge(scope: Scope, look: Look) -> Finding | None:
    seen, engine = look.totals.seen, engine_for(look.version.terms)
    surprise = greatest_surprise(seen, engine)
    if not surprise or surprise.probability >= cards_threshold(scope.casino.false_alarm_years):
        return None
    expected = f"{surprise.expected:,.0f}" if surprise.expected >= 10 else f"{surprise.expected:.2g}"
    reason = (
        f"{surprise.what} came {surprise.seen:,} times in {seen.rounds:,} rounds {look.when}, where a fair "
        f"{engine.source_of_chance} gives {expected}. "
        f"The chance of anything so far out is {one_in(surprise.probability)}."
    )
    signs = [card for card in surprise.what.split() if card in DECK] or [surprise.what]
    analyst = analyst_for(look.version.terms)
    luck = sum(hold.luck for wager in engine.wagers if (hold := look.totals.hold_of(analyst, wager)))
    return scope.finding(look, Flag.Kind.CARDS, str(scope.table.pk), reason, surprise.probability, signs, luck)
