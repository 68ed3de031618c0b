"""The database rows that follow from an entry. A batch writes them, and `verify` derives them again."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime
from typing import ClassVar, TypeAlias

from msgspec import Struct

from casino.money import Pence
from games.deals import HandResult
from ledger.journal.bookkeeping import overpaid
from ledger.journal.events import BetsReturned, Postings, RoundSettled


class Row(Struct, gc=False):
    into: ClassVar[str]

    @classmethod
    def columns(cls) -> str:
        return ", ".join(f'"{column}"' for column in cls.__struct_fields__)


Rows: TypeAlias = Mapping[type[Row], Sequence[Row]]


class EntryRow(Row):
    into = "ledger_entry"

    id: int
    book_id: int
    number: int
    kind: str
    at: datetime
    booked_on: date
    posting_count: int
    line: str


class PostingRow(Row):
    into = "ledger_posting"

    entry_id: int
    position: int
    account: str
    amount: Pence


class RoundRow(Row):
    into = "ledger_round"

    entry_id: int
    table_id: int
    version_id: int
    reference: str
    source: str
    played_at: datetime
    played_on: date
    dealer: str
    house_cards: str
    win: Pence
    outcome: str
    shoe: str


class WagerRow(Row):
    into = "ledger_wager"

    entry_id: int
    seat: int
    wager: str
    round_id: int
    stake: Pence
    net: Pence
    overpaid: Pence
    cards: str
    player: str
    bet_on: str


def posting_rows(entry_id: int, postings: Postings) -> list[PostingRow]:
    return [PostingRow(entry_id, n, account, amount) for n, (account, amount) in enumerate(postings.items(), start=1)]


def round_row(
    entry_id: int, table_id: int, version_id: int, event: RoundSettled | BetsReturned, wagers: Sequence[WagerRow]
) -> RoundRow:
    return RoundRow(
        entry_id,
        table_id,
        version_id,
        event.round,
        event.source if isinstance(event, RoundSettled) else "misdeal",
        event.played_at,
        event.played_on,
        event.dealer,
        " ".join(event.deal.house_cards),
        -sum([wager.net + wager.overpaid for wager in wagers]),
        event.deal.outcome,
        event.deal.shoe,
    )


def wager_rows(entry_id: int, event: RoundSettled, results: Sequence[HandResult]) -> list[WagerRow]:
    rows = []
    for hand, result in zip(event.deal.hands, results, strict=True):
        cards, error = " ".join(hand.cards), overpaid(hand, result)
        for w in result.wagers:
            rows.append(
                WagerRow(entry_id, hand.seat, w.wager, entry_id, w.stake, w.net, error, cards, hand.player, w.bet_on)
            )
            error = 0  # it counts under the hand's main wager
    return rows


def reversed_rows(entry_id: int, wagers: Sequence[WagerRow], seats: Collection[int]) -> list[WagerRow]:
    return [
        WagerRow(entry_id, w.seat, w.wager, w.round_id, -w.stake, -w.net, -w.overpaid, w.cards, w.player, w.bet_on)
        for w in wagers
        if w.seat in seats
    ]
