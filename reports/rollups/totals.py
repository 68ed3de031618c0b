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
from ledger.models import Table
from reports.models import DayTotal
from reports.statistics.cards import Seen
from reports.statistics.hold import Hold
from reports.statistics.tally import Tally


class Totals(msgspec.Struct):
    wagers: dict[str, Tally] = {}
    seen: Seen = msgspec.field(default_factory=Seen)

    @classmethod
    def of(cls, row: DayTotal) -> "Totals":
        stored = {"wagers": row.wagers, "seen": row.seen}
        return msgspec.convert(stored, cls, str_keys=True, dec_hook=lambda _, text: Fraction(text))

    @classmethod
    def sum(cls, many: Iterable["Totals"]) -> "Totals":
        total = cls()
        for each in many:
            total.seen.add(each.seen)
            for wager, tally in each.wagers.items():
                total.wagers.setdefault(wager, Tally()).add(tally)
        return total

    def as_columns(self) -> dict[str, Any]:
        columns: dict[str, Any] = msgspec.to_builtins(self, str_keys=True, enc_hook=str)
        return columns


class TableHold(NamedTuple):
    table: Table
    version: PaytableVersion
    hold: Hold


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
        analyst, wagers = analyst_for(versions[version].terms), sums[table, version].wagers
        for wager in analyst.engine.wagers:
            if wager in wagers and wagers[wager].hands:
                yield TableHold(tables[table], versions[version], Hold(analyst, wager, wagers[wager]))
