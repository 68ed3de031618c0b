"""The first page: the floor, or for a dealer or a cashier their own work."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Sum

from casino.admin.pages import Page, page
from casino.approvals.procedures import waiting, waiting_for
from casino.models import Casino, Pulse
from casino.money import Pence
from casino.staff.roles import Duty
from games.catalogue import engine_for
from ledger.admin.rounds import rounds_url
from ledger.admin.schedule import scheduled
from ledger.admin.tables import demo_terminals
from ledger.models import Book, Limit, Pool, Round, Session, Table, Wager
from reports.models import DayTotal, Flag, Run
from reports.statistics.tally import Tally
from reports.statistics.totals import Totals

STOPPED_AFTER = timedelta(seconds=60)


@page("", "index")
class Floor(Page):
    duty = None
    template = "reports/floor.html"

    def load(self) -> None:
        self.casino = Casino.get()
        self.today = self.casino.calendar.day_of(self.now)
        self.sees_floor = self.staff.may(Duty.SEE_FLOOR)
        self.title = f"{self.casino}, gaming day {self.today:%-d %b %Y}"

    def context(self) -> dict[str, Any]:
        mine = waiting_for(self.staff)
        own = {"mine": mine[:20], "terminals": demo_terminals(self.staff)}
        if self.staff.may(Duty.KEEP_CAGE):
            own["to_count"] = Session.objects.filter(counted_at=None).exclude(closed_at=None).select_related("table")
        if not self.sees_floor:
            return own | {"dealing": self.dealing()}
        flags = Flag.objects.exclude(state=Flag.State.CLOSED)
        pulses = dict(Pulse.objects.values_list("job", "at"))
        jobs = [(job.label, pulses.get(job)) for job in Pulse.Job]
        last_runs = (
            Run.objects.order_by("table_id", "-id")
            .distinct("table_id")
            .filter(started_at__gte=self.now - timedelta(days=2))
        )
        return own | {
            "rows": (rows := self.rows(own["terminals"])),
            "bases": {row["table"].paytable.game_title: row["table"].paytable.engine.edge_basis for row in rows},
            "scheduled": scheduled(self.staff, self.now),
            "pools": Pool.objects.filter(successor=None),
            "others_waiting": waiting().exclude(pk__in=mine).count(),
            "flags": flags.select_related("table")[:6],
            "flag_count": flags.count(),
            "jobs": jobs,
            "stopped": [job for job, at in jobs if at is None or at < self.now - STOPPED_AFTER],
            "failed_runs": [run for run in last_runs.select_related("table") if run.failure],
        }

    def rows(self, terminals: Any) -> list[dict[str, Any]]:
        limits = {(limit.table_id, limit.wager): limit for limit in Limit.objects.in_force(self.now)}
        counted = Session.objects.filter(gaming_day=self.today).exclude(counted_at=None).order_by()
        drops = dict(counted.values_list("table").annotate(Sum("drop")))
        play = todays_play(self.today)
        return [
            {
                "table": table,
                "limit": _main_limits(table, limits),
                "drop": drops.get(table.pk),
                **play.get(table.pk, {}),
                "rounds_url": rounds_url(table.pk, self.today, self.today),
                "terminal": terminals.get(table.code),
            }
            for table in Table.objects.select_related("paytable", "dealer")
        ]

    def dealing(self) -> list[tuple[Table, Any]]:
        """The dealer's tables, each with its last few rounds."""
        books = Book.objects.filter(kind=Book.Kind.TABLE, table__dealer=self.staff).select_related("table")
        rounds = Round.objects.annotate(has_bets=Exists(Wager.objects.filter(entry=OuterRef("pk"))))
        return [
            (book.table, rounds.filter(entry__pk__range=book.entry_ids()).order_by("-entry_id")[:5])
            for book in books
            if book.table
        ]


def todays_play(today: date) -> dict[int, dict[str, Any]]:
    """For each table: its win, and its hold beside its edge. A playoff counts in the win alone."""
    wins: defaultdict[int, int] = defaultdict(int)
    tallies: defaultdict[int, Tally] = defaultdict(Tally)
    for row in DayTotal.objects.filter(day=today).select_related("version"):
        offered = engine_for(row.version.terms).offered
        for wager, tally in Totals.of(row).wagers.items():
            wins[row.table_id] += tally.win
            if offered[wager].counts_in_hold:
                tallies[row.table_id].add(tally)
    return {
        table: {"win": wins[table], "staked": t.staked, "hold": t.win / t.staked, "edge": t.theoretical / t.staked}
        for table, t in tallies.items()
        if t.staked
    }


def _main_limits(table: Table, limits: Mapping[tuple[int, str], Limit]) -> tuple[Pence, Pence] | None:
    """From the least to the most that any main bet may be."""
    keys = ((table.pk, wager.name) for wager in table.paytable.engine.menu if wager.is_main)
    found = [limits[key] for key in keys if key in limits]
    return (min(limit.minimum for limit in found), max(limit.maximum for limit in found)) if found else None
