"""Where each round of a hand log belongs: its table, its paytable version, and its entry if it has one already."""

from bisect import bisect_right
from collections import defaultdict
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
from ledger.tables.set_up import create_table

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
        found = []
        for round in rounds:
            try:
                found.append((round, self._version_for(round), self._destination_of(round)))
            except Refused as refusal:
                self.log.refuse(round, refusal)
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

    def _destination_of(self, round: LoggedRound) -> Destination:
        known = self.codes.find(round.table)
        if (code := known or folded(round.table)) not in self._destinations:
            table = Table.objects.get(code=known) if known else self._new_table(round)
            book = table.books.select_for_update(no_key=True).get(kind=Book.Kind.HISTORY)
            self._destinations[code] = Destination(
                table.pk,
                table.code,
                table.game,
                LockedBook(book.pk, book.name, book.length, book.head),
                list(table.limits.standing().order_by("starts_at", "id")),
                had_rounds=table.books.filter(length__gt=0).exists(),
                open_round=OpenRound.objects.filter(table=table).values_list("reference", flat=True).first(),
            )
        return self._destinations[code]

    def _new_table(self, round: LoggedRound) -> Table:
        self.codes.require_no_twin(round.table)
        if not self.add_tables:
            # The round's own faults come first: they stand whether or not the table is added.
            engine = self._version_for(round).engine
            engine.settle(self.log.deal_for(round, engine))
            raise self.codes.missing(round.table)
        paytable = Paytable.objects.get(name=round.paytable)
        dealt_by = Table.DealtBy.SERVER if paytable.engine.is_machine else Table.DealtBy.HAND
        self.codes.added.append(round.table)
        return create_table(round.table, paytable, dealt_by, None, by=self.by, now=self.now)


def _cards(deal: Deal) -> set[object]:
    """Who held what. One hand alone repeats too often to tell a round by, so it needs the house's cards too."""
    return {deal.house_cards, *((hand.seat, hand.cards) for hand in deal.hands)} if deal.house_cards else set()


def _recorded(wanted: list[tuple[str, int]]) -> dict[tuple[str, str], Ended]:
    if not wanted:
        return {}
    lines = sql.execute(_RECORDED, [list(column) for column in zip(*wanted, strict=True)])
    events = (read_line(line).event for (line,) in lines)
    return {(event.table, event.round): event for event in events if isinstance(event, Ended)}
