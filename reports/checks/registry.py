"""Every check. A new one is a module and a line here."""

from collections.abc import Callable, Iterable, Iterator

from ledger.journal.events import Line
from reports.checks import (
    books,
    cage,
    cards,
    chips,
    hold,
    machines,
    no_session,
    outside_limits,
    over_cap,
    tickets,
    unplayable_limits,
    wrong_game,
)
from reports.checks.scope import PlayedRound, Scope
from reports.flags.findings import Finding

# Of the whole casino, every few seconds: they may not wait for a roll-up.
URGENT_CHECKS: list[Callable[[], Iterable[Finding]]] = [
    over_cap.check,
    no_session.check,
]
# Of each round, as it is rolled up. Its payout errors are then sorted by their cause, in wrong_paytable.py.
ROUND_CHECKS: list[Callable[[PlayedRound], Iterable[Finding]]] = [
    outside_limits.check,
]
# Of the cage's entries, as they are rolled up.
CAGE_CHECKS: list[Callable[[list[Line]], Iterable[Finding]]] = [
    cage.check,
    tickets.check,
]
# Of a table, at each reconciliation.
TABLE_CHECKS: list[Callable[[Scope], Iterable[Finding]]] = [
    hold.check,
    cards.check,
    chips.check,
    machines.check,
    wrong_game.check,
    unplayable_limits.check,
    books.check,
]


def urgent_findings() -> Iterator[Finding]:
    for check in URGENT_CHECKS:
        yield from check()
