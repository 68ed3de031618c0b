"""The hand log's columns, and finding them in a sheet."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import islice
from operator import itemgetter
from typing import TypeAlias

from ledger.handlogs.bounds import HEADER_WITHIN

Cell: TypeAlias = str | float | date  # only a workbook has cells that are not text
Row: TypeAlias = tuple[int, Sequence[Cell]]  # with its line number

REQUIRED = ("round", "played_at", "table", "paytable")
COLUMNS = (
    *REQUIRED,
    *("seat", "stake", "side_stake", "cards", "house_cards", "decisions", "playoff", "meter", "result"),
    *("player", "dealer", "bet_on", "outcome", "shoe"),
)
OF_SOME_GAMES = ("outcome", "shoe")  # to any other game, a column of such a name is the user's own
MONEY_COLUMNS = ("stake", "side_stake", "meter", "result")
money_cells = itemgetter(*map(COLUMNS.index, MONEY_COLUMNS))

_BY_LETTERS = {column.replace("_", ""): column for column in COLUMNS}
_UNIT = re.compile(r"[(\[]\s*(?:[£€$]|[a-z]{3})\s*[)\]]")


def column_named(heading: Cell) -> str | None:
    """`Side Stake (£)` is `side_stake`."""
    return _BY_LETTERS.get(re.sub(r"[\s_\-£€$\ufeff\u200b]", "", _UNIT.sub("", str(heading).lower())))


def units_in(heading: Cell) -> list[str]:
    """`Stake (eur)` has `EUR`."""
    text = str(heading).lower()
    return [unit[1:-1].strip().upper() for unit in _UNIT.findall(text)] + re.findall("[£€$]", text)


def likeliest_header(rows: Iterable[Row]) -> tuple[int, Row]:
    """The first of the rows near the top that name the most columns, and how many it names."""
    scored = [(len({*map(column_named, row[1])} - {None}), row) for row in islice(rows, HEADER_WITHIN)]
    return max(scored, key=lambda pair: pair[0], default=(0, (0, ())))
