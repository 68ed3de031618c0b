"""Where each round of a hand log belongs: its table, its paytable version, and its entry if it has one already."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple, TypeAlias

from casino import sql
from casino.codes import folded, plainly_spaced
from casino.models import Staff
from casino.refusals import Refused
from games.catalogue import engine_for
from games.deals import Deal
from games.engines.engine import Engine
from games.models import Paytable, PaytableVersion
from ledger.handlogs.cells import without_zeros
from ledger.handlogs.reader import HandLog, LoggedRound
from ledger.handlogs.scoring import unknown_paytable
from ledger.handlogs.tables import TableCodes
from ledger.handlogs.times import same_minute
from ledger.journal.batch import LockedBook
from ledger.journal.events import BetsReturned, RoundSettled, Version, read_line
from ledger.models import Book, Limit, OpenRound, Table
from ledger.tables.limits import Limits
from ledger.tables.set_up import open_books

Ended: TypeAlias = RoundSettled | BetsReturned

# Looked up one by one, so that the cost cannot come to depend on the size of the ledger.
_RECORDED = """
SELECT (SELECT line FROM ledger_entry WHERE id = found) FROM (
    SELECT (SELECT entry_id FROM ledger_round WHERE reference = wanted AND table_id = at) AS found
    FROM unnest(%s::text[], %s::bigint[]) AS rounds (wanted, at) OFFSET 0
) rounds WHERE found IS NOT NULL
"""
# The range lets the index of references answer this, whatever the collation.
_PADDED_WIDTHS = """
SELECT DISTINCT length(reference) FROM ledger_round
WHERE reference >= '0' AND reference < '1' AND reference ~ '^0[0-9]+$'
"""


class Approved(NamedTuple):
    """A paytable version."""

    id: int
    stamp: Version
    engine: Engine


@dataclass
class Destination:
    """A table, with its history book locked."""

    id: int
    code: str
    game: str
    book: LockedBook
    limits: list[Limit]  # oldest first
    had_rounds: bool
    open_round: str | None

    def limits_at(self, moment: datetime) -> Limits:
        return {limit.wager: (limit.minimum, limit.maximum) for limit in self.limits if limit.starts_at <= moment}


class Placed(NamedTuple):
    round: LoggedRound
    version: Approved
    to: Destination
    recorded: Ended | None


class Placer:
    """It makes every query that an import's rounds need, so that settling them needs none."""

    def __init__(self, log: HandLog, *, add_tables: bool, by: Staff | str, now: datetime) -> None:
        self.log, self.add_tables, self.by, self.now = log, add_tables, by, now
        self.codes = TableCodes(by)
        self._destinations: dict[str, Destination] = {}
        self._starts: defaultdict[str, list[datetime]] = defaultdict(list)
        self._versions: defaultdict[str, list[Approved]] = defaultdict(list)
        for version in PaytableVersion.objects.standing().order_by("in_force_from"):
            if version.number and version.in_force_from:
                stamp = Version(version.terms.name, version.number, version.digest)
                self._starts[stamp.name].append(version.in_force_from)
                self._versions[stamp.name].append(Approved(version.pk, stamp, engine_for(version.terms)))

    def place(self, rounds: list[LoggedRound]) -> list[Placed]:
        """A round that belongs nowhere is left out, as a fault of the log."""
        named, met = [], dict[str, Table | None]()
        for round in rounds:
            try:
                named.append((round, self._version_for(round), self._table_of(round, met)))
            except Refused as refusal:
                self.log.refuse(round, refusal)
        if met:
            self._lock(met)
        found = [(round, version, self._destinations[key]) for round, version, key in named]
        used = [(round.reference, to.id) for round, _, to in found if to.had_rounds]
        recorded = _recorded([(spelling, at) for reference, at in used for spelling in {*self._spellings(reference)}])
        return [Placed(round, version, to, self._earlier(round, to, recorded)) for round, version, to in found]

    def _earlier(self, round: LoggedRound, to: Destination, recorded: dict[tuple[str, str], Ended]) -> Ended | None:
        """`41` is the ledger's `0041` only if it has its time or its cards, as two systems may each have a 41."""
        if not recorded:
            return None
        for reference in self._spellings(round.reference):
            if (event := recorded.get((to.code, reference))) and (
                reference == round.reference
                or same_minute(event.played_at, round.played_at)
                or _cards(event.deal) == _cards(round.deal) != set()
            ):
                return event
        return None

    def _spellings(self, reference: str) -> list[str]:
        """The reference itself, and then with the other spaces or zeros that the ledger may have it with."""
        if not reference.isdecimal():
            return [reference, plainly_spaced(reference), reference.replace(" ", "\xa0")]
        number = without_zeros(reference)
        return [reference, number, *(number.zfill(width) for width in self._padded_widths)]

    @cached_property
    def _padded_widths(self) -> list[int]:
        return [width for (width,) in sql.execute(_PADDED_WIDTHS)]

    def _version_for(self, round: LoggedRound) -> Approved:
        if round.paytable not in self._versions:
            raise unknown_paytable(round.paytable, self._versions)
        return self._versions[round.paytable][bisect_right(self._starts[round.paytable], round.played_at) - 1]

    def _table_of(self, round: LoggedRound, met: dict[str, Table | None]) -> str:
        """Its key among the destinations. One that is not yet there goes in `met`, with its table if that is new."""
        known = self.codes.find(round.table)
        if (key := known or folded(round.table)) not in self._destinations and key not in met:
            met[key] = None if known else self._new_table(round)
        return key

    def _lock(self, met: Mapping[str, Table | None]) -> None:
        open_books([table for table in met.values() if table], by=self.by, now=self.now)
        keys = {table.code if table else key: key for key, table in met.items()}
        books = Book.objects.filter(table__code__in=keys).order_by()
        histories = books.filter(kind=Book.Kind.HISTORY).select_for_update(no_key=True, of=["self"])
        locked = list(histories.values_list("table", "table__code", "table__game", "pk", "name", "length", "head"))
        used = set(books.filter(length__gt=0).values_list("table", flat=True))
        in_play = dict(OpenRound.objects.values_list("table", "reference"))
        limits = defaultdict(list)
        for limit in Limit.objects.standing().filter(table__code__in=keys).order_by("starts_at", "id"):
            limits[limit.table_id].append(limit)
        for pk, code, game, book_id, name, length, head in locked:
            book = LockedBook(book_id, name, length, head)
            self._destinations[keys[code]] = Destination(
                pk, code, game, book, limits[pk], had_rounds=pk in used, open_round=in_play.get(pk)
            )

    def _new_table(self, round: LoggedRound) -> Table:
        self.codes.require_no_twin(round.table)
        if not self.add_tables:
            # The round's own faults come first: they stand whether or not the table is added.
            engine = self._version_for(round).engine
            engine.settle(self.log.deal_for(round, engine))
            raise self.codes.missing(round.table)
        paytable = self._paytables[round.paytable]
        dealt_by = Table.DealtBy.SERVER if paytable.engine.is_machine else Table.DealtBy.HAND
        self.codes.add(round.table)
        return Table(code=round.table, paytable=paytable, dealt_by=dealt_by)

    @cached_property
    def _paytables(self) -> dict[str, Paytable]:
        return Paytable.objects.in_bulk(field_name="name")


def _cards(deal: Deal) -> set[object]:
    """Who held what. One hand alone repeats too often to tell a round by, so it needs the house's cards too."""
    return {deal.house_cards, *((hand.seat, hand.cards) for hand in deal.hands)} if deal.house_cards else set()


def _recorded(wanted: list[tuple[str, int]]) -> dict[tuple[str, str], Ended]:
    if not wanted:
        return {}
    lines = sql.fetch_all(_RECORDED, [list(column) for column in zip(*wanted, strict=True)])
    events = (read_line(line).event for (line,) in lines)
    return {(event.table, event.round): event for event in events if isinstance(event, Ended)}
