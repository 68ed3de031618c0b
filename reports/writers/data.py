"""CSV and JSON, for programs."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import Any, BinaryIO

import msgspec

from casino import __version__
from casino.money import plain
from casino.spreadsheets import as_text
from casino.toml import as_key
from reports.definitions.report import Kind
from reports.writers.sheet import Sheet

_WORDS = (Kind.TEXT, Kind.CODE)
_NEEDS_QUOTES = re.compile(r'[",\r\n]')


def write_csv(sheet: Sheet, out: BinaryIO) -> None:
    converters = dict.fromkeys(Kind, str) | _for_programs(sheet) | dict.fromkeys(_WORDS, _as_field)
    out.write(",".join(column.name for column in sheet.columns).encode() + b"\r\n")
    for rows in _converted(sheet, converters, blank=""):
        out.write("\r\n".join([*map(",".join, rows), ""]).encode())


def write_json(sheet: Sheet, out: BinaryIO) -> None:
    heading, filters, encode = sheet.heading, sheet.heading.filters, msgspec.json.encode
    about = {
        "report": sheet.report.name,
        "title": heading.title,
        "casino": heading.casino,
        "from": None if filters.first == date.min else filters.first,
        "to": None if filters.last == date.max else filters.last,
        "table": filters.table or None,
        "game": filters.game or None,
        "currency": heading.currency,
        "made_at": heading.made_at,
        "made_by": heading.made_by,
        "software": f"Pitbook {__version__}",
        **{as_key(name): note for name, note in heading.notes.items()},
    }
    out.write(encode(about)[:-1] + b',\n"rows":[')
    names, separator = [column.name for column in sheet.columns], b"\n"
    for rows in _converted(sheet, _for_programs(sheet) | dict.fromkeys(_WORDS, lambda words: words or None)):
        out.write(separator + b",\n".join(encode(dict(zip(names, row, strict=True))) for row in rows))
        separator = b",\n"
    totals = {name: plain(total) for name, total in zip(names, sheet.totals, strict=True) if total is not None}
    out.write(b'],\n"totals":' + encode(totals) + b"}\n")


def _as_field(words: str) -> str:
    """Quoted here, once for each distinct value: the csv module takes a third of a long export over every cell."""
    text = as_text(words)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _for_programs(sheet: Sheet) -> dict[Kind, Callable[[Any], Any]]:
    zone = sheet.heading.zone
    return {
        Kind.MONEY: plain,
        Kind.DAY: date.isoformat,
        Kind.TIME: lambda moment: moment.astimezone(zone).isoformat(" ", "seconds"),
    }


def _converted(
    sheet: Sheet, converters: Mapping[Kind, Callable[[Any], Any]], blank: str | None = None
) -> Iterator[Iterator[tuple[Any, ...]]]:
    for columns in sheet.batches():
        converted: list[Any] = []
        for column, values in zip(sheet.columns, columns, strict=True):
            if convert := converters.get(column.kind):
                # Most columns hold few distinct values, and each is converted once.
                distinct = {value: blank if value is None else convert(value) for value in set(values)}
                converted.append(map(distinct.__getitem__, values))
            else:
                converted.append(values)
        yield zip(*converted, strict=True)
