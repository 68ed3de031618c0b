"""Opening and closing a table."""

from datetime import datetime

from django.db import transaction

from casino.approvals import procedures as approvals
from casino.models import Approval, Casino, Staff
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from ledger.chips.models import Chips, value_of
from ledger.chips.slips import checked_chips
from ledger.journal import accounts, bookkeeping
from ledger.journal.events import Transfer
from ledger.models import Book, Entry, Session, Slip, Table
from ledger.tables.access import change_dealer, may_sign_for_chips
from ledger.tables.locking import LockedTable, lock_table


def float_of(table_id: int) -> str:
    """The subject of an opener and of a closer, so that only one of them waits at a time."""
    return f"float {table_id}"


class Opener(approvals.Proposal, frozen=True):
    kind = "opener"
    signers = (Duty.RUN_TABLES, Duty.DEAL)
    asker_signs = True

    table: int
    chips: dict[str, int]

    @property
    def subject(self) -> str:
        return float_of(self.table)

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        with lock_table(self.table, now=now, by=by) as table:
            if _check_opener(table, self.chips) is None:
                first_float = Transfer(purpose="float", amount=value_of(self.chips))
                table.record(first_float, bookkeeping.for_transfer(first_float))
            Session.objects.create(
                table_id=self.table,
                gaming_day=table.batch.booked_on,
                shift=Casino.get().shift_at(now),
                opened_at=now,
                opener=self.chips,
                first_entry=table.book.length + 1,
            )
            _set_open(table, True, by=by, now=now)


class Closer(approvals.Proposal, frozen=True):
    kind = "closer"
    signers = (Duty.RUN_TABLES, Duty.DEAL)
    asker_signs = True

    table: int
    chips: dict[str, int]
    last_entry: int  # the count is of the float as it stood at this entry

    def may_sign_as(self, duty: Duty, staff: Staff) -> bool:
        return may_sign_for_chips(staff, duty, self.table)

    @property
    def subject(self) -> str:
        return float_of(self.table)

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        with lock_table(self.table, now=now, by=by) as table:
            _check_closer(table)
            if _chips_moved_since(table.book.id, self.last_entry):
                raise Conflict("float_changed", "Chips have moved since this closer was counted. Count them again.")
            Session.objects.filter(table=self.table, closed_at=None).update(
                closed_at=now, closer=self.chips, last_entry=table.book.length
            )
            _set_open(table, False, by=by, now=now)


@transaction.atomic
def ask_to_open(table: Table, chips: Chips, *, by: Staff, now: datetime) -> Approval:
    """A new count takes the place of one that is still waiting."""
    by.require(Duty.RUN_TABLES)
    casino = Casino.get()
    opener = Opener(table.pk, checked_chips(chips, casino))
    approvals.lapse(opener.subject, "The float was counted again.", by=by, now=now)
    with lock_table(table.pk, now=now) as locked:
        _check_opener(locked, opener.chips)
    return approvals.ask(opener, f"Open {table} with {casino.money(value_of(chips))}", by=by, now=now)


@transaction.atomic
def ask_to_close(table: Table, chips: Chips, *, by: Staff, now: datetime) -> Approval:
    by.require(Duty.RUN_TABLES)
    casino = Casino.get()
    chips = checked_chips(chips, casino)
    approvals.lapse(float_of(table.pk), "The float was counted again.", by=by, now=now)
    with lock_table(table.pk, now=now) as locked:
        _check_closer(locked)
    closer = Closer(table.pk, chips, locked.book.length)
    return approvals.ask(closer, f"Close {table} with {casino.money(value_of(chips))}", by=by, now=now)


@transaction.atomic
def switch_machine(machine: Table, *, on: bool, by: Staff, now: datetime) -> None:
    """A machine has no float, so one person opens or closes it."""
    by.require(Duty.RUN_TABLES)
    with lock_table(machine.pk, now=now) as table:
        if not table.state.is_machine:
            raise Conflict("has_chips", f"{machine} has a float, which must be counted and signed for.")
        if on == (table.state.opened_at is not None):
            raise Conflict("no_change", f"{machine} is already {'open' if on else 'closed'}.")
        table.state.require_no_round()
        _set_open(table, on, by=by, now=now)


def last_closer(table_id: int) -> dict[str, int] | None:
    closers = Session.objects.filter(table=table_id).exclude(closed_at=None).order_by("-id")
    return closers.values_list("closer", flat=True).first()


def _check_opener(table: LockedTable, chips: Chips) -> dict[str, int] | None:
    state = table.state
    if state.is_machine:
        raise Conflict("no_chips_here", f"{state.code} is a machine, and has no chips.")
    if state.opened_at:
        raise Conflict("table_open", f"{state.code} is already open.")
    closer = last_closer(state.id)
    if closer is None:
        return None
    for denomination in sorted({*chips, *closer}, key=int):
        if chips.get(denomination, 0) != (expected := closer.get(denomination, 0)):
            cause = f"The last closer had {expected} of these, and the opener must agree with it."
            raise Refused("opener_differs", cause, field=denomination)
    return closer


def _check_closer(table: LockedTable) -> None:
    table.state.require_open()
    table.state.require_no_round()
    if table.state.is_machine:
        raise Conflict("no_chips_here", f"{table.state.code} is a machine, and has no chips.")
    if slip := Slip.objects.filter(table=table.state.id, state=Slip.State.WAITING).first():
        raise Conflict("slip_waiting", f"{slip} must be signed or refused before the table closes.")


def _chips_moved_since(book_id: int, number: int) -> bool:
    after = Book(pk=book_id).entry_ids(number + 1)
    return Entry.objects.filter(id__range=after, postings__account=accounts.CHIPS).exclude(kind="count").exists()


def _set_open(table: LockedTable, is_open: bool, *, by: Staff, now: datetime) -> None:
    tables = Table.objects.filter(pk=table.state.id)
    if is_open:
        tables.update(opened_at=now)
    else:
        tables.update(opened_at=None, seats={})
        change_dealer(table.state.id, None, now)
    action = "Table opened" if is_open else "Table closed"
    trail.record(action, table.state.code, by=by, now=now, before={"open": not is_open}, after={"open": is_open})
