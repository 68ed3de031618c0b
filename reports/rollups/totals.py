"""Reading the roll-ups back, summed over any period."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from casino.days.calendar import Period
from casino.money import Pence
from games.catalogue import analyst_for, engine_for
from games.models import PaytableVersion
from ledger.models import Table
from reports.models import DayTotal
from reports.statistics.hold import ALL_BETS, Hold
from reports.statistics.tally import Tally
from reports.statistics.totals import Totals

TABLES_AT_A_TIME = 100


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


def tables_in(rows: QuerySet[DayTotal]) -> list[int]:
    """In the order of their holds."""
    played = Table.objects.filter(Exists(rows.filter(table=OuterRef("pk"))))
    return [pk for _, pk in sorted(played.values_list("code", "pk"))]


def holds(rows: QuerySet[DayTotal], tables: Sequence[int] | None = None) -> Iterator[TableHold]:
    """For each table, version and wager that was played. A reader that stops early has paid only for a few tables."""
    tables, versions = tables_in(rows) if tables is None else tables, PaytableVersion.objects.in_bulk()
    for start in range(0, len(tables), TABLES_AT_A_TIME):
        found = Table.objects.in_bulk(ids := tables[start : start + TABLES_AT_A_TIME])
        some = [found[pk] for pk in ids]
        sums = {table.pk: defaultdict[int, Totals](Totals) for table in some}
        for row in rows.filter(table__in=some).iterator():
            sums[row.table_id][row.version_id] = Totals.sum([sums[row.table_id][row.version_id], Totals.of(row)])
        for table in some:
            for version, totals in sorted(sums[table.pk].items()):
                analyst = analyst_for(versions[version].terms)
                all_bets = totals.hold_of(analyst, ALL_BETS)
                for wager in analyst.engine.wagers:
                    if hold := totals.hold_of(analyst, wager):
                        yield TableHold(table, versions[version], hold, all_bets)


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
