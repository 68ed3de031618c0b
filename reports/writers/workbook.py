"""XLSX, with real numbers and dates."""

import tempfile
from typing import Any, BinaryIO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell

from reports.definitions.report import Kind, Row
from reports.writers.sheet import NO_ACTIVITY, Sheet

LAST_ROW = 1_048_576
LONG_TEXT = "Long text"  # the sheet for whatever a cell cannot hold
_PIECE = 16_000  # letters that always fit a cell's 32,767, though Excel counts some as two
_CUT = -2  # XlsxWriter's answer to text that does not fit
_WIDTHS = {Kind.MONEY: 16, Kind.TIME: 20, Kind.DAY: 12, Kind.TEXT: 16, Kind.CODE: 16}
_WIDE = {"round": 38, "reason": 90, "detail": 60, "notes": 60, "finding": 40, "line": 60, "paytable": 24, "book": 24}
_WIDE |= {"working": 90, "rates": 34, "Narration": 50, "Description": 44, "signatures": 70, "entry_hash": 66}


def write_xlsx(sheet: Sheet, out: BinaryIO) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(out, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        _Writer(book, sheet).write()
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, which callers know how to report


class _Writer:
    """Headings are on the first row of each sheet, where filters and programs expect them. Totals are on About."""

    def __init__(self, book: Any, sheet: Sheet) -> None:
        self.book, self.sheet, self.pages = book, sheet, 0
        self.long_texts: list[tuple[str, str, str]] = []  # sheet, cell, text
        currency = f'"{sheet.heading.symbol}"#,##0.00'
        patterns = {
            Kind.TEXT: "@",
            Kind.CODE: "@",
            Kind.COUNT: "#,##0",
            Kind.NUMBER: "0.0000",
            Kind.TENTHS: "#,##0.0",
            Kind.MONEY: f"{currency};[Red]-{currency}",
            Kind.FRACTION: "0.000%",
            Kind.PROBABILITY: "[<0.0001]0.00E+00;0.0000",
            Kind.DAY: "yyyy-mm-dd",
            Kind.TIME: "yyyy-mm-dd hh:mm:ss",
        }
        self.formats = {kind: book.add_format({"num_format": pattern}) for kind, pattern in patterns.items()}
        self.bold = book.add_format({"bold": True, "bg_color": "#E3EFE8"})

    def write(self) -> None:
        page, line = self._new_page(), 0
        for row in self.sheet:
            if line == LAST_ROW - 1:
                page.autofilter(0, 0, line, len(row) - 1)
                page, line = self._new_page(), 0
            line += 1
            self._write_row(page, line, row)
        page.autofilter(0, 0, line, len(self.sheet.columns) - 1)
        if not self.sheet.count:
            page.write_string(1, 0, NO_ACTIVITY)
        self._write_about()
        if self.long_texts:
            self._write_long_texts()

    def _new_page(self) -> Any:
        self.pages += 1
        name = self.sheet.report.name
        page = self.book.add_worksheet(name if self.pages == 1 else f"{name} {self.pages}")
        for n, column in enumerate(self.sheet.columns):
            page.set_column(n, n, max(len(column.name) + 4, _WIDE.get(column.name) or _WIDTHS.get(column.kind, 10)))
            page.write_string(0, n, column.name, self.bold)
        page.freeze_panes(1, 0)
        page.repeat_rows(0)
        page.set_landscape()
        page.fit_to_pages(1, 0)
        page.set_footer("&CPage &P of &N")
        return page

    def _write_row(self, page: Any, line: int, row: Row) -> None:
        for n, (column, value) in enumerate(zip(self.sheet.columns, row, strict=True)):
            if value is not None and value != "":
                self._write_cell(page, line, n, column.kind, value)

    def _write_cell(self, page: Any, line: int, n: int, kind: Kind, value: Any) -> None:
        style = self.formats[kind]
        if kind in (Kind.TEXT, Kind.CODE):
            # Never `write`, which would take "=…" for a formula.
            if page.write_string(line, n, value, style) == _CUT:
                self.long_texts.append((page.name, xl_rowcol_to_cell(line, n), value))
                page.write_string(line, n, f"[Cut short. The sheet {LONG_TEXT} has it whole.] {value[:_PIECE]}", style)
        elif kind is Kind.TIME:
            page.write_datetime(line, n, value.astimezone(self.sheet.heading.zone).replace(tzinfo=None), style)
        elif kind is Kind.DAY:
            page.write_datetime(line, n, value, style)
        else:
            page.write_number(line, n, value / 100 if kind is Kind.MONEY else value, style)

    def _write_about(self) -> None:
        sheet, page = self.sheet, self.book.add_worksheet("About")
        page.set_column(0, 0, 24)
        page.set_column(1, 1, 50)
        lines: list[tuple[str, Kind, Any]] = [(name, Kind.TEXT, fact) for name, fact in sheet.heading.facts.items()]
        lines.append(("Rows", Kind.COUNT, sheet.count))
        totals = zip(sheet.columns, sheet.totals, strict=True)
        lines += [(f"Total {column.heading.lower()}", column.kind, total) for column, total in totals if column.summed]
        if self.long_texts:
            lines.append((f"Cells in {LONG_TEXT}", Kind.COUNT, len(self.long_texts)))
        for line, (name, kind, value) in enumerate(lines):
            page.write_string(line, 0, name, self.bold)
            self._write_cell(page, line, 1, kind, value)

    def _write_long_texts(self) -> None:
        """A row for each: where it belongs, and then its pieces from left to right."""
        page = self.book.add_worksheet(LONG_TEXT)
        page.write_row(0, 0, ("sheet", "cell", "text"), self.bold)
        for line, (name, cell, text) in enumerate(self.long_texts, start=1):
            pieces = (text[start : start + _PIECE] for start in range(0, len(text), _PIECE))
            for n, words in enumerate((name, cell, *pieces)):
                self._write_cell(page, line, n, Kind.TEXT, words)
