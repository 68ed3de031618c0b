"""From the rows of a hand log to the hands of a round."""

from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any

from msgspec import Struct

from casino.money import Pence
from games.cards import Cards
from games.deals import Bet, Deal, Hand, PlayoffRound
from ledger.handlogs.columns import Cell


class ReadRow(Struct):
    """Its values in the order of COLUMNS, up to those that only some games read. Then where it came from."""

    round: str
    played_at: datetime
    table: str
    paytable: str
    seat: int
    stake: Pence | None
    side_stake: Pence | None
    cards: Cards
    house_cards: Cards
    decisions: tuple[tuple[str, ...], Cards]
    playoff: tuple[PlayoffRound, ...]
    meter: Pence | None
    result: Pence | None
    player: str
    dealer: str
    bet_on: str
    line: int
    cells: Sequence[Cell]


class LoggedRound(Struct):
    table: str
    reference: str
    played_at: datetime
    paytable: str
    dealer: str
    deal: Deal  # hands in seat order. `HandLog.deal_for` makes it ready for its game.
    rows: list[ReadRow]

    def first_line_of(self, seat: int) -> int:
        return min(row.line for row in self.rows if row.seat == seat)


Complain = Callable[[ReadRow, str, str], None]  # of a row, in a column, for a cause
_UNSAID = (None, "", (), ((), ()))
_SHARED = ("house_cards", "meter", "dealer", "played_at", "paytable")
_seat_of, _shared_by = attrgetter("seat"), attrgetter(*_SHARED)


def join(rows: list[ReadRow], complain: Complain) -> LoggedRound:
    first = rows[0]
    house_cards, meter, dealer = first.house_cards, first.meter, first.dealer
    if len(rows) == 1:
        hands = _hands_of(rows, complain)
    else:
        if len({*map(_shared_by, rows)}) > 1:
            house_cards, meter, dealer, *_ = (agreed(rows, column, complain) for column in _SHARED)
        rows.sort(key=_seat_of)
        hands = [hand for _, its_rows in groupby(rows, _seat_of) for hand in _hands_of(list(its_rows), complain)]
    deal = Deal(tuple(hands), house_cards, meter)
    return LoggedRound(first.table, first.round, first.played_at, first.paytable, dealer, deal, rows)


def agreed(
    rows: list[ReadRow],
    column: str,
    complain: Complain,
    of: str = "round",
    read: Callable[[ReadRow], Any] | None = None,
) -> Any:
    """What the rows say, where they say anything."""
    values = list(map(read or attrgetter(column), rows))
    if values.count(values[0]) == len(values):
        return values[0]
    telling = [(row, value) for row, value in zip(rows, values, strict=True) if value not in _UNSAID]
    first, told = telling[0]
    for row, value in telling:
        if value != told:
            hint = " A result is the net of the whole hand." * (column == "result")
            complain(row, column, f"This differs from line {first.line} of the same {of}.{hint}")
    return told


def _hands_of(rows: list[ReadRow], complain: Complain) -> list[Hand]:
    """One seat's. Two rows with a stake that names no bet are two hands, which no game takes."""
    if len(rows) == 1 and not rows[0].bet_on:
        return [_plain_hand(rows[0])]
    unnamed = [row for row in rows if not row.bet_on]
    if sum(bool(row.stake) for row in unnamed) > 1:
        return [*map(_plain_hand, unnamed)]
    for row in rows:
        if row.bet_on and row.stake is None:
            complain(row, "stake", "A bet needs its stake.")
    sides = [row for row in rows if row.side_stake]
    for row in sides[1:]:
        complain(row, "side_stake", f"The hand has its side stake on line {sides[0].line} already.")
    columns = ("cards", "decisions", "playoff", "player", "result")
    cards, decisions, playoff, player, result = (agreed(rows, column, complain, "hand") for column in columns)
    stake, side_stake = sum(row.stake or 0 for row in unnamed), sum(row.side_stake or 0 for row in sides)
    bets = tuple(Bet(row.bet_on, row.stake) for row in rows if row.bet_on and row.stake)
    return [Hand(rows[0].seat, stake, side_stake, cards, decisions[0], decisions[1], playoff, player, result, bets)]


def _plain_hand(r: ReadRow) -> Hand:
    return Hand(r.seat, r.stake or 0, r.side_stake or 0, r.cards, *r.decisions, r.playoff, r.player, r.result)
