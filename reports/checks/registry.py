"""Every check. A new one is a module and a line here."""

from collections.abc import Callable, Iterable

from reports.checks import advantage_play, books, cards, chips, hold, outside_limits, payout_error
from reports.checks.scope import PlayedRound, Scope
from reports.flags.findings import Finding

# Of each round, as it is rolled up.
ROUND_CHECKS: list[Callable[[PlayedRound], Iterable[Finding]]] = [
    payout_error.check,
    outside_limits.check,
]
# Of a table, at each reconciliation.
TABLE_CHECKS: list[Callable[[Scope], Iterable[Finding]]] = [
    hold.check,
    cards.check,
    advantage_play.check,
    chips.check,
    books.check,
]
