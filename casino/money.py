"""Money is a whole number of pence, from the moment it is read until it is shown."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import TypeAlias

from casino.refusals import Refused, quoted

Pence: TypeAlias = int

# Each has a hundred pence, or cents, to the unit.
CURRENCIES = {"GBP": "£", "EUR": "€", "USD": "$", "CAD": "$", "AUD": "$", "NZD": "$", "CHF": "CHF ", "ZAR": "R"}
DEFAULT_CAP: Pence = 50_000_00
# Far above any real sum, and low enough that no total of them overflows PostgreSQL's bigint.
LARGEST_AMOUNT: Pence = 1_000_000_000_00
SLIP_OF_THE_FINGER = 10  # times the likely figure: a zero too many, or too few

_PLAIN = re.compile(r"([-+]?)([0-9]{1,30})(?:\.([0-9]{1,30}))?")
_TYPED = re.compile(r"(?P<sign>[-+£€$\s]*)(?P<number>[0-9][^£€$]*?)\s*[£€$]?")
_IN_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([,\s][0-9]{3})+(\.[0-9]*)?")


def pounds(amount: str | int | Decimal) -> Pence:
    """Read a plain amount such as `25`, `"25.50"` or `"-3.00"`."""
    found = _PLAIN.fullmatch(str(amount).strip())
    if not found:
        raise Refused("bad_amount", f"{quoted(amount)} is not an amount of money.")
    sign, whole, fraction = found.groups("")
    if fraction[2:].strip("0"):
        raise Refused("bad_amount", f"{quoted(amount)} has a fraction of a penny.")
    pence = int(whole + fraction[:2].ljust(2, "0"))
    if pence > LARGEST_AMOUNT:
        raise Refused("bad_amount", f"{quoted(amount)} is more than {spoken(LARGEST_AMOUNT)}.")
    return -pence if sign == "-" else pence


def typed_amount(text: str) -> Pence:
    """Read what a person typed into a form, where `£1,250` is as good as `1250`."""
    found = _TYPED.fullmatch(text.strip().replace("−", "-"))
    if not found:
        raise Refused("bad_amount", f"{quoted(text)} is not an amount of money.")
    return pounds(re.sub(r"[£€$\s]", "", found["sign"]) + ungrouped(found["number"]))


def ungrouped(number: str) -> str:
    """`1,250` and `1 250` as `1250`. Anything else, such as `20 20`, stays as it is and so is no number."""
    return re.sub(r"[,\s]", "", number) if _IN_THOUSANDS.fullmatch(number) else number


@lru_cache(maxsize=1024)  # a seven-seat answer has sixty amounts, most of them alike
def plain(amount: Pence) -> str:
    """`-1250.00`: for programs."""
    whole, pence = divmod(abs(amount), 100)
    return f"{'-' if amount < 0 else ''}{whole}.{pence:02}"


def spoken(amount: Pence, symbol: str = "") -> str:
    """`-£1,250.00`: for people."""
    whole, pence = divmod(abs(amount), 100)
    return f"{'-' if amount < 0 else ''}{symbol}{whole:,}.{pence:02}"
