"""Reading a file that has one thing to a row, such as counts or meters, with a hand log's care."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from casino.money import Pence
from casino.refusals import Refused
from ledger.handlogs import bounds
from ledger.handlogs.cells import read_reference, required, short, text_of
from ledger.handlogs.columns import Cell, Layout
from ledger.handlogs.faults import BadHandLog, Fault, naming
from ledger.handlogs.reader import Conventions
from ledger.handlogs.sheets import SheetRows
from ledger.handlogs.times import BirthdayReader, TimeReader


class Figures(NamedTuple):
    line: int
    values: dict[str, Any]
    cells: Sequence[Cell]


class FigureFile:
    """Unless it lists people, its first column is a day or a time, and its second a table or a machine."""

    def __init__(self, path: Path, layout: Layout, conventions: Conventions, *, name: str = "") -> None:
        self.name, self.layout = name or str(path), layout
        self.remarks: list[str] = []
        self._faults: list[Fault] = []
        self._amounts, self._times = conventions.readers(BirthdayReader if layout.dates else TimeReader)
        self._today = datetime.now(conventions.calendar.zone).date()
        with naming(self.name):
            self._rows = SheetRows(path, layout, conventions.encoding, self._amounts)
            self._survey()

    @property
    def notes(self) -> list[str]:
        """What was assumed or passed over, for the user to check."""
        return [
            *dict.fromkeys(self._rows.notes + self.remarks),
            *sorted(self._times.notes),
            *self._amounts.notes.values(),
        ]

    def __iter__(self) -> Iterator[Figures]:
        """Each row that could be read. Call `raise_faults` once they have all been dealt with."""
        readers = {column: self._reader(column) for column in self.layout.columns}
        for line, cells in self._rows:
            row = Figures(line, {}, cells)
            for (column, read), cell in zip(readers.items(), cells, strict=True):
                with self.blaming(row, column):
                    row.values[column] = read(short(cell))
            if len(row.values) == len(cells):
                yield row

    @contextmanager
    def blaming(self, row: Figures, column: str = "") -> Iterator[None]:
        """A refusal inside is put down to this row, and the reading goes on."""
        try:
            yield
        except Refused as refusal:
            column = column or (refusal.field if refusal.field in self.layout.columns else "")
            value = text_of(row.cells[self.layout.columns.index(column)])[:200] if column else ""
            self._faults.append(Fault(row.line, "", column, value, refusal.message))
            if len(self._faults) >= bounds.MOST_FAULTS_LISTED:
                self.raise_faults()

    def raise_faults(self) -> None:
        if self._faults:
            raise BadHandLog(self.name, self._faults)

    def _survey(self) -> None:
        rows = 0
        for rows, (line, cells) in enumerate(self._rows, start=1):
            if rows > bounds.MOST_FIGURES:
                raise Refused("too_large", f"There are more than the {bounds.MOST_FIGURES:,} rows allowed. Split it.")
            for column, cell in zip(self.layout.columns, cells, strict=True):
                if column in self.layout.money:
                    self._amounts.survey(cell)
                elif column in (self.layout.dates or self.layout.columns[:1]):
                    self._times.survey(line, cell)
        if not rows:
            self.remarks.append("The file has a header, but no rows.")

    def _reader(self, column: str) -> Callable[[Cell], Any]:
        special: dict[str, Callable[[Cell], Any]] = {"gaming_day": self._times.read_day, "read_at": self._times.read}
        read = special.get(column, self._amount if column in self.layout.money else read_reference)
        if column in self.layout.dates:
            read = partial(self._date, column)
        return read if column in self.layout.may_be_empty else required(read)

    def _date(self, column: str, cell: Cell) -> date | None:
        assert isinstance(self._times, BirthdayReader)
        if text_of(cell) in ("", "-") and column in self.layout.may_be_empty:
            return None
        return self._times.read_born(cell, self._today) if column == "born" else self._times.read_date(cell)

    def _amount(self, cell: Cell) -> Pence:
        """A spreadsheet's accounting format shows nothing as a dash."""
        return self._amounts.read(cell) or 0
