"""Values in words, for pages, PDFs and the terminal."""

from collections.abc import Sequence
from typing import Any, BinaryIO

from casino.commands import lined_up
from casino.money import spoken
from casino.refusals import printable
from reports.definitions.report import Column, Kind, Row
from reports.writers.sheet import NO_ACTIVITY, Heading, Sheet


def as_words(columns: Sequence[Column], row: Row, heading: Heading) -> list[str]:
    return [_in_words(column, value, heading) for column, value in zip(columns, row, strict=True)]


def totals_in_words(sheet: Sheet) -> list[str]:
    return ["Total", *as_words(sheet.columns, sheet.totals, sheet.heading)[1:]]


def write_table(sheet: Sheet, out: BinaryIO) -> None:
    lines = [f"{name}: {printable(fact)}" for name, fact in sheet.heading.facts.items()]
    out.write("\n".join([*lines, "", ""]).encode())
    headings = [column.heading for column in sheet.columns]
    right = [n for n, column in enumerate(sheet.columns) if column.is_number]
    rows: list[list[str]] = []
    for columns in sheet.batches():  # lined up a batch at a time, so that memory stays flat
        if rows:
            out.write("\n".join([*lined_up(headings, rows, right), "", ""]).encode())
        rows = [as_words(sheet.columns, row, sheet.heading) for row in zip(*columns, strict=True)]
    if any(column.summed for column in sheet.columns):
        rows.append(totals_in_words(sheet))
    out.write("\n".join([*lined_up(headings, rows, right), ""] if sheet.count else [NO_ACTIVITY, ""]).encode())


def _in_words(column: Column, value: Any, heading: Heading) -> str:
    if value is None:
        return ""
    match column.kind:
        case Kind.CODE:
            return column.wording(value)
        case Kind.MONEY:
            return spoken(value, heading.symbol)
        case Kind.COUNT:
            return f"{value:,}"
        case Kind.NUMBER:
            return f"{value:,.4f}"
        case Kind.TENTHS:
            return f"{value:,.1f}"
        case Kind.FRACTION:
            return f"{value:z.3%}"
        case Kind.PROBABILITY:
            return f"{value:.4g}"
        case Kind.TIME:
            return f"{value.astimezone(heading.zone):%Y-%m-%d %H:%M:%S}"
    return str(value)
