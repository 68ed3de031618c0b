"""Reading a TOML file that a person wrote. A refusal's `field` is the dotted key at fault."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Collection, Mapping
from decimal import Decimal
from fractions import Fraction
from io import BytesIO
from typing import Any, TypeVar

from casino.refusals import Refused, quoted
from casino.text import encoding_of

_PERCENT = re.compile(r"([0-9]{1,3}(?:\.[0-9]{1,6})?) ?%")

T = TypeVar("T")


def text_of(content: bytes, code: str) -> str:
    # All that has meaning is ASCII, so a comment in some other encoding does no harm.
    text = content.decode(encoding_of(BytesIO(content)), errors="replace")
    if "\0" in text:
        raise Refused(code, "This is not a TOML file, or any kind of text.")
    return text


def parsed(text: str, code: str) -> dict[str, Any]:
    lines = text.splitlines()
    try:
        return tomllib.loads("\n".join(lines), parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise Refused(code, _lookalike(lines, str(error)) or f"This is not a TOML file: {error}.") from None


class Keys:
    """One TOML table, with its keys in lower case and each of them known."""

    def __init__(self, table: Mapping[str, Any], known: Collection[str], code: str, place: str = "") -> None:
        self.code, self.place = code, place
        self.values: dict[str, Any] = {}
        for written, value in table.items():
            key = as_key(written)
            if key not in known:
                raise self.fault(written, f"{quoted(written)} is not a key here. {suggest(key, known)}")
            if key in self.values:
                raise self.fault(key, "it is given twice.")
            self.values[key] = value

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def fault(self, key: str, cause: str) -> Refused:
        return Refused(self.code, f"{self.place}{key}: {cause}", field=f"{self.place}{key}")

    def read(self, key: str, reader: Callable[[Any], T]) -> T:
        if key not in self:
            raise self.fault(key, "it is missing.")
        try:
            return reader(self.values[key])
        except Refused as refusal:
            raise self.fault(key, refusal.message) from None

    def optional(self, key: str, reader: Callable[[Any], T]) -> T | None:
        return self.read(key, reader) if key in self else None

    def within(self, key: str, known: Collection[str]) -> "Keys":
        return self._section(key, self.values.get(key, {}), known)

    def each(self, key: str, known: Collection[str]) -> list["Keys"]:
        """The tables in a list, which must have at least one."""
        tables = self.read(key, lambda value: value if isinstance(value, list) else [value])
        if not tables:
            raise self.fault(key, "it is empty.")
        return [self._section(f"{key}[{number}]", table, known) for number, table in enumerate(tables, start=1)]

    def _section(self, key: str, table: object, known: Collection[str]) -> "Keys":
        if not isinstance(table, Mapping):
            raise self.fault(key, f"{quoted(table)} stands where a section should.")
        return Keys(table, known, self.code, f"{self.place}{key}.")


def as_key(text: str) -> str:
    return re.sub(r"[\s-]+", "_", text.strip().lower())


def percentage(value: object) -> Fraction:
    found = _PERCENT.fullmatch(str(value).strip())
    if not found or Fraction(found[1]) > 100:
        raise Refused("bad_percentage", f'{quoted(value)} is not a percentage from “0%” to “100%”. Write one as "15%".')
    return Fraction(found[1]) / 100


def suggest(word: str, known: Collection[str]) -> str:
    """Only a slip of one letter, or a word cut short, gets a hint: `min_coins` is not `max_coins`."""

    def slips(key: str) -> set[str]:
        letters = re.sub(r"[_-]", "", key)
        return {letters, *(letters[:n] + letters[n + 1 :] for n, each in enumerate(letters) if not each.isdigit())}

    def is_cut_short(key: str) -> bool:
        return len(word) > 4 and key.startswith(word) and key[len(word) :].isalpha()

    close = [key for key in known if len(word) < 100 and (slips(key) & slips(word) or is_cut_short(key))]
    return f"Did you mean {close[0]}?" if len(close) == 1 else f"Choose from {', '.join(known)}."


def _lookalike(lines: list[str], error: str) -> str | None:
    """Word processors and web pages put in spaces, quotes and dashes that look like TOML's, and are not."""
    if place := re.search(r"at line (\d+), column (\d+)", error):
        for letter in lines[int(place[1]) - 1][int(place[2]) - 1 :].partition("#")[0]:
            if not letter.isascii() and not letter.isalpha():
                name = unicodedata.name(letter, "hidden character").lower()
                return f"Line {place[1]} has a {name} (U+{ord(letter):04X}), which TOML does not allow. Retype it."
    return None
