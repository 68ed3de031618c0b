"""Which entries are a player changing money."""

from datetime import date
from typing import NamedTuple

from casino.codes import folded
from casino.money import Pence
from ledger.journal.batch import Batch
from ledger.journal.events import CageMoved, Event, Noted, Transfer
from ledger.players.meeting import meeting

PAID_OUT = ("redeem_chips", "redeem_tickets", "hand_pay", "payout", "goodwill")  # the cage's errands

_ADD = "INSERT INTO ledger_exchange (entry_id, key, way, amount, table_id, day, at) VALUES (%s, %s, %s, %s, %s, %s, %s)"


class Changed(NamedTuple):
    key: str
    way: str
    amount: Pence


def changed_in(event: Event) -> Changed | None:
    match event:
        case Noted(what="buy_in" | "chips_out"):
            return Changed(folded(event.player), event.what, event.amount)
        case Transfer(purpose="credit_in" | "cash_out"):
            return Changed(folded(event.player), "buy_in" if event.purpose == "credit_in" else "cash_out", event.amount)
        case CageMoved(purpose="sell_chips"):
            return Changed(folded(event.player), "buy_in", -event.chips)
        case CageMoved() if event.purpose in PAID_OUT and (paid := -event.cash - event.bank):  # and not in chips
            return Changed(folded(event.player), "cash_out", paid)
    return None


def keep_exchange(batch: Batch, entry_id: int, event: Event, table_id: int | None, day: date) -> None:
    """`day` is the one in which it happened, as closing a day early must not start a player's total afresh."""
    if changed := changed_in(event):
        batch.also(_ADD, entry_id, *changed, table_id, day, batch.now)
        if changed.key:
            batch.also(*meeting([getattr(event, "player", "")]))
