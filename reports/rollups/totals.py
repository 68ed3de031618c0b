"""Reading the roll-ups back, summed over any period."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import msgspec
from django.db.models import QuerySet

from casino.days.calendar import Period
from games.catalogue import analyst_for
from games.models import PaytableVersion
from games.odds.analyst import Analyst
from ledger.models import Table
from reports.models import DayTotal
from reports.statistics.cards import Seen
from reports.statistics.hold import ALL_BETS, Hold
from reports.statistics.tally import Tally
from reports.statistics.together import Together


class Totals(msgspec.Struct):
    wagers: dict[str, Tally] = {}
    seen: Seen = msgspec.field(default_factory=Seen)
    all_bets: Together = msgspec.field(default_factory=Together)

    @classmethod
    def of(cls, row: DayTotal) -> "Totals":
        stored = {"wagers": row.wagers, "seen": row.seen, "all_bets": row.all_bets}
        return msgspec.convert(stored, cls, str_keys=True, dec_hook=lambda _, text: Fraction(text))

    @classmethod
    def sum(cls, many: Iterable["Totals"]) -> "Totals":
        total = cls()
        for each in many:
            total.seen.add(each.seen)
            total.all_bets.add(each.all_bets)
            for wager, tally in each.wagers.items():
                total.wagers.setdefault(wager, Tally()).add(tally)
        return total

    def hold_of(self, analyst: Analyst[Any], wager: str) -> Hold | None:
        """Nothing, if it was not played."""
        if wager == ALL_BETS and analyst.has_one_result:
            parts = ("hands", "staked", "win", "payout_errors", "theoretical")
            sums: dict[str, Any] = {part: sum(getattr(each, part) for each in self.wagers.values()) for part in parts}
            tally = Tally(**sums, together=self.all_bets)
        else:
            tally = self.wagers.get(wager, Tally())
        return Hold(analyst, wager, tally) if tally.hands else None

    def as_columns(self) -> dict[str, Any]:
        columns: dict[str, Any] = msgspec.to_builtins(self, str_keys=True, enc_hook=str)
        return columns


class TableHold(NamedTuple):
    table: Table
    version: PaytableVersion
    hold: Hold
    all_bets: Hold | None  # of the same table and version, where they all hang on one result


def day_totals(period: Period) -> QuerySet[DayTotal]:
    return DayTotal.objects.filter(day=None) if period == Period() else DayTotal.objects.filter(day__range=period.days)


def holds(rows: QuerySet[DayTotal]) -> Iterator[TableHold]:
    """For each table, version and wager that was played."""
    sums: defaultdict[tuple[int, int], Totals] = defaultdict(Totals)
    for row in rows.iterator():
        key = row.table_id, row.version_id
        sums[key] = Totals.sum([sums[key], Totals.of(row)])
    tables = Table.objects.in_bulk({table for table, _ in sums})
    versions = PaytableVersion.objects.in_bulk({version for _, version in sums})
    for table, version in sorted(sums, key=lambda key: (tables[key[0]].code, key[1])):
        analyst, totals = analyst_for(versions[version].terms), sums[table, version]
        all_bets = totals.hold_of(analyst, ALL_BETS)
        for wager in analyst.engine.wagers:
            if hold := totals.hold_of(analyst, wager):
                yield TableHold(tables[table], versions[version], hold, all_bets)
