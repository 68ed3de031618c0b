"""What a flag of surveillance rests on. It keeps its own copy, so the roll-ups can be made again under it."""

from datetime import date

from msgspec import Struct

from reports.surveillance.records import Record
from reports.surveillance.subjects import Subject


class Weighed(Struct, gc=False):
    """A sitting."""

    table: int
    day: date
    subject: Subject  # as it was recorded, which for a player may be a record that has since been merged
    crowd: int
    record: Record

    @property
    def place(self) -> tuple[int, date, Subject]:
        return self.table, self.day, self.subject

    @property
    def order(self) -> tuple[date, float, int]:
        return self.day, self.record.first_at, self.table


class Grounds(Struct, omit_defaults=True):
    subject: Subject
    sittings: list[Weighed] = []  # none in a flag of release 1.0.0, which weighed every hand up to its last day
    likeliest: int = 0  # of its watch's suspicions

    @property
    def record(self) -> Record:
        """Of all the sittings together."""
        whole = Record()
        for sitting in self.sittings:
            whole.add(sitting.record)
        return whole
