"""Finding the rows that matter in a sheet, among the titles, totals and notes that people add."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from pathlib import Path

from casino.refusals import Refused, quoted
from ledger.handlogs import bounds
from ledger.handlogs.amounts import AmountReader
from ledger.handlogs.cells import text_of
from ledger.handlogs.columns import EXCLUSIONS, HANDS, LAYOUTS, OF_SOME_GAMES, PLAYERS, Cell, Layout, Row
from ledger.handlogs.text_files import TextFile
from ledger.handlogs.workbooks import Workbook

_TOTAL = re.compile(r"\W*(grand |sub-?)?(total|sum)s?\b", re.IGNORECASE)


class SheetRows:
    """The rows that hold figures, with their cells in the layout's order. `amounts` is shown each header."""

    def __init__(self, path: Path, layout: Layout, encoding: str | None, amounts: AmountReader) -> None:
        self._sheet, self._layout, self._amounts = _open(path, layout, encoding), layout, amounts
        self.notes = self._sheet.notes if isinstance(self._sheet, TextFile) else []
        self._find_header()

    def _find_header(self) -> None:
        layout = self._layout
        named, (self.header_line, headings) = layout.likeliest_header(self._sheet)
        if layout == PLAYERS and EXCLUSIONS.is_headed_by(headings):  # which has all the columns that it needs
            raise _another_kind(EXCLUSIONS, layout)
        if not layout.is_headed_by(headings):
            self._require_no_other_kind()
        if named < 2:
            advice = "If it does, check that the file is CSV or XLSX, and that no wrong encoding is set."
            raise Refused(
                "bad_file", f"There is no header row. It must name the columns {', '.join(layout.required)}. {advice}"
            )
        found = [layout.column_named(heading) for heading in headings]
        if missing := [column for column in layout.required if column not in found]:
            raise Refused("bad_file", f"The header on line {self.header_line} has no column {', '.join(missing)}.")
        self._twice = [column for column in found if column and found.count(column) > 1]
        self.require_once(*(column for column in self._twice if column not in layout.optional_twice))
        ignored = [
            quoted(text_of(name), 30)
            for name, column in zip(headings, found, strict=True)
            if text_of(name) and not column
        ]
        if ignored:
            self.notes.append(f"These columns are not Pitbook's, and are ignored: {', '.join(ignored[:30])}.")
        self.absent = {*layout.columns} - {*found}
        self._width = len(found)
        self._pick = itemgetter(*(found.index(column) if column in found else self._width for column in layout.columns))
        self._survey_headings(self.header_line, self._pick([*headings, ""]))

    def _require_no_other_kind(self) -> None:
        for other in reversed(LAYOUTS.values()):  # exclusions before players, whose columns they have
            if other != self._layout and other.is_headed_by(other.likeliest_header(self._sheet)[1][1]):
                raise _another_kind(other, self._layout)

    def require_once(self, *columns: str) -> None:
        for column in (column for column in columns if column in self._twice):
            raise Refused("bad_file", f"The header on line {self.header_line} has the column {column} twice.")

    def _survey_headings(self, line: int, cells: Sequence[Cell]) -> None:
        for column, heading in zip(self._layout.columns, cells, strict=True):
            if column in self._layout.money:
                self._amounts.survey_heading(line, heading)

    def __iter__(self) -> Iterator[Row]:
        width, blanks = self._width, [""] * (self._width + 1)
        for line, row in self._sheet:
            if line <= self.header_line:
                continue
            if len(row) > width and any(text_of(cell) for cell in row[width:]):
                cause = "has more cells than the header. Is a separator inside a value that is not in quotes?"
                raise Refused("bad_file", f"Line {line} {cause}")
            cells = self._pick([*row, ""] if len(row) == width else [*row[:width], *blanks[min(len(row), width) :]])
            if self._matters(line, cells):
                yield line, cells

    def _matters(self, line: int, cells: Sequence[Cell]) -> bool:
        """Rather than an empty row, the header again, a total or a note. In doubt it does, and so gets refused."""
        if (filled := self._filled(line, cells)) is None:
            return False
        if any(date in filled and filled[date][-1].isdigit() for date in self._layout.dates):
            return True  # it is a person, whatever their name
        when, where = (text_of(cell) for cell in cells[:2])
        is_total = _TOTAL.search(when) or _TOTAL.fullmatch(where) or (not when and _TOTAL.search(where))
        is_note = len(filled) == 1 and " " in when and not when[0].isdigit()
        return not self._is_skipped(line, bool(is_total) or is_note or not (when or where))

    def _filled(self, line: int, cells: Sequence[Cell]) -> dict[str, str] | None:
        """None for an empty row, or the header again."""
        layout = self._layout
        filled = {column: text for column, cell in zip(layout.columns, cells, strict=True) if (text := text_of(cell))}
        if all(layout.column_named(text) == column for column, text in filled.items()):
            self._survey_headings(line, cells)
            return None
        return filled

    def _is_skipped(self, line: int, is_total_or_note: bool) -> bool:
        if is_total_or_note:
            self.notes.append(f"Line {line} is a total or a note, and is skipped.")
        return is_total_or_note


class HandRows(SheetRows):
    def __init__(self, path: Path, encoding: str | None, amounts: AmountReader) -> None:
        super().__init__(path, HANDS, encoding, amounts)

    def _matters(self, line: int, cells: Sequence[Cell]) -> bool:
        if _names_a_paytable(cells[3]):
            return True
        if (filled := self._filled(line, cells)) is None:
            return False
        filled = {column: text for column, text in filled.items() if column not in OF_SOME_GAMES}
        words = [text for column, text in filled.items() if not re.fullmatch(r"[\d\W]+", text) or column == "played_at"]
        is_total = all(_TOTAL.match(word) for word in words) and (bool(words) or "round" not in filled)
        return not self._is_skipped(line, is_total or (len(filled) == 1 and " " in filled.get("round", "")))


def _another_kind(found: Layout, wanted: Layout) -> Refused:
    return Refused("wrong_kind", f"This looks like {found.title}, and not {wanted.title}. Import it as {found.kind}.")


@lru_cache(256)
def _names_a_paytable(cell: Cell) -> bool:
    """The quick way to tell a hand from the other rows that people add."""
    return (
        bool(re.search(r"[^\W\d]", str(cell))) and not HANDS.column_named(cell) and not _TOTAL.fullmatch(text_of(cell))
    )


def _open(path: Path, layout: Layout, encoding: str | None) -> Workbook | TextFile:
    if path.exists() and not path.is_file():
        raise Refused("bad_file", "This is not an ordinary file. It is read twice, so it cannot be a pipe.")
    if path.stat().st_size > bounds.MOST_BYTES:
        raise bounds.too_large("This file", bounds.MOST_BYTES)
    with path.open("rb") as file:
        start = file.read(4)
    if start == b"\xd0\xcf\x11\xe0":
        raise Refused("bad_file", "This is an old or password-protected Excel file. Save it as XLSX or CSV.")
    return Workbook(path, layout) if start == b"PK\x03\x04" else TextFile(path, layout, encoding)
