"""Reading the meters of a machine that is not Pitbook's."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from operator import lt

from django.db import transaction
from django.db.models import QuerySet, Sum
from msgspec.structs import astuple

from casino.approvals import procedures as approvals
from casino.days.calendar import Calendar
from casino.models import Approval, Casino, Staff, first_open_day
from casino.money import LARGEST_AMOUNT, SLIP_OF_THE_FINGER, Pence
from casino.refusals import Conflict, Refused
from casino.staff.roles import Duty
from ledger.chips.doubts import WORTH_ASKING
from ledger.journal.events import Meters, MetersRead, Restart
from ledger.journal.movements import moved
from ledger.journal.reversals import require_standing, reverse
from ledger.machines.models import METERS
from ledger.models import Reading, Table
from ledger.tables.locking import lock_books, lock_table

MOST_LEFT_ON: Pence = 1_000_00  # more credit than a player leaves on a machine while it is read
LONGEST_HANDOVER = timedelta(days=7)  # from a machine's last imported reading to its being added


class ReadingReversal(approvals.Proposal, frozen=True):
    kind = "reading_reversal"
    signers = (Duty.RUN_TABLES,)
    takes_badges = True

    table: int
    entry: int
    reason: str

    @property
    def subject(self) -> str:
        return f"reversal {self.entry}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        reading = Reading.objects.get(pk=self.entry)
        lock_books([self.table])
        with lock_table(self.table, now=now, by=by, book=reading.entry.book.kind) as machine:
            require_last([reading])
            machine.batch.booked_on = first_open_day(reading.entry.booked_on, machine.state.last_closed)
            reverse(machine, self.reason, reading.entry)


@transaction.atomic
def read_meters(
    shown: Mapping[Table, tuple[Meters, Restart]], read_at: datetime | None = None, *, by: Staff, now: datetime
) -> list[Reading]:
    """Of any number of machines: all of them, or none."""
    by.require(Duty.TEND_MACHINES)
    lock_books(machine.pk for machine in shown)
    readings = []
    for machine, (meters, restart) in shown.items():
        with lock_table(machine.pk, now=now, by=by) as locked:
            last, event = _typed_reading(machine, meters, restart, read_at or now, now)
            locked.batch.booked_on = first_open_day(event.gaming_day, locked.state.last_closed)
            readings.append(Reading(entry_id=locked.enter(event), table=machine, previous=last, **Reading.facts(event)))
    return Reading.objects.bulk_create(readings)


def _typed_reading(
    machine: Table, meters: Meters, restart: Restart, read_at: datetime, now: datetime
) -> tuple[Reading | None, MetersRead]:
    """With the one that it follows from."""
    last = last_reading(machine)
    if last and last.is_past and read_at > last.read_at and is_long_ago(machine, last.read_at):
        last = None
    since = (last.read_at, last.shown) if last else None
    return last, next_reading(machine, since, read_at, meters, restart, Casino.get().calendar, now)


def is_long_ago(machine: Table, read_at: datetime) -> bool:
    """The play since such a reading was mostly an earlier system's, so it must not be booked as one night's."""
    added_at = machine.cabinet.added_at
    return added_at is not None and added_at - read_at > LONGEST_HANDOVER


def last_reading(machine: Table) -> Reading | None:
    reading: Reading | None = Reading.objects.standing().filter(table=machine).select_related("entry").first()
    return reading


def runs_by_machine(readings: QuerySet[Reading]) -> dict[int, Meters]:
    sums = readings.order_by().values_list("table").annotate(*(Sum(name) for name in METERS))
    return {table: Meters(*figures) for table, *figures in sums}


def next_reading(
    machine: Table,
    since: tuple[datetime, Meters] | None,
    read_at: datetime,
    meters: Meters,
    restart: Restart,
    calendar: Calendar,
    now: datetime,
) -> MetersRead:
    if not machine.is_metered:
        raise Conflict("no_meters", f"{machine} is not a metered machine.", field="machine")
    if read_at > now:
        raise Refused("bad_time", "That time has not come yet.", field="read_at")
    if since and read_at <= since[0]:
        cause = (
            f"{machine} was last read at {since[0].astimezone(calendar.zone):%H:%M on %-d %b %Y}. This must be later."
        )
        raise Refused("bad_time", cause, field="read_at")
    if not 0 <= min(astuple(meters)) <= max(astuple(meters)) <= LARGEST_AMOUNT:
        raise Refused("bad_amount", f"A meter of {machine} cannot show that.")
    if restart and not (since and any(map(lt, astuple(meters), astuple(since[1])))):
        cause = f"No meter of {machine} is lower than it was, so none has rolled over or been reset."
        raise Refused("bad_restart", cause, field="restart")
    before = since[1] if since else None
    try:
        moved(before, meters, restart)
    except Refused as refusal:
        advice = "Read it again, or say whether it rolled over or was reset."
        raise Refused(refusal.code, f"{machine}: {refusal} {advice}", field=refusal.field) from None
    day = calendar.day_of(read_at)
    return MetersRead(read_at=read_at.astimezone(UTC), gaming_day=day, meters=meters, since=before, restart=restart)


def doubts_about(machine: Table, meters: Meters, restart: Restart, read_at: datetime, now: datetime) -> list[str]:
    """Or refuse it, so that nobody vouches for a sheet that cannot be booked."""
    last, event = _typed_reading(machine, meters, restart, read_at, now)
    recent = list(Reading.objects.standing().filter(table=machine)[:30])
    if recent and last is None:
        return [
            f"{machine} was last read on {recent[0].gaming_day:%-d %b %Y}, long before it was added. This only says "
            "where its meters now start. To keep the play between, import those readings first."
        ]
    if last is None:
        return []
    money, found, run = Casino.get().money, [], moved(event.since, meters, restart)
    if abs(run.left_on) > MOST_LEFT_ON:
        found.append(f"{machine}: what went in and what came out are {money(abs(run.left_on))} apart.")
    days = (recent[0].read_at - recent[-1].read_at) / timedelta(days=1)
    since = max(1, (read_at - recent[0].read_at) / timedelta(days=1))
    likely = round(sum(each.staked for each in recent[:-1]) / max(1, days) * since)
    if likely and run.staked >= max(SLIP_OF_THE_FINGER * likely, WORTH_ASKING):
        found.append(
            f"{machine}: {money(run.staked)} staked is at least ten times the {money(likely)} usual in that time."
        )
    if run.hand_pays > machine.cabinet.top_prize:
        found.append(f"{machine}: {money(run.hand_pays)} in hand pays is more than its top prize.")
    return found


@transaction.atomic
def ask_to_take_back_reading(reading: Reading, reason: str, *, by: Staff, now: datetime) -> Approval:
    by.require(Duty.TEND_MACHINES)
    require_standing(reading.pk)
    require_last([reading])
    reversal = ReadingReversal(reading.table_id, reading.pk, approvals.required(reason))
    return approvals.ask(reversal, f"Take back the {reading}", by=by, now=now)


def can_be_taken_back(reading: Reading) -> bool:
    try:
        require_last([reading])
    except Conflict:
        return False
    return True


def require_last(readings: Iterable[Reading]) -> None:
    """Readings can be taken back only if nothing else has been worked out from them."""
    readings = list(readings)
    ids = [reading.pk for reading in readings]
    others = Reading.objects.standing().exclude(pk__in=ids)
    if later := others.filter(previous__in=ids).first():
        raise Conflict("not_the_last", f"The {later} follows from it. Take that back first.")
    for first in (reading for reading in readings if reading.previous_id is None):
        if bridge := others.filter(table=first.table_id, read_at=first.read_at).first():
            raise Conflict("not_the_last", f"The import of {bridge.intake} leads up to it. Take that back first.")
    for reading in (reading for reading in readings if not reading.is_past):
        if pulled := reading.table.collections.standing().filter(last_entry__gte=reading.entry.number).first():
            raise Conflict("not_the_last", f"The {pulled} was set against it. Correct the reading instead.")
