"""Importing meter readings: a machine's past years, or last night's from another system."""

from bisect import bisect_left
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import asdict, replace

from casino.models import ClosedDay, first_open_day
from casino.money import Pence
from casino.refusals import Refused
from casino.wording import in_words
from ledger.handlogs.figures import Figures
from ledger.handlogs.times import same_time
from ledger.history.taking_in import TakingIn
from ledger.journal.events import Meters, MetersRead, Restart
from ledger.journal.movements import moved, rolls_over_at
from ledger.machines.models import METERS
from ledger.machines.readings import is_long_ago, next_reading
from ledger.models import Book, KeptAs, Reading, Table

SMALLEST_METER: Pence = 100_000_00  # a fall from below this is likelier to be a misreading than a roll-over
RESTARTS: dict[str, Restart] = {
    "": "",
    "no": "",
    "reset": "reset",
    "rolledover": "rolled_over",
    "rollover": "rolled_over",
}


class Link(NamedTuple):
    """A reading, as the next one needs it."""

    read_at: datetime
    meters: Meters
    entry_id: int | None  # none for a row that was refused
    is_past: bool


class MeterImport(TakingIn):
    thing = "reading"

    def take(self, table: Table, rows: list[Figures]) -> None:
        self.machine, self.new = table, list[Reading]()
        self.own_book, self.history = self.lock(table, Book.Kind.TABLE), self.lock(table, Book.Kind.HISTORY)
        self.last_closed = ClosedDay.objects.values_list("day", flat=True).first()
        standing = Reading.objects.standing().filter(table=table).select_related("entry").reverse()
        there = [Link(each.read_at, each.shown, each.pk, each.is_past) for each in standing]
        # The file's rows make up to two chains: one before the readings that are there, and one after them.
        earlier: Link | None = None
        later, last_earlier_row = there[-1] if there else None, None
        for row in rows:
            with self.file.blaming(row):
                read_at, meters = row.values["read_at"], Meters(*(row.values[name] for name in METERS))
                if self._is_among(there, read_at, meters) or self._is_a_copy([earlier, later], read_at, meters):
                    continue
                if there and read_at < there[0].read_at:
                    earlier, last_earlier_row = self._add(earlier, read_at, meters, row, is_earlier=True), row
                else:
                    later = self._add(later, read_at, meters, row, is_earlier=False)
                self.done.rows += 1
        if earlier and last_earlier_row:
            self._bridge(earlier, there[0], last_earlier_row)
        Reading.objects.bulk_create(self.new, batch_size=1000)

    def new_table(self, code: str, rows: list[Figures]) -> Table:
        return Table(code=code, game="slots", kept_as=KeptAs.METERED)

    def _is_among(self, there: list[Link], read_at: datetime, meters: Meters) -> bool:
        place = bisect_left(there, read_at, key=lambda link: link.read_at)
        if any(self._is_the_same(link, read_at, meters) for link in there[max(0, place - 1) : place + 1]):
            return True
        if 0 < place < len(there):
            cause = "This falls between two readings that are already booked, and they account for that time."
            raise Refused("bad_time", cause, field="read_at")
        return False

    def _is_a_copy(self, ends: list[Link | None], read_at: datetime, meters: Meters) -> bool:
        return any(self._is_the_same(link, read_at, meters) for link in ends if link)

    def _is_the_same(self, link: Link, read_at: datetime, meters: Meters) -> bool:
        if not same_time(link.read_at, read_at):
            return False
        for name, was in asdict(link.meters).items():
            if was != getattr(meters, name):
                cause = f"{self.machine} already has a reading at that time, which shows {self.casino.money(was)}."
                raise Refused("reading_differs", cause, field=name)
        self.done.skipped += 1
        return True

    def _add(self, since: Link | None, read_at: datetime, meters: Meters, row: Figures, *, is_earlier: bool) -> Link:
        added_at = self.machine.cabinet.added_at
        is_live = not is_earlier and not (added_at and read_at < added_at)
        if is_live and since and since.is_past and is_long_ago(self.machine, since.read_at):
            gap = f"On line {row.line}, {self.machine} was last read long before it was added."
            self.file.remarks.append(f"{gap} The play between is left out.")
            since = None
        restart = _restart_in(row.values["restart"]) or self._plain_roll_over(since, meters, row)
        before = since[:2] if since else None
        try:
            event = next_reading(self.machine, before, read_at, meters, restart, self.calendar, self.now)
        except Refused as refusal:
            if refusal.code != "meter_backwards":
                raise
            # The rows that follow are judged from this one, so that one reset is one fault.
            with self.file.blaming(row, refusal.field):
                raise Refused(refusal.code, f"{refusal} Say it in a column restart.") from None
            return Link(read_at, meters, None, True)
        is_past = is_earlier or (not is_live and (since is None or since.is_past))
        return self._enter(replace(event, is_past=is_past), since)

    def _bridge(self, last: Link, first: Link, row: Figures) -> None:
        """What was the machine's first reading now has one before it, so it is entered again, with that play."""
        restart = self._plain_roll_over(last, first.meters, row)
        try:
            event = next_reading(self.machine, last[:2], first.read_at, first.meters, restart, self.calendar, self.now)
        except Refused:
            gap = f"The meters of {self.machine} do not run on from line {row.line} to its next reading."
            self.file.remarks.append(f"{gap} The play between them is left out.")
        else:
            self._enter(replace(event, is_past=True), last)

    def _enter(self, event: MetersRead, since: Link | None) -> Link:
        self.batch.booked_on = first_open_day(
            self.calendar.day_of(self.now) if event.is_past else event.gaming_day, self.last_closed
        )
        book = self.history if event.is_past else self.own_book
        entry_id = self.enter(book, event, moved(event.since, event.meters, event.restart).win)
        links = {"table": self.machine, "previous_id": since.entry_id if since else None, "intake": self.intake}
        self.new.append(Reading(entry_id=entry_id, **links, **Reading.facts(event)))
        return Link(event.read_at, event.meters, entry_id, event.is_past)

    def _plain_roll_over(self, since: Link | None, meters: Meters, row: Figures) -> Restart:
        """Where every meter that fell was within a tenth of its top, and is now within a tenth of nothing."""
        fell = {name: was for name, was in asdict(since.meters).items() if getattr(meters, name) < was} if since else {}
        for name, was in fell.items():
            top = rolls_over_at(was)
            if top < SMALLEST_METER or 10 * was < 9 * top or 10 * getattr(meters, name) > top:
                return ""
        if fell:
            names = " and ".join(in_words(name).lower() for name in fell)
            self.file.remarks.append(f"On line {row.line}, {self.machine} is taken to have rolled over in {names}.")
        return "rolled_over" if fell else ""


def _restart_in(text: str) -> Restart:
    if (restart := RESTARTS.get("".join(filter(str.isalnum, text.lower())))) is None:
        raise Refused("bad_restart", "This is “reset”, “rolled over”, or empty.", field="restart")
    return restart
