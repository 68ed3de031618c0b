"""Rows from a CSV file, in whatever encoding and with whatever separator it was saved."""

import codecs
import csv
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from casino.refusals import Refused
from ledger.handlogs.bounds import HEADER_WITHIN, LONGEST_LINE
from ledger.handlogs.columns import REQUIRED, Row, likeliest_header

SEPARATORS = ",;\t|"


class TextFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.encoding = _encoding_of(path)
        first = next(self._lines(), "").strip('\r\n"')
        # A `sep=` line is only the first guess: the separator that finds the headings is the right one.
        stated = first[4:5] if first.lower().startswith("sep=") and first[4:5] not in '"' else ""
        self.separator = max(stated + SEPARATORS, key=lambda separator: likeliest_header(self._top(separator))[0])

    def __iter__(self) -> Iterator[Row]:
        # Strict, because an unclosed quote would otherwise swallow the hands after it in silence.
        reader = csv.reader(self._lines(), delimiter=self.separator, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                if reader.line_num > line and self._holds_rows(cells):
                    cause = f"a quote that is not closed until line {reader.line_num}, and so hides the rows between"
                    raise Refused("bad_file", f"Line {line} has {cause}.")
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise Refused("bad_file", f"Line {line} has a quote that is stray or never closed ({error}).") from None

    def _holds_rows(self, cells: list[str]) -> bool:
        later_lines = (line for cell in cells for line in cell.splitlines()[1:])
        return any(line.count(self.separator) >= max(len(REQUIRED), len(cells) - 2) for line in later_lines)

    def _top(self, separator: str) -> list[Row]:
        rows: list[Row] = []
        with suppress(csv.Error):
            reader = csv.reader(self._lines(), delimiter=separator, skipinitialspace=True)
            rows += zip(range(HEADER_WITHIN), reader, strict=False)
        return rows

    def _lines(self) -> Iterator[str]:
        with self.path.open(encoding=self.encoding, newline="") as file:
            try:
                for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE), ""), start=1):
                    if len(line) == LONGEST_LINE:
                        raise Refused(
                            "too_large", f"Line {number} is longer than the {LONGEST_LINE:,} letters allowed."
                        )
                    yield line
            except UnicodeError:
                raise Refused("bad_file", "This is not UTF-8, UTF-16 or Windows-1252 text. Save it as CSV.") from None


def _encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(4096)
        if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
            return "utf-32"
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return "utf-16"
        for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
            if high_bytes.count(0) > len(high_bytes) / 2:
                return encoding
        file.seek(0)
        decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        has_utf8 = has_other = False
        for block in iter(partial(file.read, 1 << 20), b""):
            if not block.isascii():
                unusual = {letter for letter in set(decoder.decode(block)) if not letter.isascii()}
                undecoded = {letter for letter in unusual if "\udc80" <= letter <= "\udcff"}
                has_other |= bool(undecoded)
                has_utf8 |= bool(unusual - undecoded)
    if has_utf8 and has_other:
        raise Refused("bad_file", "This file mixes UTF-8 with another encoding, or is not text. Save it as CSV again.")
    return "cp1252" if has_other else "utf-8-sig"
