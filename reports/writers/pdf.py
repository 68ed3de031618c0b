"""PDF, fit to hand to a regulator: headings on every page, and nothing cut off."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, BinaryIO

from reportlab.lib.pagesizes import A4, landscape
from reportlab.pdfgen.canvas import Canvas

from casino.refusals import Refused
from casino.wording import count
from reports.definitions.report import NOT_FINAL, Column, Kind
from reports.writers.fonts import BOLD, PLAIN, font_named, printable_in_pdf
from reports.writers.sheet import NO_ACTIVITY, Sheet
from reports.writers.text import as_words, totals_in_words

MOST_ROWS = 50_000  # about 1,500 pages, all of which are held in memory until the last is drawn

WIDTH, HEIGHT = landscape(A4)
MARGIN, GAP, TOP, BOTTOM = 28, 0.9, HEIGHT - 74, 36  # the gap between columns is in ems
LARGEST_TYPE, NOTE_TYPE, LEADING = 8.5, 9, 1.25
MOST_NOTE_LINES = 12
WRAPS_AT = 9  # ems: text that is wider than this may be wrapped

Cells = list[list[str]]  # each cell's lines


def write_pdf(sheet: Sheet, out: BinaryIO) -> None:
    rows = []
    for row in sheet:
        if sheet.count > MOST_ROWS:
            raise too_long_for_pdf()
        rows.append([printable_in_pdf(cell) for cell in as_words(sheet.columns, row, sheet.heading)])
    footnotes = _take_footnotes(sheet, rows)
    if rows and any(column.summed for column in sheet.columns):
        rows.append(totals_in_words(sheet))
    layout = _Layout(sheet, rows)
    pages = sum(1 for _ in layout.pages())
    canvas = Canvas(out, pagesize=(WIDTH, HEIGHT), pageCompression=1, initialFontName=font_named(PLAIN).fontName)
    canvas.setTitle(f"{sheet.heading.title}, {sheet.heading.casino}")
    for number, page in enumerate(layout.pages(), start=1):
        _draw_frame(canvas, sheet, "     ".join([*footnotes, f"Page {number} of {pages}"]))
        layout.draw(canvas, page)
        canvas.showPage()
    canvas.save()


def too_long_for_pdf() -> Refused:
    return Refused("too_large", f"A PDF holds {MOST_ROWS:,} rows at most. CSV and XLSX hold any number.")


def _take_footnotes(sheet: Sheet, rows: list[list[str]]) -> list[str]:
    """Puts stars in their place."""
    stars: dict[str, str] = {}
    for n in (n for n, column in enumerate(sheet.columns) if column.is_footnote):
        for row in (row for row in rows if row[n]):
            row[n] = stars.setdefault(row[n], "*" * (len(stars) + 1))
    return [f"{mark} {note}" for note, mark in stars.items()]


class _Layout:
    def __init__(self, sheet: Sheet, rows: list[list[str]]) -> None:
        self.sheet, self.rows = sheet, rows
        headings = [column.heading for column in sheet.columns]
        wanted, needed = [], []
        for n, column in enumerate(sheet.columns):
            values = {item for cell in {row[n] for row in rows} for item in _items(column, cell)}
            word = max(_ems(word, BOLD) for word in headings[n].split())
            last = (_ems(item, BOLD) for row in rows[-1:] for item in _items(column, row[n]))
            widest = max([word, *(_ems(value, PLAIN) for value in values), *last])
            wanted.append(min(widest, 45))
            wraps = column.kind is Kind.TEXT and not column.is_list
            needed.append(max(word, min(widest, WRAPS_AT + widest / 12)) if wraps else widest)
        needed = list(map(min, needed, wanted))
        gaps = GAP * len(headings)
        self.size: float = min(LARGEST_TYPE, (WIDTH - 2 * MARGIN) / (sum(needed) + gaps))
        spare = (WIDTH - 2 * MARGIN) / self.size - gaps - sum(needed)
        share = min(1, spare / max(0.01, sum(wanted) - sum(needed)))
        widths = [need + share * (want - need) for need, want in zip(needed, wanted, strict=True)]
        padding = ((WIDTH - 2 * MARGIN) / self.size - gaps - sum(widths)) / len(widths)
        self.widths = [width + padding + 0.01 for width in widths]
        self.headings = self._wrapped(headings, BOLD)
        self.notes = [
            (line, font)
            for name, note in sheet.heading.notes.items()
            for font in [BOLD if name == NOT_FINAL else PLAIN]
            for line in _wrap(printable_in_pdf(f"{name}: {note}"), (WIDTH - 2 * MARGIN) / NOTE_TYPE, font)
        ][:MOST_NOTE_LINES]
        self.top = TOP - len(self.notes) * NOTE_TYPE * LEADING

    def pages(self) -> Iterator[list[tuple[int, Cells]]]:
        room = full = self.top - BOTTOM - self._height(self.headings)
        page: list[tuple[int, Cells]] = []
        for number, row in enumerate(self.rows):
            cells = self._wrapped(row, PLAIN)
            most = int(full / self.size / LEADING) - 1  # a row taller than a page carries on over the next
            for start in range(0, max(map(len, cells)), most):
                part = [lines[start : start + most] for lines in cells]
                if self._height(part) > room:
                    yield page
                    page, room = [], full
                page.append((number, part))
                room -= self._height(part)
        yield page

    def draw(self, canvas: Any, page: list[tuple[int, Cells]]) -> None:
        for n, (line, font) in enumerate(self.notes):
            canvas.setFont(font, NOTE_TYPE)
            canvas.drawString(MARGIN, TOP - n * NOTE_TYPE * LEADING, line)
        y = self._draw_row(canvas, self.top, self.headings, BOLD, shade=0.86)
        for number, cells in page:
            is_total = number == self.sheet.count
            y = self._draw_row(
                canvas, y, cells, BOLD if is_total else PLAIN, 0.86 if is_total else 1 - number % 2 * 0.045
            )
        if not self.rows:
            canvas.setFont(PLAIN, 11)
            canvas.drawString(MARGIN + 4, y - 22, NO_ACTIVITY)

    def _draw_row(self, canvas: Any, y: float, cells: Cells, font: str, shade: float) -> float:
        height, size, x = self._height(cells), self.size, MARGIN + GAP * self.size / 2
        if shade < 1:
            canvas.setFillGray(shade)
            canvas.rect(MARGIN, y - height, WIDTH - 2 * MARGIN, height, stroke=0, fill=1)
            canvas.setFillGray(0)
        text = canvas.beginText()
        text.setFont(font, size)
        for column, width, lines in zip(self.sheet.columns, self.widths, cells, strict=True):
            for n, line in enumerate(lines):
                if line:
                    indent = (width - _ems(line, font)) * size if column.is_number else 0
                    text.setTextOrigin(x + indent, y - size * (1.15 + n * LEADING))
                    text.textLine(line)
            x += (width + GAP) * size
        canvas.drawText(text)
        return y - height

    def _height(self, cells: Cells) -> float:
        return self.size * (max(map(len, cells)) * LEADING + 0.45)

    def _wrapped(self, row: Sequence[str], font: str) -> Cells:
        return [
            [line for item in _items(column, cell) for line in _wrap(item, width, font)]
            for column, cell, width in zip(self.sheet.columns, row, self.widths, strict=True)
        ]


def _items(column: Column, cell: str) -> list[str]:
    return cell.split("; ") if column.is_list else [cell]


def _draw_frame(canvas: Any, sheet: Sheet, foot: str) -> None:
    facts = {name: printable_in_pdf(fact) for name, fact in sheet.heading.facts.items()}
    rows = count(sheet.count, "row")
    lines = [
        (HEIGHT - 42, BOLD, 15, f"{facts['Report']}  ·  {facts['Casino']}"),
        (HEIGHT - 60, PLAIN, 10, f"{facts['Period']}  ·  {facts['Filters']}  ·  {facts['Currency']}  ·  {rows}"),
        (20, PLAIN, 8, f"Made {facts['Made']}  ·  {facts['Software']}"),
    ]
    for y, font, size, words in lines:
        canvas.setFont(font, min(size, (WIDTH - 2 * MARGIN - 20 - 8 * _ems(foot, PLAIN)) / _ems(words, font)))
        canvas.drawString(MARGIN, y, words)
    canvas.setFont(PLAIN, 8)
    canvas.drawRightString(WIDTH - MARGIN, 20, foot)


def _wrap(text: str, width: float, font: str) -> list[str]:
    if _ems(text, font) <= width:
        return [text]
    lines = [""]
    for word in re.findall(r"-?[^ -]*[ -]?", text):  # a minus stays with its amount
        for piece in [word] if _ems(word.rstrip(), font) <= width else word:
            if lines[-1] and _ems((lines[-1] + piece).rstrip(), font) > width:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


@lru_cache(maxsize=20_000)
def _ems(text: str, font: str) -> float:
    return float(font_named(font).stringWidth(text, 1))
