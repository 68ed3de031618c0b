"""The floor's list of tables. Every pit has its totals, and one page of tables has its rows."""

from collections.abc import Iterable, Mapping
from datetime import date
from itertools import groupby
from typing import Any, NamedTuple

from casino.admin.pages import Page
from casino.models import Casino
from casino.money import Pence
from ledger.admin.pits import NO_PIT
from ledger.admin.rounds import rounds_url
from ledger.models import KeptAs, Limit, Table
from ledger.tables.set_up import ANY_BET
from reports.models import DayTotal
from reports.night import Standing, estimates_by_table, recorded_wins, standing_of
from reports.rollups.totals import play_by_table

TABLES_TO_A_PAGE = 50
MOST_OVERDUE = 30


class _Place(NamedTuple):
    is_machine: bool
    pit_name: str
    pit: int
    table: int
    is_counted: bool


class _Group(NamedTuple):
    name: str
    pit: int | None  # None for machines
    total: Standing
    size: int
    page: int  # on which it begins
    rows: list[dict[str, Any]]  # those on this page


class FloorTables:
    def __init__(self, page: Page, casino: Casino, today: date, terminals: Mapping[str, str]) -> None:
        self.page, self.casino, self.today, self.terminals = page, casino, today, terminals
        self.estimates, self.wins = estimates_by_table(today), recorded_wins(today)

    def context(self) -> dict[str, Any]:
        places = sorted(self._places(), key=lambda place: (place.is_machine, not place.pit, place.pit_name))
        paged = self.page.paged(places, TABLES_TO_A_PAGE)
        rows, groups, before = self._rows(paged.object_list), [], 0
        for (are_machines, name, pit), grouped in groupby(places, lambda place: place[:3]):
            own = list(grouped)
            groups.append(
                _Group(
                    "Pitbook's machines" if are_machines else name or NO_PIT,
                    None if are_machines else pit,
                    Standing.total([self._standing(place) for place in own]),
                    len(own),
                    1 + before // TABLES_TO_A_PAGE,
                    [rows[place.table] for place in own if place.table in rows],
                )
            )
            before += len(own)
        paytables = filter(None, (row["table"].paytable for row in rows.values() if not row["is_counted"]))
        overdue = list(filter(self._is_overdue, self.estimates))
        return {
            "groups": groups,
            "paged": paged,
            "has_play": not all(place.is_counted for place in places),
            "house": Standing.total([group.total for group in groups if group.pit is not None]),
            "overdue": Table.objects.filter(pk__in=overdue)[:MOST_OVERDUE],
            "more_overdue": len(overdue[MOST_OVERDUE:]),
            "bases": {paytable.game_title: paytable.engine.edge_basis for paytable in paytables},
        }

    def _places(self) -> Iterable[_Place]:
        tables = Table.objects.exclude(kept_as=KeptAs.METERED).values_list(
            "pk", "cabinet", "pit__name", "pit", "kept_as"
        )
        for pk, cabinet, pit_name, pit, kept_as in tables:
            its = self.estimates.get(pk)
            is_counted = its[-1].session.is_kept_by_count if its else kept_as == KeptAs.COUNTED
            if cabinet:
                yield _Place(True, "", 0, pk, is_counted)
            else:
                yield _Place(False, pit_name or "", pit or 0, pk, is_counted)

    def _rows(self, places: Iterable[_Place]) -> dict[int, dict[str, Any]]:
        shown = {place.table: place for place in places}
        in_force = Limit.objects.filter(table__in=shown).in_force(self.page.now)
        limits = {(limit.table_id, limit.wager): limit for limit in in_force}
        play = play_by_table(DayTotal.objects.filter(day=self.today, table__in=shown))
        return {
            pk: {
                "table": table,
                "limit": _main_limits(table, limits),
                "is_counted": shown[pk].is_counted,
                "play": None if shown[pk].is_counted else play.get(pk),
                "standing": self._standing(shown[pk]),
                "estimate": self.estimates[pk][-1] if pk in self.estimates else None,
                "is_overdue": self._is_overdue(pk),
                "rounds_url": rounds_url(pk, self.today, self.today),
                "terminal": self.terminals.get(table.code),
            }
            for pk, table in Table.objects.select_related("paytable", "dealer").in_bulk(shown).items()
        }

    def _standing(self, place: _Place) -> Standing:
        return standing_of(
            self.estimates.get(place.table, ()), None if place.is_counted else self.wins.get(place.table)
        )

    def _is_overdue(self, table: int) -> bool:
        its = self.estimates.get(table)
        return bool(its and its[-1].is_overdue(self.page.now, self.casino.check_every))


def _main_limits(table: Table, limits: Mapping[tuple[int, str], Limit]) -> tuple[Pence, Pence] | None:
    """From the least to the most that any main bet may be."""
    wagers = [wager.name for wager in table.paytable.engine.menu if wager.is_main] if table.paytable else [ANY_BET]
    found = [limits[table.pk, wager] for wager in wagers if (table.pk, wager) in limits]
    return (min(limit.minimum for limit in found), max(limit.maximum for limit in found)) if found else None
