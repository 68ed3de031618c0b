"""What voids leave owing, to the house or to a player."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Sum

from casino.approvals import procedures as approvals
from casino.models import Staff
from casino.money import Pence
from ledger.journal import accounts
from ledger.journal.events import Purpose, Transfer
from ledger.models import Posting, Round, Settlement, Slip, Void
from ledger.tables.locking import LockedTable


class Debt(NamedTuple):
    void: int  # its entry
    round: Round
    amount: Pence  # that is left; negative where the house owes it

    @property
    def size(self) -> Pence:
        return abs(self.amount)


def debts(void: int | None = None) -> list[Debt]:
    """Those that are not yet at an end: all of them, or this void's."""
    voids = Void.objects.all() if void is None else Void.objects.filter(entry=void)
    owing = Posting.objects.filter(entry__in=set(voids.values_list("entry", flat=True)), account=accounts.PLAYERS)
    settled = dict(Settlement.objects.standing().order_by().values_list("void").annotate(Sum("amount")))
    left = {entry: amount - settled.get(entry, 0) for entry, amount in owing.values_list("entry", "amount")}
    unsettled = voids.filter(entry__in=[entry for entry in left if left[entry]]).select_related("round__table")
    return [Debt(each.entry_id, each.round, left[each.entry_id]) for each in unsettled.distinct("entry_id")]


def settle(table: LockedTable, debt: Debt, how: Purpose, amount: Pence) -> None:
    transfer = Transfer(purpose=how, amount=amount, reference=debt.round.reference)
    Settlement.objects.create(entry_id=table.enter(transfer), void_id=debt.void, how=how, amount=amount)


def handing_over(serial: int) -> str:
    """The subject of the approval for handing over a prize."""
    return f"hand over {serial}"


def stop_handing_over(round: Round, seat: int | None, *, by: Staff, now: datetime) -> None:
    for slip in round.slips.filter(is_owed=True):
        if seat in (None, slip.seat):
            approvals.lapse(handing_over(slip.serial), "Its hand was voided.", by=by, now=now)


def set_off_prizes(table: LockedTable, round: Round, seats: Sequence[int], void: int) -> None:
    """A void makes a prize due from its winner. If the cage has yet to hand it over, the two cancel."""
    prizes = Slip.objects.filter(round=round, seat__in=seats)
    if prizes.exists() and table.cage:  # which locks it, so that none is handed over meanwhile
        for slip in prizes.filter(is_owed=True):
            settle(table, Debt(void, round, slip.amount), "set_off", slip.amount)
        prizes.update(is_owed=False)
