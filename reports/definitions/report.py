"""What a report is."""

from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias, cast

import msgspec
from django.db.models import QuerySet

from casino import sql
from casino.codes import find_code
from casino.days.calendar import Period
from casino.refusals import Refused, quoted
from casino.staff.roles import Duty
from casino.wording import in_words
from games.catalogue import GAMES
from ledger.models import Pool, Table
from ledger.tables.models import TableQuerySet, title_of_game
from ledger.tables.set_up import game_named
from reports.definitions.presets import preset_period

Row: TypeAlias = Sequence[Any]

GROUPINGS = ("day", "shift", "month", "year")
SAMPLES = ("rounds", "slips", "counts", "payouts")
LARGEST_SAMPLE, LONGEST_SEED = 500, 100
NOT_FINAL = "Not final"  # the name of the note that says why


class Kind(Enum):
    TEXT = auto()  # never altered, as it may be a user's
    CODE = auto()  # one of Pitbook's own names: itself for programs, and in words for people
    COUNT = auto()
    NUMBER = auto()
    TENTHS = auto()  # a mean, or a time, for which more places would be false precision
    MONEY = auto()  # pence
    FRACTION = auto()
    PROBABILITY = auto()
    DAY = auto()
    TIME = auto()


class Column(NamedTuple):
    name: str
    kind: Kind = Kind.TEXT
    summed: bool = False  # only money is
    wording: Callable[[str], str] = in_words  # how a code is put for people
    is_footnote: bool = False  # it repeats a phrase or two of Pitbook's own, which a PDF gives at the foot of the page
    is_list: bool = False  # of Pitbook's own phrases with "; " between, which people are shown one to a line

    @property
    def heading(self) -> str:
        return in_words(self.name)

    @property
    def is_number(self) -> bool:
        return self.kind not in (Kind.TEXT, Kind.CODE, Kind.DAY, Kind.TIME)


EDGE_BASIS = Column("edge_basis", is_footnote=True)


def text(*names: str) -> list[Column]:
    return [Column(name) for name in names]


def codes(*names: str, labels: Mapping[str, object] | None = None) -> list[Column]:
    """A code that has no label is spelt out from its name."""
    return [
        Column(name, Kind.CODE, wording=lambda code: str((labels or {}).get(code) or in_words(code))) for name in names
    ]


def money(*names: str, summed: bool = True) -> list[Column]:
    return [Column(name, Kind.MONEY, summed) for name in names]


def of_kind(kind: Kind, *names: str) -> list[Column]:
    return [Column(name, kind) for name in names]


class Filters(msgspec.Struct, frozen=True, omit_defaults=True):
    first: date = date.min
    last: date = date.max
    table: str = ""
    game: str = ""
    by: str = "day"  # for a report that groups its rows
    of: str = "rounds"  # these three are for a sample
    size: int = 25
    seed: str = "1"

    @classmethod
    def checked(
        cls,
        first: date | None,
        last: date | None,
        table: str | None,
        game: str | None,
        by: str | None,
        preset: str | None = None,
    ) -> "Filters":
        if preset and (first or last):
            raise Refused("bad_period", "Give a preset period or days of your own, and not both.", field="period")
        period, code = preset_period(preset) if preset else Period.of(first, last), ""
        if table:
            found = find_code(table, Table.objects.values_list("code", flat=True))
            if found is None:
                raise Refused("unknown_table", f"There is no table {quoted(table)}.", field="table")
            code = found
        if (game := game_named(game or "")) and game not in (known := games_played()):
            raise Refused(
                "unknown_game", f"There is no game {quoted(game)}. There are {', '.join(known)}.", field="game"
            )
        return cls(period.first, period.last, code, game, by or "day")

    @property
    def period(self) -> Period:
        return Period(self.first, self.last)

    @property
    def is_narrowed(self) -> bool:
        return bool(self.table or self.game)

    @property
    def tables(self) -> TableQuerySet:
        return cast(TableQuerySet, self.narrow(Table.objects.all(), table=""))

    @property
    def pools(self) -> QuerySet[Pool]:
        """Those that the tables play for, with any that retired into them."""
        if not self.is_narrowed:
            return Pool.objects.all()
        found = latest = set(self.tables.exclude(pool=None).values_list("pool", flat=True))
        while latest := set(Pool.objects.filter(successor__in=latest).values_list("pk", flat=True)):
            found = found | latest
        return Pool.objects.filter(pk__in=found)

    def within(self, period: Period) -> "Filters":
        return msgspec.structs.replace(self, first=period.first, last=period.last)

    def drawing(self, of: str | None, size: int | None, seed: str | None) -> "Filters":
        if size is not None and not 1 <= size <= LARGEST_SAMPLE:
            raise Refused("bad_size", f"A sample's size is from 1 to {LARGEST_SAMPLE}.", field="size")
        if len(seed := " ".join((seed or "").split())) > LONGEST_SEED or not seed.isprintable():
            raise Refused("bad_seed", f"A seed is up to {LONGEST_SEED} letters or digits.", field="seed")
        return msgspec.structs.replace(self, of=of or self.of, size=size or self.size, seed=seed or self.seed)

    def heeding(self, extras: Collection[str]) -> "Filters":
        """The period, the table and the game, and only these of the others."""
        return Filters(self.first, self.last, self.table, self.game, **{name: getattr(self, name) for name in extras})

    def narrow(self, rows: QuerySet[Any], table: str = "table__", game: str | None = None) -> QuerySet[Any]:
        """`table` is the path from these rows to their table, and `game` to their game if they have their own."""
        if self.table:
            rows = rows.filter(**{f"{table}code": self.table})
        if self.game:
            rows = rows.filter(**{game or f"{table}game": self.game})
        return rows

    def __str__(self) -> str:
        parts = [self.table and f"Table {self.table}", self.game and title_of_game(self.game)]
        return (", ".join(filter(None, parts)) or "All tables") + ("" if self.by == "day" else f", by {self.by}")


def games_played() -> list[str]:
    """Pitbook's own, and any others that a table is named for."""
    return [*GAMES, *Table.objects.exclude(game__in=GAMES).order_by("game").values_list("game", flat=True).distinct()]


class Carry(NamedTuple):
    """Three columns by name: while `within` stays the same, a row's `closing` is the next row's `opening`."""

    within: str
    opening: str
    closing: str


@dataclass(frozen=True)
class Report:
    name: str
    title: str
    about: str
    columns: Sequence[Column]
    rows: Callable[[Filters], Iterable[Row]]
    size: Callable[[Filters], int] | None = None  # about how many rows, for a report that can be long
    details: Collection[str] = ()  # the columns that a page puts under each row, to leave room for the rest
    carry: Carry | None = None
    extras: Collection[str] = ()  # the filters that it heeds, besides the period, the table and the game
    notes: Callable[[Filters], dict[str, str]] | None = None  # more for its heading, such as why it is not final
    is_for_excel: bool = True  # or else its CSV is for a program that takes no byte-order mark
    is_filed: bool = True  # when a day is closed. One that means little for a single day is not.
    duty: Duty = Duty.AUDIT

    @property
    def is_secret(self) -> bool:
        """It is never filed, queued or recorded, as other people read those lists."""
        return self.duty != Duty.AUDIT

    @contextmanager
    def reading(self, filters: Filters) -> Iterator[Iterator[Row]]:
        """The rows at one instant. However the reader stops, their cursor is closed before the snapshot ends."""
        with sql.snapshot(), closing(self._lazily(filters)) as rows:
            yield rows

    def _lazily(self, filters: Filters) -> Generator[Row, None, None]:
        yield from self.rows(filters)
