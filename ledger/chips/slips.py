"""Fills and credits."""

from collections.abc import Sequence
from datetime import datetime
from math import gcd

from django.db import transaction
from django.db.models import Max

from casino import sql
from casino.approvals import procedures as approvals
from casino.models import Approval, Casino, Signature, Staff
from casino.money import LARGEST_AMOUNT, Pence
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from ledger.cage.debts import handing_over
from ledger.cage.explaining import explaining
from ledger.chips.models import Chips, value_of
from ledger.chips.restating import restating
from ledger.journal import accounts
from ledger.journal.events import Purpose, Transfer
from ledger.models import Cage, Round, Session, Slip, Table
from ledger.tables.access import may_sign_for_chips, require_may_ask
from ledger.tables.locking import LockedTable, lock_table

STACK = 20


class ChipTransfer(approvals.Proposal, frozen=True):
    kind = "slip"
    signers = (Duty.DEAL, Duty.RUN_TABLES, Duty.KEEP_CAGE)
    asker_signs = takes_badges = True

    serial: int
    table: int
    chips: dict[str, int]

    def may_sign_as(self, duty: Duty, staff: Staff) -> bool:
        return may_sign_for_chips(staff, duty, self.table)

    @property
    def subject(self) -> str:
        return f"slip {self.serial}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        slip = Slip.objects.get(pk=self.serial)
        with lock_table(slip.table_id, now=now, by=by) as table:
            if slip.kind == Slip.Kind.FILL and table.cage:
                table.cage.require(accounts.CAGE_CHIPS, slip.amount)
            table.witness = approvals.other_signers(approval, by)
            table.enter(_transfer(slip, slip.amount))
            Slip.objects.filter(pk=slip.pk).update(state=Slip.State.BOOKED)

    def turn_down(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        Slip.objects.filter(pk=self.serial).update(state=Slip.State.CANCELLED)


class SlipVoid(approvals.Proposal, frozen=True):
    kind = "slip_void"
    signers = (Duty.RUN_TABLES,)
    takes_badges = True

    serial: int
    reason: str

    @property
    def subject(self) -> str:
        return f"slip {self.serial}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        slip = Slip.objects.get(pk=self.serial)
        with lock_table(slip.table_id, now=now, by=by) as table:
            _require_voidable(slip)
            _void(table, slip, self.reason)
        trail.record("Slip voided", slip, by=by, now=now, before={"state": "booked"}, after={"reason": self.reason})


@transaction.atomic
def ask_for_slip(
    table: Table, kind: str, chips: Chips, *, by: Staff, now: datetime, by_badge: bool = False
) -> Approval:
    require_may_ask(by, table)
    if kind not in (Slip.Kind.FILL, Slip.Kind.CREDIT):
        raise Refused("bad_slip", "A slip is a fill or a credit.", field="kind")
    casino = Casino.get()
    chips = checked_chips(chips, casino)
    if not chips:
        raise Refused("no_chips", "A slip needs at least one chip.")
    with lock_table(table.pk, now=now) as locked:
        locked.state.require_open()
        session = table.sessions.filter(closed_at=None).first()
        if session is None:
            raise Conflict("no_chips_here", f"{table} is a machine, and has no chips.")
        slip = Slip(
            _next_serial(), kind=kind, table=table, session=session, chips=chips, amount=value_of(chips), at=now
        )
        title = f"{slip}: {casino.money(slip.amount)} at {table}"
        slip.approval = approval = approvals.ask(
            ChipTransfer(slip.serial, table.pk, chips), title, by=by, now=now, by_badge=by_badge
        )
        slip.save(force_insert=True)
    return approval


@transaction.atomic
def ask_to_void_slip(slip: Slip, reason: str, *, by: Staff, now: datetime) -> Approval:
    require_may_ask(by, slip.table)
    _require_voidable(slip)
    void = SlipVoid(slip.serial, approvals.required(reason))
    return approvals.ask(void, f"Void {str(slip).lower()} at {slip.table}", by=by, now=now)


def write_payout_slip(round_id: int, seat: int, amount: Pence, approval: Approval | None = None) -> None:
    """What the cage pays is a fill for the table. The next count of the session that won it takes it up."""
    round = Round.objects.get(pk=round_id)
    Slip.objects.create(
        serial=_next_serial(),
        kind=Slip.Kind.PAYOUT,
        table_id=round.table_id,
        amount=amount,
        at=round.played_at,
        state=Slip.State.BOOKED,
        approval=approval,
        round=round,
        seat=seat,
        is_owed=Cage.objects.exists(),
    )


def signatures_on(slips: Sequence[Slip]) -> dict[int, list[Signature]]:
    """By serial number. A prize's include those on its handing over."""
    handed = Approval.objects.filter(state="approved", subject__in=[handing_over(slip.serial) for slip in slips])
    serials = {slip.approval_id: slip.serial for slip in slips} | dict(handed.values_list("pk", "terms__serial"))
    found: dict[int, list[Signature]] = {slip.serial: [] for slip in slips}
    for signature in Signature.objects.filter(approval__in=serials.keys() - {None}).select_related("by"):
        found[serials[signature.approval_id]].append(signature)
    return found


def in_stacks(amount: Pence, denominations: Sequence[Pence]) -> dict[str, int]:
    """A fill that is asked for by its amount: in the largest chips that make a stack, and then the rest."""
    largest_first = sorted(denominations, reverse=True)
    stackable = [chip for chip in largest_first if chip * STACK <= amount] or largest_first[-1:]
    for chips in (stackable, largest_first):
        if (found := _made_up(amount, chips)) is not None:
            return {chip: number for chip, number in found.items() if number}
    raise Refused("bad_chips", "The casino's chips cannot make up that amount.", field="amount")


def can_be_made_up(amount: Pence, denominations: Sequence[Pence]) -> bool:
    return _made_up(amount, sorted(denominations, reverse=True)) is not None


def _made_up(amount: Pence, largest_first: Sequence[Pence]) -> dict[str, int] | None:
    """The most of each chip that leaves what the smaller can make: £3 takes no £2.50 chip."""
    if not amount:
        return {}
    if largest_first and not amount % gcd(*largest_first):
        chip, *smaller = largest_first
        for number in range(amount // chip, -1, -1):
            if (rest := _made_up(amount - number * chip, smaller)) is not None:
                return {str(chip): number, **rest}
    return None


def checked_chips(chips: Chips, casino: Casino) -> dict[str, int]:
    """Any denomination will do, as a float may still hold one that the casino has withdrawn."""
    for denomination, number in chips.items():
        if number < 0 or int(denomination) <= 0:
            raise Refused("bad_chips", f"There cannot be {number} chips of {casino.money(int(denomination))}.")
    if value_of(chips) > LARGEST_AMOUNT:
        raise Refused("bad_chips", f"Chips cannot come to more than {casino.money(LARGEST_AMOUNT)}.")
    return {denomination: number for denomination, number in chips.items() if number}


def _transfer(slip: Slip, amount: Pence) -> Transfer:
    purpose: Purpose = "fill" if slip.kind == Slip.Kind.FILL else "credit"
    return Transfer(purpose=purpose, amount=amount, reference=f"slip {slip.serial}")


def _void(table: LockedTable, slip: Slip, reason: str) -> None:
    session = Session.objects.get(slips=slip)
    booked_at = (slip.approval and slip.approval.decided_at) or slip.at
    with restating(table, session, reason), explaining(table.cage, booked_at):
        table.enter(_transfer(slip, -slip.amount))
        if session.counted_at and slip.kind == Slip.Kind.FILL:
            session.fills -= slip.amount
        elif session.counted_at:
            session.credits -= slip.amount
    Slip.objects.filter(pk=slip.pk).update(state=Slip.State.VOID)


def _require_voidable(slip: Slip) -> None:
    slip.refresh_from_db()
    if slip.kind == Slip.Kind.PAYOUT:
        raise Conflict("not_voidable", "A payout's slip stands. To reverse the payout, void its round.")
    if slip.state != Slip.State.BOOKED:
        raise Conflict("not_voidable", f"{slip} is {slip.state}, so there is nothing to reverse.")


def _next_serial() -> int:
    """Not a sequence, which would leave a gap for each transaction that fails."""
    sql.lock(sql.Lock.CAGE)
    last: int = Slip.objects.aggregate(last=Max("serial", default=0))["last"]
    return last + 1
