"""Rows from a CSV file, in whatever encoding and with whatever separator it was saved."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import filterfalse
from pathlib import Path

from casino.refusals import Refused, quoted
from casino.text import encoding_of, title_of
from ledger.handlogs.bounds import HEADER_WITHIN, LONGEST_LINE
from ledger.handlogs.columns import Layout, Row

SEPARATORS = ",;\t|"
_WORD = re.compile(r'[^\s,;|"]+', re.ASCII)
_WORDS_SHOWN = 20


class TextFile:
    def __init__(self, path: Path, layout: Layout, encoding: str | None = None) -> None:
        self.path, self._layout = path, layout
        with path.open("rb") as file:
            self.encoding = encoding or encoding_of(file)
        self._is_stated = bool(encoding)
        first = next(self._lines(), "").strip('\r\n"')
        # A `sep=` line is only the first guess: the separator that finds the headings is the right one.
        stated = first[4:5] if first.lower().startswith("sep=") and first[4:5] not in '"' else ""
        self.separator = max(
            stated + SEPARATORS, key=lambda separator: layout.likeliest_header(self._top(separator))[0]
        )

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

    @property
    def notes(self) -> list[str]:
        """A wrong code page reads without an error, so some words are shown to someone who knows the names."""
        if self.encoding.startswith(("ascii", "utf")):
            return []
        words: dict[str, str] = {}  # one for each accented letter, as a wrong code page may spoil only some
        for line in filterfalse(str.isascii, self._lines()):
            for word in filterfalse(str.isascii, _WORD.findall(line)):
                for letter in filterfalse(str.isascii, word):
                    words.setdefault(letter, word)
        how = "read as" if self._is_stated else "assumed to be"
        shown = ", ".join(list(dict.fromkeys(quoted(word, 30) for word in words.values()))[:_WORDS_SHOWN])
        note = f"The file is {how} {title_of(self.encoding)}, which gives {shown}. If that is wrong, set the encoding."
        return [note] if words else []

    def _holds_rows(self, cells: list[str]) -> bool:
        later_lines = (line for cell in cells for line in cell.splitlines()[1:])
        return any(
            line.count(self.separator) >= max(len(self._layout.required), len(cells) - 2) for line in later_lines
        )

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
                    yield line.removeprefix("\ufeff")
            except UnicodeError:
                cause = f"This is not {title_of(self.encoding)} text, or it mixes encodings."
                raise Refused(
                    "bad_file", f"{cause} Set the encoding if it is CSV, or save it as CSV or XLSX."
                ) from None
