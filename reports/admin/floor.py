"""The first page: the floor, or for a dealer or a cashier their own work."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Exists, Max, OuterRef, Sum

from casino.admin.pages import Page, page
from casino.approvals.procedures import waiting, waiting_for
from casino.days.calendar import ONE_DAY
from casino.models import Casino, Pulse
from casino.money import Pence
from casino.staff.roles import Duty
from ledger.admin.pits import NO_PIT, pits
from ledger.admin.rounds import rounds_url
from ledger.admin.schedule import scheduled
from ledger.admin.tables import demo_terminals
from ledger.cage.holdings import count_is_due
from ledger.machines.models import READING_WIN
from ledger.models import (
    Book,
    Collection,
    Dispute,
    Handover,
    KeptAs,
    Limit,
    Pool,
    Reading,
    Round,
    Session,
    Slip,
    Table,
    Wager,
)
from ledger.players.talks import unanswered
from ledger.tables.set_up import ANY_BET
from reports.admin.charts import night_curves
from reports.models import Case, DayTotal, Flag, Run
from reports.night import Standing, curve_of, estimates_by_table, standing_of
from reports.players.visits import biggest
from reports.rollups.totals import play_by_table

STOPPED_AFTER = timedelta(seconds=60)


class _Group(NamedTuple):
    name: str
    pit: int | None  # None for machines
    rows: list[dict[str, Any]]

    @property
    def total(self) -> Standing:
        return Standing.total([row["standing"] for row in self.rows])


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
        own: dict[str, Any] = {"mine": mine[:20], "terminals": demo_terminals(self.staff)}
        if self.staff.may(Duty.KEEP_CAGE):
            own |= self.cashiers_work()
        if self.staff.may(Duty.COMPLY):
            own["open_cases"] = Case.objects.exclude(state=Case.State.CLOSED).select_related("player")[:8]
        if self.staff.may(Duty.RUN_TABLES):
            own["alerts"] = unanswered().filter(at__gte=self.now - ONE_DAY)[:5]
        if not self.sees_floor:
            return own | {"dealing": self.dealing()}
        flags = Flag.objects.unclosed()
        pulses = dict(Pulse.objects.values_list("job", "at"))
        jobs = [(job.label, pulses.get(job)) for job in Pulse.Job]
        last_runs = (
            Run.objects.order_by("table_id", "-id")
            .distinct("table_id")
            .filter(started_at__gte=self.now - timedelta(days=2))
        )
        return own | {
            **self.tables(own["terminals"]),
            **self.night(),
            "metered": self.metered(),
            "biggest": biggest(self.today),
            "runs_tables": self.staff.may(Duty.RUN_TABLES),
            "scheduled": scheduled(self.staff, self.now),
            "pools": Pool.objects.filter(successor=None),
            "others_waiting": waiting().exclude(pk__in=mine).count(),
            "flags": flags.costliest_first().select_related("table").defer("grounds")[:10],
            "flag_count": flags.count(),
            "jobs": jobs,
            "stopped": [job for job, at in jobs if at is None or at < self.now - STOPPED_AFTER],
            "failed_runs": [run for run in last_runs.select_related("table") if run.failure],
        }

    def tables(self, terminals: Mapping[str, str]) -> dict[str, Any]:
        limits = {(limit.table_id, limit.wager): limit for limit in Limit.objects.in_force(self.now)}
        play, estimates = play_by_table(DayTotal.objects.filter(day=self.today)), estimates_by_table(self.today)
        on_the_floor = Table.objects.exclude(kept_as=KeptAs.METERED).select_related("paytable", "dealer", "pit")
        grouped: defaultdict[tuple[bool, str, int], list[dict[str, Any]]] = defaultdict(list)
        for table in on_the_floor:
            its, own = estimates.get(table.pk, []), play.get(table.pk)
            is_counted = its[-1].session.is_kept_by_count if its else table.kept_as == KeptAs.COUNTED
            place = (True, "", 0) if table.is_machine else (False, str(table.pit or ""), table.pit_id or 0)
            grouped[place].append(
                {
                    "table": table,
                    "limit": _main_limits(table, limits),
                    "is_counted": is_counted,
                    "play": None if is_counted else own,
                    "standing": standing_of(its, own.win if own and not is_counted else None),
                    "estimate": its[-1] if its else None,
                    "is_overdue": bool(its) and its[-1].is_overdue(self.now, self.casino.check_every),
                    "rounds_url": rounds_url(table.pk, self.today, self.today),
                    "terminal": terminals.get(table.code),
                }
            )
        groups = [
            _Group("Pitbook's machines" if are_machines else name or NO_PIT, None if are_machines else pit, rows)
            for (are_machines, name, pit), rows in sorted(grouped.items(), key=lambda item: item[0])
        ]
        rows = [row for group in groups for row in group.rows]
        paytables = filter(None, (row["table"].paytable for row in rows if not row["is_counted"]))
        return {
            "groups": groups,
            "house": Standing.total([group.total for group in groups if group.pit is not None]),
            "overdue": [row for row in rows if row["is_overdue"]],
            "bases": {paytable.game_title: paytable.engine.edge_basis for paytable in paytables},
        }

    def night(self) -> dict[str, Any]:
        calendar, last_week = self.casino.calendar, self.today - timedelta(weeks=1)
        tonight, earlier = (curve_of(day, calendar, self.now) for day in (self.today, last_week))
        so_far = self.now - calendar.start_of(self.today)
        return {
            "curves": night_curves(tonight, earlier, calendar.day_starts) if tonight or earlier else None,
            "last_week": last_week,
            "by_now": next((point for point in reversed(earlier) if point.since_start <= so_far), None),
            "handovers": Handover.objects.filter(at__gte=self.now - ONE_DAY).select_related("by", "pit")[:4],
        }

    def metered(self) -> dict[str, Any]:
        readings = Reading.objects.standing().filter(gaming_day__range=(self.today - ONE_DAY, self.today))
        latest = readings.filter(gaming_day=readings.aggregate(day=Max("gaming_day"))["day"] or self.today)
        win = Sum(READING_WIN)
        figures = latest.aggregate(day=Max("gaming_day"), read=Count("table", distinct=True), win=win)
        return {"machines": Table.objects.metered().count(), **figures}

    def cashiers_work(self) -> dict[str, Any]:
        boxes = Session.objects.filter(counted_at=None).exclude(closed_at=None)
        in_pits = Counter(pit or 0 for pit in boxes.values_list("table__pit", flat=True))
        return {
            "is_cashier": True,
            "to_count": [(pit, name, in_pits[pit]) for pit, name in pits() if in_pits[pit]],
            "machines_to_count": Collection.objects.filter(entry=None).count(),
            "prizes": Slip.objects.filter(is_owed=True).select_related("table"),
            "goodwill": Dispute.objects.filter(is_owed=True),
            "cage_is_due": count_is_due(self.casino.shift_and_its_start(self.now)[1]),
        }

    def dealing(self) -> list[tuple[Table, Any]]:
        """The dealer's tables, each with its last few rounds."""
        books = Book.objects.filter(kind=Book.Kind.TABLE, table__dealer=self.staff).select_related("table")
        rounds = Round.objects.annotate(has_bets=Exists(Wager.objects.filter(entry=OuterRef("pk"))))
        return [
            (book.table, rounds.filter(entry__pk__range=book.entry_ids()).order_by("-entry_id")[:5])
            for book in books
            if book.table
        ]


def _main_limits(table: Table, limits: Mapping[tuple[int, str], Limit]) -> tuple[Pence, Pence] | None:
    """From the least to the most that any main bet may be."""
    wagers = [wager.name for wager in table.paytable.engine.menu if wager.is_main] if table.paytable else [ANY_BET]
    found = [limits[table.pk, wager] for wager in wagers if (table.pk, wager) in limits]
    return (min(limit.minimum for limit in found), max(limit.maximum for limit in found)) if found else None
