"""Money, as a spreadsheet writes it in any country."""

import re
from datetime import date
from typing import NamedTuple

from casino.money import CURRENCIES, Pence, pounds
from casino.refusals import Refused, quoted
from ledger.handlogs.columns import Cell, units_in

_CURRENCY = re.compile(r"[£€$]|GBP|EUR|USD", re.IGNORECASE)
_SCIENTIFIC = re.compile(r"-?[0-9][.,][0-9]+[Ee][-+][0-9]{2}")
# Three letters in a heading's brackets may as well be `net` or `amt`, so a currency has to be a known one.
_FOREIGN = "AED ARS BGN BRL CLP CNY COP CZK DKK EGP GEL HKD HUF ILS INR ISK JPY KES KRW MOP MXN MYR NGN NOK PEN PHP PLN"
_FOREIGN += " RON RSD RUB SEK SGD THB TRY TWD UAH VND"
_SYMBOLS = {unit: unit for unit in (*"£€$", *_FOREIGN.split())} | CURRENCIES
_SIGNED = re.compile(r"(?:\((?P<bracketed>.+)\)|-\s*(?P<led>.+)|(?P<trailed>.+?)\s*-|\+?\s*(?P<plain>.+))")
_TIDY = str.maketrans({"−": "-", "–": "-", "—": "-", "\xa0": " ", "\u202f": " ", "\u2009": " ", "’": "'"})
_NUMBER = {
    ".": re.compile(r"([0-9]*|[1-9][0-9]{0,2}(?:[, '][0-9]{3})+)(?:\.([0-9]+))?"),
    ",": re.compile(r"([0-9]*|[1-9][0-9]{0,2}(?:[. '][0-9]{3})+)(?:,([0-9]+))?"),
}


class _Written(NamedTuple):
    currency: str
    readings: dict[str, str]  # the plain number, for each decimal mark with which the text is one


class AmountReader:
    """`1,250` is read only when the file's other amounts, or the user, say which mark is the decimal one."""

    def __init__(self, decimal_mark: str | None, currency: str | None) -> None:
        self._stated, self._currency = decimal_mark, currency
        self.notes: dict[str, str] = {}
        self._marks: set[str] = set()
        self.currencies: set[str] = set()

    def survey(self, cell: Cell) -> None:
        if isinstance(cell, str):
            currency, readings = _parse(cell)
            if currency:
                self.currencies.add(currency)
            if len(readings) == 1:
                self._marks.update(readings)

    def survey_heading(self, line: int, heading: Cell) -> None:
        """`Stake (€)` puts its whole column in euros."""
        for currency in filter(None, map(_SYMBOLS.get, units_in(heading))):
            self.currencies.add(currency)
            try:
                self._require_one(currency)
            except Refused as refusal:
                raise Refused("bad_file", f"Line {line}, column {quoted(heading)}: {refusal}") from None

    def read(self, cell: Cell) -> Pence | None:
        if isinstance(cell, str) and _SCIENTIFIC.fullmatch(cell):
            cell = float(cell.replace(",", "."))
        if isinstance(cell, float):
            return pounds(f"{cell:.6f}".rstrip("0").rstrip("."))  # drops the dust of binary fractions
        if isinstance(cell, date):
            raise Refused("bad_amount", "This is a date, where an amount should be.")
        if _CURRENCY.sub("", cell).translate(_TIDY).strip() in ("", "-", "--"):
            return None
        currency, readings = _parse(cell)
        if not readings:
            raise Refused("bad_amount", f"{quoted(cell)} is not an amount of money.")
        if currency:
            self._require_one(currency)
        if len(set(readings.values())) == 1:
            return pounds(readings.popitem()[1])
        marks = {self._stated} if self._stated else self._marks or ({"."} if currency == "£" and "," in cell else set())
        if len(marks) == 1:
            number = readings[next(iter(marks))]
            if not self._stated:
                self.notes.setdefault(
                    "mark", f"{quoted(cell)} is read as {number}, as the file's other amounts suggest."
                )
            return pounds(number)
        small, large = sorted(readings.values(), key=lambda number: abs(float(number)))
        meaning = (
            f"has a fraction of a penny, unless it means {large}"
            if small[-1] != "0"
            else f"may be {small[:-1]} or {large}"
        )
        advice = "Write it with two decimals or none, or name the decimal mark."
        raise Refused("ambiguous_amount", f"{quoted(cell)} {meaning}. {advice}")

    def _require_one(self, currency: str) -> None:
        if self._currency and currency != self._currency:
            cause = f"This is in {currency.strip()}, and the casino's books are in {self._currency.strip()}."
            raise Refused("bad_amount", cause)
        if len(self.currencies) > 1:
            raise Refused("bad_amount", f"The file mixes currencies: {' and '.join(sorted(self.currencies))}.")


def _parse(text: str) -> _Written:
    currency = found[0].upper() if (found := _CURRENCY.search(text)) else ""
    signed = _SIGNED.fullmatch(_CURRENCY.sub("", text, count=1).translate(_TIDY).strip())
    readings = {}
    if signed and signed.lastgroup:
        sign = "" if signed.lastgroup == "plain" else "-"
        for mark, pattern in _NUMBER.items():
            if (number := pattern.fullmatch(signed[signed.lastgroup].strip())) and number[0]:
                whole = re.sub(r"\D", "", number[1]) or "0"
                readings[mark] = f"{sign}{whole}.{number[2]}" if number[2] else f"{sign}{whole}"
    return _Written(_SYMBOLS.get(currency, currency), readings)
