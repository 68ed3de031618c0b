"""What calamine does not say of a sheet's cells.

It reads #DIV/0! as empty, and an empty stake is no bet. It also drops a cell's format, which is all
that tells a date from a midnight, or euros from pounds.
"""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, reduce
from typing import IO
from xml.etree.ElementTree import Element, fromstring, iterparse

NO_VALUE = "#NO VALUE"  # a formula that was never worked out

_BUILT_IN_TIMES = {str(number): "h:mm" for number in (18, 19, 20, 21, 22, 45, 46, 47)}
_NOT_A_TIME = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')
_CURRENCY = re.compile(r"[£€]|(?<!\[)\$|\b[A-Z]{3}\b")  # the $ of [$€-407] is no dollar


class Markings:
    """Lines are counted from 1, and columns from 0."""

    def __init__(self, path: str, sheet: str) -> None:
        self.errors: defaultdict[int, dict[int, str]] = defaultdict(dict)
        self.midnights: set[tuple[int, int]] = set()
        self.currencies: defaultdict[int, set[str]] = defaultdict(set)
        with zipfile.ZipFile(path) as archive, archive.open(_part_of(archive, sheet)) as file:
            formats = _formats(archive)
            for line, column, cell in _cells(file):
                self._note(line, column, cell, formats.get(cell.get("s", "0"), ""))

    def _note(self, line: int, column: int, cell: Element, format: str) -> None:
        kind, parts = cell.get("t", "n"), {_name(part.tag): part.text for part in cell}
        value = parts.get("v")
        if kind == "e" or ("f" in parts and not value and kind not in ("str", "inlineStr")):
            self.errors[line][column] = value or NO_VALUE
        elif kind == "n" and value and format:
            if _shows_time(format) and not value.partition(".")[2].strip("0"):
                self.midnights.add((line, column))
            self.currencies[column] |= _currencies_in(format)


def _cells(file: IO[bytes]) -> Iterator[tuple[int, int, Element]]:
    """A row or a cell that does not say where it is follows the one before."""
    line = 0
    for _, row in iterparse(file):
        if _name(row.tag) == "row":
            line, column = int(row.get("r", line + 1)), -1
            for cell in row:
                column = _column(place.rstrip("0123456789")) if (place := cell.get("r")) else column + 1
                yield line, column, cell
            row.clear()


@cache
def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


@cache
def _column(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("@"), letters.upper(), 0) - 1


@cache
def _shows_time(format: str) -> bool:
    return "h" in _NOT_A_TIME.sub("", format).lower()


@cache
def _currencies_in(format: str) -> set[str]:
    return set(_CURRENCY.findall(format))


def _formats(archive: zipfile.ZipFile) -> dict[str, str]:
    """The number format of each style."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = fromstring(archive.read("xl/styles.xml"))
    own = {each.get("numFmtId", ""): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
    codes = _BUILT_IN_TIMES | own
    return {str(n): codes.get(style.get("numFmtId", ""), "") for n, style in enumerate(styles.iterfind("{*}cellXfs/*"))}


def _part_of(archive: zipfile.ZipFile, sheet: str) -> str:
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    link = next(v for each in sheets if each.get("name") == sheet for k, v in each.attrib.items() if k.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return target[1:] if target.startswith("/") else f"xl/{target}"
