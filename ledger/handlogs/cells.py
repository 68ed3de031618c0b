"""The plain cells of a hand log: references and seats."""

import re
import unicodedata
from collections.abc import Callable
from datetime import date
from typing import Any

from casino.refusals import Refused
from ledger.handlogs import bounds
from ledger.handlogs.columns import Cell

# What a spreadsheet leaves of 1230000000000123 and of 3-4, and its own errors.
_RUINED = re.compile(
    r"""\d(?:[.,]\d+)?[Ee]\+\d\d+
    | \d\d?-(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)
    | \#(?:N/A|NO\ VALUE|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC)!|\#{3,})""",
    re.VERBOSE,
)


def text_of(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell.strip() if cell.isascii() else unicodedata.normalize("NFC", cell.strip().strip("\ufeff\u200b"))
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def short(cell: Cell) -> Cell:
    if isinstance(cell, str) and len(cell) > 2 * bounds.LONGEST_FIELD:
        raise Refused("too_large", f"This is longer than the {2 * bounds.LONGEST_FIELD} letters allowed.")
    return cell


def read_reference(cell: Cell) -> str:
    text = text_of(cell)
    if len(text) > bounds.LONGEST_FIELD:
        raise Refused("too_large", f"This is longer than the {bounds.LONGEST_FIELD} letters allowed.")
    if not text.isprintable() and any(unicodedata.category(letter) == "Cc" for letter in text):
        raise Refused("bad_reference", "This holds a control character, such as a line break.")
    if type(cell) is date or _RUINED.fullmatch(text):
        cause = "A spreadsheet has put a rounded number, a date or an error in place of this reference."
        raise Refused("bad_reference", f"{cause} Go back to the original, and keep the column as text.")
    return text


def without_zeros(reference: str) -> str:
    """`0041` as a spreadsheet saves it."""
    return (reference.lstrip("0") or "0") if reference.isdecimal() else reference


def required(reader: Callable[[Cell], Any]) -> Callable[[Cell], Any]:
    def read(cell: Cell) -> Any:
        if isinstance(cell, str) and not cell.strip():
            raise Refused("missing", "Every row needs this.")
        return reader(cell)

    return read


def read_seat(cell: Cell) -> int:
    found = re.fullmatch(r"0*([1-9][0-9]?)(?:[.,]0+)?", text_of(cell) or "1")
    if not found:
        raise Refused("bad_seat", "A seat is its number at the table, counting from 1.")
    return int(found[1])
