"""Correcting a misread meter. It is often a short box that shows it up, so that box is set against the new figure."""

from datetime import datetime

from django.db import transaction
from msgspec.structs import asdict

from casino.approvals import procedures as approvals
from casino.models import Approval, Casino, Staff, first_open_day
from casino.refusals import Conflict, Refused
from casino.staff.roles import Duty
from casino.wording import in_words
from ledger.journal.events import Meters, MetersRead, Restart
from ledger.journal.reversals import reverse
from ledger.machines.readings import last_reading, next_reading
from ledger.models import Collection, Reading
from ledger.tables.locking import LockedTable, lock_table


class ReadingCorrection(approvals.Proposal, frozen=True):
    kind = "reading_correction"
    signers = (Duty.RUN_TABLES,)
    takes_badges = True

    table: int
    entry: int
    meters: Meters
    restart: Restart
    reason: str

    @property
    def subject(self) -> str:
        return f"reversal {self.entry}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        with lock_table(self.table, now=now, by=by) as machine:
            wrong = Reading.objects.get(pk=self.entry)
            event = _in_its_place(wrong, self.meters, self.restart, now)
            machine.batch.booked_on = first_open_day(wrong.gaming_day, machine.state.last_closed)
            reverse(machine, self.reason, wrong.entry)
            links = {"table": wrong.table, "previous": wrong.previous}
            right = Reading.objects.create(entry_id=machine.enter(event), **links, **Reading.facts(event))
            if box := wrong.table.collections.standing().filter(last_entry__gte=wrong.entry.number).first():
                box.balance, box.last_entry = box.balance + right.cash_in - wrong.cash_in, machine.book.length
                _book_again(machine, box, self.reason)


@transaction.atomic
def ask_to_correct_reading(
    reading: Reading, meters: Meters, restart: Restart, reason: str, *, by: Staff, now: datetime
) -> Approval:
    by.require(Duty.TEND_MACHINES)
    _in_its_place(reading, meters, restart, now)
    money, shown = Casino.get().money, asdict(reading.shown)
    changes = [
        f"{in_words(name).lower()} from {money(shown[name])} to {money(right)}"
        for name, right in asdict(meters).items()
        if right != shown[name]
    ]
    if not changes and restart == reading.restart:
        raise Refused("no_change", "That is the reading as it stands.")
    correction = ReadingCorrection(reading.table_id, reading.pk, meters, restart, approvals.required(reason))
    approvals.lapse(correction.subject, "Another correction took its place.", by=by, now=now)
    title = f"Correct the {reading}: {', '.join(changes) or 'why a meter fell'}"
    return approvals.ask(correction, title, by=by, now=now)


def _in_its_place(wrong: Reading, meters: Meters, restart: Restart, now: datetime) -> MetersRead:
    if wrong.is_past or wrong != last_reading(wrong.table):
        raise Conflict("not_the_last", "Only a machine's latest reading can be corrected, and none from past years.")
    since = (wrong.previous.read_at, wrong.previous.shown) if wrong.previous else None
    return next_reading(wrong.table, since, wrong.read_at, meters, restart, Casino.get().calendar, now)


def _book_again(machine: LockedTable, box: Collection, reason: str) -> None:
    if box.entry_id:
        machine.batch.booked_on = first_open_day(box.gaming_day, machine.state.last_closed)
        reverse(machine, reason, box.entry)
        box.pk, box.entry_id = None, machine.enter(box.as_collected())
    box.save()
