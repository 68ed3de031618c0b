"""Reading the roll-ups back, summed over any period."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from casino.days.calendar import Period
from casino.money import Pence
from games.catalogue import analyst_for, engine_for
from games.models import PaytableVersion
from ledger.models import Table
from reports.models import DayTotal
from reports.statistics.hold import ALL_BETS, Hold
from reports.statistics.tally import Tally
from reports.statistics.totals import Totals


class TableHold(NamedTuple):
    table: Table
    version: PaytableVersion
    hold: Hold
    all_bets: Hold | None  # of the same table and version, where they all hang on one result


class Play(NamedTuple):
    """A playoff counts in the win alone."""

    staked: Pence
    win: Pence
    hold: float
    edge: float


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


def play_by_table(rows: QuerySet[DayTotal]) -> dict[int, Play]:
    wins: defaultdict[int, int] = defaultdict(int)
    tallies: defaultdict[int, Tally] = defaultdict(Tally)
    for row in rows.select_related("version"):
        offered = engine_for(row.version.terms).offered
        for wager, tally in Totals.of(row).wagers.items():
            wins[row.table_id] += tally.win
            if offered[wager].counts_in_hold:
                tallies[row.table_id].add(tally)
    return {
        table: Play(t.staked, wins[table], t.win / t.staked, float(t.theoretical / t.staked))
        for table, t in tallies.items()
        if t.staked
    }
