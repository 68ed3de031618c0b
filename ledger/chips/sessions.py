"""Opening and closing a table."""

from datetime import date, datetime

from django.db import transaction

from casino.approvals import procedures as approvals
from casino.days.calendar import ONE_DAY
from casino.models import Approval, Casino, Staff
from casino.money import Pence
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from ledger.chips.models import Chips, value_of
from ledger.chips.slips import checked_chips
from ledger.journal import accounts
from ledger.journal.events import Transfer
from ledger.models import Book, Entry, KeptAs, Rating, Session, Slip, Table
from ledger.players.ratings import close_ratings, pause_ratings
from ledger.tables.access import change_dealer, may_sign_for_chips
from ledger.tables.locking import LockedTable, lock_table


def float_of(table_id: int) -> str:
    """The subject of an opener and of a closer, so that only one of them waits at a time."""
    return f"float {table_id}"


class Opener(approvals.Proposal, frozen=True):
    kind = "opener"
    signers = (Duty.RUN_TABLES, Duty.DEAL)
    asker_signs = takes_badges = True

    table: int
    chips: dict[str, int]
    variance: Pence = 0  # how much more it is than the last closer

    @property
    def subject(self) -> str:
        return float_of(self.table)

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        with lock_table(self.table, now=now, by=by) as table:
            closer, amount = _check_opener(table), value_of(self.chips)
            if closer is None:
                table.witness = approvals.other_signers(approval, by)
                if table.cage:
                    table.cage.require(accounts.CAGE_CHIPS, amount)
                table.enter(Transfer(purpose="float", amount=amount))
            elif amount - value_of(closer) != self.variance:
                raise Conflict("float_changed", "The last closer has been corrected since. Count the float again.")
            elif self.variance:
                table.enter(Transfer(purpose="variance", amount=self.variance, reference="opener"))
            _begin_session(table, self.chips, table.batch.booked_on, now)
            _set_open(table, True, by=by, now=now)


class Closer(approvals.Proposal, frozen=True):
    kind = "closer"
    signers = (Duty.RUN_TABLES, Duty.DEAL)
    asker_signs = takes_badges = True

    table: int
    chips: dict[str, int]
    last_entry: int  # the count is of the float as it stood at this entry
    plays_on: bool = False  # the count also opens the next gaming day, with a new drop box

    def may_sign_as(self, duty: Duty, staff: Staff) -> bool:
        return may_sign_for_chips(staff, duty, self.table)

    @property
    def subject(self) -> str:
        return float_of(self.table)

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        with lock_table(self.table, now=now, by=by) as table:
            session = _check_closer(table, self.plays_on, now)
            if _chips_moved_since(table.book.id, self.last_entry):
                raise Conflict("float_changed", "Chips have moved since this closer was counted. Count them again.")
            ended = {"closed_at": now, "closer": self.chips, "last_entry": table.book.length}
            Session.objects.filter(pk=session.pk).update(plays_on=self.plays_on, **ended)
            if self.plays_on:
                _begin_session(table, self.chips, max(session.gaming_day + ONE_DAY, table.batch.booked_on), now)
                pause_ratings(Rating.objects.filter(table=self.table), now)  # or a forgotten one would run for ever
                trail.record("Table counted, and plays on", table.state.code, by=by, now=now)
            else:
                _set_open(table, False, by=by, now=now)


@transaction.atomic
def ask_to_open(table: Table, chips: Chips, *, as_found: bool = False, by: Staff, now: datetime) -> Approval:
    """A new count takes the place of one that is still waiting. It may differ from the closer only `as_found`."""
    by.require(Duty.RUN_TABLES)
    casino = Casino.get()
    chips = checked_chips(chips, casino)
    forget_count(table, by=by, now=now)
    with lock_table(table.pk, now=now) as locked:
        closer = _check_opener(locked)
    if closer is not None and not as_found:
        _require_the_same(chips, closer)
    opener = Opener(table.pk, chips, 0 if closer is None else value_of(chips) - value_of(closer))
    found = f", {casino.over_or_short(opener.variance)}" if opener.variance else ""
    return approvals.ask(opener, f"Open {table} with {casino.money(value_of(chips))}{found}", by=by, now=now)


@transaction.atomic
def ask_to_close(table: Table, chips: Chips, *, plays_on: bool = False, by: Staff, now: datetime) -> Approval:
    by.require(Duty.RUN_TABLES)
    casino = Casino.get()
    chips = checked_chips(chips, casino)
    forget_count(table, by=by, now=now)
    with lock_table(table.pk, now=now) as locked:
        _check_closer(locked, plays_on, now)
    amount = casino.money(value_of(chips))
    title = f"Count {table} at {amount}, and play on" if plays_on else f"Close {table} with {amount}"
    return approvals.ask(Closer(table.pk, chips, locked.book.length, plays_on), title, by=by, now=now)


def forget_count(table: Table, *, by: Staff, now: datetime) -> None:
    approvals.lapse(float_of(table.pk), "The float was counted again.", by=by, now=now)


@transaction.atomic
def switch_machine(machine: Table, *, on: bool, by: Staff, now: datetime) -> None:
    """A machine has no float, so one person opens or closes it."""
    by.require(Duty.RUN_TABLES)
    with lock_table(machine.pk, now=now) as table:
        if not table.state.is_machine:
            raise Conflict("has_chips", f"{machine} has a float, which must be counted and signed for.")
        if table.state.kept_as == KeptAs.METERED:
            raise Conflict("not_ours", f"{machine} is kept by its meters. Pitbook does not open or close it.")
        if on == (table.state.opened_at is not None):
            raise Conflict("no_change", f"{machine} is already {'open' if on else 'closed'}.")
        table.state.require_no_round()
        _set_open(table, on, by=by, now=now)


def last_closer(table_id: int) -> dict[str, int] | None:
    closers = Session.objects.filter(table=table_id).exclude(closed_at=None).order_by("-id")
    return closers.values_list("closer", flat=True).first()


def _begin_session(table: LockedTable, opener: Chips, day: date, now: datetime) -> None:
    Session.objects.create(
        table_id=table.state.id,
        gaming_day=day,
        shift=Casino.get().shift_at(max(now, table.state.calendar.start_of(day)) if table.state.opened_at else now),
        kept_as=table.state.kept_as,
        opened_at=now,
        opener=opener,
        first_entry=table.book.length + 1,
    )


def _check_opener(table: LockedTable) -> dict[str, int] | None:
    """Returns the last closer."""
    state = table.state
    if state.is_machine:
        raise Conflict("no_chips_here", f"{state.code} is a machine, and has no chips.")
    if state.opened_at:
        raise Conflict("table_open", f"{state.code} is already open.")
    return last_closer(state.id)


def _require_the_same(chips: Chips, closer: Chips) -> None:
    for denomination in sorted({*chips, *closer}, key=int):
        if chips.get(denomination, 0) != (expected := closer.get(denomination, 0)):
            raise Refused("opener_differs", f"The last closer had {expected} of these.", field=denomination)


def _check_closer(table: LockedTable, plays_on: bool, now: datetime) -> Session:
    state = table.state
    state.require_open()
    state.require_no_round()
    if state.is_machine:
        raise Conflict("no_chips_here", f"{state.code} is a machine, and has no chips.")
    if slip := Slip.objects.filter(table=state.id, state=Slip.State.WAITING).first():
        raise Conflict("slip_waiting", f"{slip} must be signed or refused before {state.code} closes.")
    session = Session.objects.get(table=state.id, closed_at=None)
    if plays_on and session.gaming_day > state.calendar.day_of(now):
        raise Conflict("already_counted", f"{state.code} is already playing on into tomorrow.")
    return session


def _chips_moved_since(book_id: int, number: int) -> bool:
    after = Entry.objects.filter(id__range=Book(pk=book_id).entry_ids(number + 1))
    return after.filter(postings__account=accounts.CHIPS).exclude(kind__in=("count", "reversal")).exists()


def _set_open(table: LockedTable, is_open: bool, *, by: Staff, now: datetime) -> None:
    tables = Table.objects.filter(pk=table.state.id)
    if is_open:
        tables.update(opened_at=now)
    else:
        tables.update(opened_at=None, seats={})
        change_dealer(table.state.id, None, now)
        close_ratings(Rating.objects.filter(table=table.state.id), now)
    action = "Table opened" if is_open else "Table closed"
    trail.record(action, table.state.code, by=by, now=now, before={"open": not is_open}, after={"open": is_open})
