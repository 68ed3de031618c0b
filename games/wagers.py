"""What a game lets a seat bet on."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from games.cards import Cards
from games.paytables.terms import Section


class SideBet(NamedTuple):
    """A bet that is all data: the cards that it reads, and the paytable line that they make."""

    lines: tuple[str, ...]  # worst first
    own: int  # how many of the seat's first cards it reads
    house: int  # and how many of the house's
    line_of: Callable[[Cards], str]

    @property
    def section(self) -> Section:
        return Section(self.lines, side_bet=True)


class Wager(NamedTuple):
    """One thing to bet on. It has its own limits, hold and edge."""

    name: str
    field: Literal["stake", "side_stake", ""] = ""  # the field of a Hand that holds it, if `bets` does not
    is_main: bool = False  # `max_payout` clips it
    stands_alone: bool = False  # a side bet that needs no main bet beside it
    is_fixed: bool = False  # its stake is the paytable's `side_stake`
    feeds_pool: bool = False
    taken_by: str = ""  # the decision that makes it, where it is not laid before the deal. It then has no limits.
    counts_in_hold: bool = True
    reads: SideBet | None = None
