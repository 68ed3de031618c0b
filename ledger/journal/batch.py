"""The one way to write money."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime
from functools import cache

import msgspec

from casino import sql
from games.deals import HandResult
from ledger.journal.events import BetsReturned, Event, Line, Postings, RoundSettled, digest_of, kind_of, write_line
from ledger.journal.models import BOOK_SPAN
from ledger.journal.rows import EntryRow, PostingRow, RoundRow, Row, Rows, WagerRow, posting_rows, round_row, wager_rows

# Each table's trigger looks for rows in the ones before it.
_ORDER: tuple[type[Row], ...] = (EntryRow, PostingRow, RoundRow, WagerRow)


class LockedBook(msgspec.Struct):
    """A book whose row this transaction has locked, and where its chain now ends."""

    id: int
    name: str
    length: int
    head: str


class Batch:
    """Entries and all that goes with them, gathered in memory and then written all at once."""

    def __init__(self, *, now: datetime, booked_on: date, by: str = "") -> None:
        self.now = now.astimezone(UTC)
        self.booked_on = booked_on
        self.by = by
        self._rows: defaultdict[type[Row], list[Row]] = defaultdict(list)
        self._statements: list[tuple[str, Sequence[object]]] = []

    def record(self, book: LockedBook, event: Event, postings: Postings) -> int:
        """Add an entry to the end of a book, and return its id."""
        number, at, day = book.length + 1, self.now, self.booked_on
        line = write_line(
            Line(
                book=book.name,
                number=number,
                previous=book.head,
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
            EntryRow(entry_id, book.id, number, kind_of(event), at, day, len(postings), line.decode())
        )
        self._rows[PostingRow] += posting_rows(entry_id, postings)
        return entry_id

    def add_round(
        self,
        entry_id: int,
        table_id: int,
        version_id: int,
        event: RoundSettled | BetsReturned,
        results: Sequence[HandResult] = (),
    ) -> None:
        """The rows by which an entry's round and wagers are found."""
        wagers = wager_rows(entry_id, event, results) if isinstance(event, RoundSettled) else []
        self._rows[RoundRow].append(round_row(entry_id, table_id, version_id, event, wagers))
        self._rows[WagerRow] += wagers

    def add_wagers(self, wagers: Iterable[WagerRow]) -> None:
        self._rows[WagerRow] += wagers

    def also(self, statement: str, *parameters: object) -> None:
        """Send a statement along with the entries, to save a round trip. No two may touch one row."""
        self._statements.append((statement, parameters))

    def write(self, first: str = "", *parameters: object) -> None:
        """In one statement, which calls the function `first` before it writes. An import uses `bulk.copier` instead."""
        statements, self._statements = self._statements, []
        statements += [(_insert(kind), [write_line(some).decode()]) for kind, some in self.take_rows().items()]
        if statements:
            steps = ", ".join(f"step{n} AS ({statement})" for n, (statement, _) in enumerate(statements))
            values = [value for _, values in statements for value in values]
            sql.execute(f"WITH {steps} SELECT {first}", [*values, *parameters])

    def take_rows(self) -> Rows:
        rows = {kind: self._rows[kind] for kind in _ORDER if self._rows[kind]}
        self._rows = defaultdict(list)
        return rows


@cache
def _insert(kind: type[Row]) -> str:
    columns = kind.columns()
    return f"INSERT INTO {kind.into} ({columns}) SELECT {columns} FROM json_populate_recordset(NULL::{kind.into}, %s)"
