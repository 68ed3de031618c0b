"""What voids leave owing, to the house or to a player."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import ExpressionWrapper, F, OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce

from casino.approvals import procedures as approvals
from casino.fields import PenceField
from casino.models import Staff
from casino.money import Pence
from ledger.chips.restating import restating
from ledger.journal.events import Purpose, Transfer
from ledger.models import Round, Settlement, Slip, Void, Wager
from ledger.tables.locking import LockedTable


class Debt(NamedTuple):
    """Each voided hand has its own, as one player's winnings are no repayment of another's stake."""

    void: Void
    amount: Pence  # that is left; negative where the house owes it

    @property
    def size(self) -> Pence:
        return abs(self.amount)

    @property
    def player(self) -> str:
        return player_at(self.void.round_id, self.void.seat)


def debts(void: int | None = None) -> list[Debt]:
    """Those that are not yet at an end: all of them, or this void's."""
    voids = Void.objects.exclude(owing=0) if void is None else Void.objects.filter(pk=void)
    settlements = Settlement.objects.standing().filter(void=OuterRef("pk")).order_by()
    settled = Coalesce(Subquery(settlements.values("void").annotate(sum=Sum("amount")).values("sum")), 0)
    unsettled = voids.annotate(left=ExpressionWrapper(F("owing") - settled, PenceField())).exclude(left=0)
    return [Debt(each, int(each.left)) for each in unsettled.prefetch_related("round__table").order_by("pk")]


def settle(table: LockedTable, void: Void, how: Purpose, amount: Pence) -> None:
    transfer = Transfer(purpose=how, amount=amount, reference=f"{void.round.reference} seat {void.seat}")
    Settlement.objects.create(entry_id=table.enter(transfer), void=void, how=how, amount=amount)


def player_at(round_id: int, seat: int) -> str:
    return Wager.objects.filter(entry=round_id, seat=seat).values_list("player", flat=True).first() or ""


def handing_over(serial: int) -> str:
    """The subject of the approval for handing over a prize."""
    return f"hand over {serial}"


def paying_goodwill(dispute: int) -> str:
    """And for paying what a dispute gave."""
    return f"goodwill {dispute}"


def stop_handing_over(round: Round, seat: int | None, *, by: Staff, now: datetime) -> None:
    for slip in round.slips.filter(is_owed=True):
        if seat in (None, slip.seat):
            approvals.lapse(handing_over(slip.serial), "Its hand was voided.", by=by, now=now)


def cancel_prize(table: LockedTable, void: Void, reason: str) -> None:
    """A void makes a prize due from its winner. If the cage has yet to hand it over, the two cancel."""
    prizes = Slip.objects.filter(round=void.round_id, seat=void.seat)
    if not (prizes.exists() and table.cage):  # which locks it, so that none is handed over meanwhile
        return
    for slip in prizes.filter(is_owed=True):
        settle(table, void, "set_off", slip.amount)
        prizes.filter(pk=slip.pk).update(is_owed=False, state=Slip.State.VOID)
        if slip.session:  # its count took it for a fill, though it was never in the float
            with restating(table, slip.session, reason, keeps_gap=True):
                slip.session.fills -= slip.amount
