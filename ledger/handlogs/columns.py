"""The columns of each kind of file, and finding them in a sheet."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import TypeAlias

from ledger.handlogs.bounds import HEADER_WITHIN
from ledger.journal.events import Meters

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

_UNIT = re.compile(r"[(\[]\s*(?:[£€$]|[a-z]{3})\s*[)\]]")


@dataclass(frozen=True)
class Layout:
    kind: str
    title: str
    columns: tuple[str, ...]
    required: tuple[str, ...]
    money: tuple[str, ...]
    telling: tuple[str, ...] = ()  # a sheet needs one of these too, as a summary may have the required ones
    optional_twice: tuple[str, ...] = ()
    may_be_empty: tuple[str, ...] = ()
    dates: tuple[str, ...] = ()  # in a list of people
    also_headed: tuple[tuple[str, str], ...] = ()

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        return {column.replace("_", ""): column for column in self.columns} | dict(self.also_headed)

    def column_named(self, heading: Cell) -> str | None:
        """`Side Stake (£)` is `side_stake`."""
        return self._by_letters.get(re.sub(r"[\s_\-£€$\ufeff\u200b]", "", _UNIT.sub("", str(heading).lower())))

    def likeliest_header(self, rows: Iterable[Row]) -> tuple[int, Row]:
        """The first of the rows near the top that name the most columns, and how many it names."""
        scored = [(len({*map(self.column_named, row[1])} - {None}), row) for row in islice(rows, HEADER_WITHIN)]
        return max(scored, key=lambda pair: pair[0], default=(0, (0, ())))

    def is_headed_by(self, headings: Sequence[Cell]) -> bool:
        columns = {*map(self.column_named, headings)}
        return columns >= {*self.required} and bool(columns & {*(self.telling or self.required)})


HANDS = Layout(
    "hands", "a hand log", COLUMNS, REQUIRED, MONEY_COLUMNS, ("cards", "house_cards", "outcome"), OF_SOME_GAMES
)
_COUNT = ("gaming_day", "table", "game", "drop", "win")
COUNTS = Layout("counts", "a file of counts", _COUNT, _COUNT, ("drop", "win"))
_READING = ("read_at", "machine", *Meters.__struct_fields__)
METERS = Layout(
    *("meters", "a file of meters", (*_READING, "restart"), _READING, Meters.__struct_fields__),
    may_be_empty=("hand_pays", "tickets_in", "tickets_out", "restart"),
)
_PERSON = ("player", "name", "born")
_AS_ON_THE_FORM = (("number", "player"), ("fullname", "name"), ("dateofbirth", "born"), ("dob", "born"))
EXCLUSIONS = Layout(
    *("exclusions", "a list of exclusions", (*_PERSON, "from", "until", "kind"), ("from",), (), ("player", "name")),
    may_be_empty=(*_PERSON, "until", "kind"),
    dates=("born", "from", "until"),
    also_headed=_AS_ON_THE_FORM,
)
PLAYERS = Layout(
    *("players", "a list of players", (*_PERSON, "verified"), _PERSON, ()),
    may_be_empty=("born", "verified"),
    dates=("born", "verified"),
    also_headed=_AS_ON_THE_FORM,
)
LAYOUTS = {layout.kind: layout for layout in (HANDS, COUNTS, METERS, PLAYERS, EXCLUSIONS)}


def units_in(heading: Cell) -> list[str]:
    """`Stake (eur)` has `EUR`."""
    text = str(heading).lower()
    return [unit[1:-1].strip().upper() for unit in _UNIT.findall(text)] + re.findall("[£€$]", text)
