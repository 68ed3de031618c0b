"""The one way to write money."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime
from functools import cache

import msgspec
from django.db import connection
from msgspec.structs import astuple

from casino import sql
from ledger.journal.events import Event, Line, Postings, digest_of, kind_of, write_line
from ledger.journal.models import BOOK_SPAN
from ledger.journal.rows import EntryRow, PostingRow, RoundRow, Row, WagerRow, posting_rows

COPY_FROM = 50  # entries; below this, one statement is quicker than four COPYs
# Each table's trigger looks for rows in the ones before it.
_ORDER: tuple[type[Row], ...] = (EntryRow, PostingRow, RoundRow, WagerRow)


class LockedBook(msgspec.Struct):
    """A book whose row this transaction has locked, and where its chain now ends."""

    id: int
    name: str
    length: int
    head: str


class Batch:
    """Entries and all that goes with them, gathered in memory and then written inside the caller's transaction."""

    def __init__(self, *, now: datetime, booked_on: date, by: str = "") -> None:
        self.now = now.astimezone(UTC)
        self.booked_on = booked_on
        self.by = by
        self._rows: defaultdict[type[Row], list[Row]] = defaultdict(list)
        self._statements: list[tuple[str, Sequence[object]]] = []

    def __len__(self) -> int:
        return len(self._rows[EntryRow])

    def record(self, book: LockedBook, event: Event, postings: Postings) -> int:
        """Add an entry to the end of a book, and return its id."""
        number, previous, at, day = book.length + 1, book.head, self.now, self.booked_on
        line = write_line(
            Line(
                book=book.name,
                number=number,
                previous=previous,
                at=at,
                booked_on=day,
                by=self.by,
                event=event,
                postings=postings,
            )
        )
        book.length, book.head = number, digest_of(line)
        entry_id = book.id * BOOK_SPAN + number
        self._rows[EntryRow].append(
            EntryRow(
                entry_id, book.id, number, kind_of(event), at, day, len(postings), previous, book.head, line.decode()
            )
        )
        self._rows[PostingRow] += posting_rows(entry_id, postings)
        return entry_id

    def add_round(self, round: RoundRow) -> None:
        self._rows[RoundRow].append(round)

    def add_wagers(self, wagers: Iterable[WagerRow]) -> None:
        self._rows[WagerRow] += wagers

    def also(self, statement: str, *parameters: object) -> None:
        """Send a statement along with the entries, to save a round trip. No two may touch one row."""
        self._statements.append((statement, parameters))

    def write(self) -> None:
        bulk = len(self) >= COPY_FROM
        rows, statements = self.take_rows(), self._statements
        self._statements = []
        if bulk:
            copy_rows(rows)
        else:
            statements += [(_insert(kind), [write_line(some).decode()]) for kind, some in rows.items()]
        if statements:
            steps = ", ".join(f"step{n} AS ({statement})" for n, (statement, _) in enumerate(statements))
            sql.execute(f"WITH {steps} SELECT", [value for _, values in statements for value in values])

    def take_rows(self) -> dict[type[Row], list[Row]]:
        rows = {kind: self._rows[kind] for kind in _ORDER if self._rows[kind]}
        self._rows = defaultdict(list)
        return rows


def copy_rows(rows: Mapping[type[Row], Sequence[Row]]) -> None:
    with connection.wrap_database_errors, connection.connection.cursor() as cursor:
        for kind, some in rows.items():
            with cursor.copy(f"COPY {kind.into} ({_columns(kind)}) FROM STDIN") as copy:
                for row in some:
                    copy.write_row(astuple(row))


def _columns(kind: type[Row]) -> str:
    return ", ".join(f'"{column}"' for column in kind.__struct_fields__)


@cache
def _insert(kind: type[Row]) -> str:
    columns = _columns(kind)
    return f"INSERT INTO {kind.into} ({columns}) SELECT {columns} FROM json_populate_recordset(NULL::{kind.into}, %s)"
