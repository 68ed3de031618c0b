"""What an import of counts and an import of meters share: all of a file goes in, or none of it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import ClassVar

from django.db import transaction

from casino import sql
from casino.codes import folded
from casino.days.calendar import Period
from casino.models import Casino, Staff
from casino.money import Pence, plain
from casino.staff import trail
from casino.wording import count
from ledger.handlogs.figures import FigureFile, Figures
from ledger.handlogs.tables import TableCodes, require_may_import
from ledger.journal.batch import Batch, LockedBook
from ledger.journal.events import MetersRead, PastCounted
from ledger.journal.movements import postings_of
from ledger.models import Book, Intake, Table
from ledger.tables.set_up import open_books

BATCH = 2000  # entries


@dataclass
class Summary:
    thing: str
    place: str
    rows: int = 0
    skipped: int = 0
    win: Pence = 0
    days: set[date] = field(default_factory=set)
    new_tables: list[str] = field(default_factory=list)

    @property
    def is_new(self) -> bool:
        return self.rows > 0

    def in_words(self, casino: Casino, *, dry_run: bool) -> list[str]:
        did = "Would import" if dry_run else "Imported"
        lines = [f"{did} {count(self.rows, self.thing)}, a house win of {casino.money(self.win)}."]
        lines.append(f"Skipped {count(self.skipped, self.thing)} already in the ledger.")
        if self.days:  # a year or an order that was misread shows here
            lines.append(f"Gaming days: {Period(min(self.days), max(self.days))}.")
        if self.new_tables:
            lines.append(f"{count(len(self.new_tables), f'new {self.place}')}: {', '.join(self.new_tables)}.")
        return lines


class TakingIn:
    thing: ClassVar[str]

    def __init__(self, file: FigureFile, *, add_tables: bool, by: Staff | str, now: datetime) -> None:
        self.file, self.add_tables, self.by, self.now = file, add_tables, by, now
        self.casino, self.place = Casino.get(), file.layout.columns[1]
        self.calendar, self.done = self.casino.calendar, Summary(self.thing, self.place)
        self._entries = 0

    def run(self, *, dry_run: bool) -> Summary:
        require_may_import(self.by, add_tables=self.add_tables)
        who, done = trail.name_of(self.by), self.done
        with transaction.atomic():
            sql.lock(sql.Lock.IMPORT)
            sql.lock(sql.Lock.GAMING_DAY, shared=True)
            self.batch = Batch(now=self.now, booked_on=self.casino.open_day(self.now), by=who)
            self.intake = Intake.objects.create(
                kind=self.file.layout.kind, name=self.file.name[:255], by=who, at=self.now
            )
            for table, rows in self._by_table():
                self.take(table, rows)
            self.file.raise_faults()
            self.batch.write()
            Intake.objects.filter(pk=self.intake.pk).update(rows=done.rows)
            after = {"rows": done.rows, "win": plain(done.win)}
            trail.record(f"{self.intake.kind.capitalize()} imported", self.file.name, by=who, now=self.now, after=after)
            transaction.set_rollback(dry_run or not done.rows)
        return done

    def take(self, table: Table, rows: list[Figures]) -> None:
        """One table's rows, from the earliest."""
        raise NotImplementedError

    def new_table(self, code: str, rows: list[Figures]) -> Table:
        raise NotImplementedError

    def lock(self, table: Table, kind: str) -> LockedBook:
        book = Book.objects.select_for_update(no_key=True).get(table=table, kind=kind)
        return LockedBook(book.pk, book.name, book.length, book.head)

    def enter(self, book: LockedBook, event: PastCounted | MetersRead, win: Pence) -> int:
        entry_id = self.batch.record(book, event, postings_of(event))
        self.done.win += win
        self.done.days.add(event.gaming_day)
        self._entries += 1
        if not self._entries % BATCH:
            self.batch.write()
        return entry_id

    def _by_table(self) -> Iterable[tuple[Table, list[Figures]]]:
        codes, when = TableCodes(self.by, self.place), self.file.layout.columns[0]
        grouped, tables = defaultdict(list), []
        for row in self.file:
            grouped[codes.find(row.values[self.place]) or folded(row.values[self.place])].append(row)
        for rows in grouped.values():
            code = rows[0].values[self.place]
            with self.file.blaming(rows[0]):
                rows.sort(key=lambda row: row.values[when])
                tables.append((self._table(code, rows, codes), rows))
        open_books([table for table, _ in tables if table.pk is None], by=self.by, now=self.now)
        self.done.new_tables = codes.added
        return sorted(tables, key=lambda pair: pair[0].pk)  # the order of locks

    def _table(self, code: str, rows: list[Figures], codes: TableCodes) -> Table:
        if known := codes.find(code):
            return Table.objects.get(code=known)
        codes.require_no_twin(code)
        if not self.add_tables:
            raise codes.missing(code)
        table = self.new_table(code, rows)
        codes.add(code)
        return table
