"""The first page: the floor, or for a dealer or a cashier their own work."""

from collections import Counter
from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, Max, OuterRef, Sum

from casino.admin.pages import Page, page
from casino.approvals.procedures import waiting, waiting_for
from casino.days.calendar import ONE_DAY
from casino.models import Casino, Pulse, Staff
from casino.staff.roles import Duty
from ledger.admin.pits import pits
from ledger.admin.schedule import scheduled
from ledger.admin.tables import demo_terminals
from ledger.cage.holdings import count_is_due
from ledger.machines.models import READING_WIN
from ledger.models import (
    Book,
    Cage,
    Collection,
    Dispute,
    Handover,
    Pool,
    Reading,
    Round,
    Session,
    Slip,
    Table,
    Wager,
)
from ledger.players.talks import unanswered
from reports.admin.charts import night_curves
from reports.admin.floor_tables import FloorTables
from reports.models import Case, Flag, Run
from reports.night import curve_of
from reports.players.visits import biggest
from reports.rollups.pacing import is_far_behind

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
        failed = Run.objects.exclude(failure="").filter(started_at__gte=self.now - timedelta(days=2))
        has_run_since = Exists(Run.objects.filter(table=OuterRef("table"), pk__gt=OuterRef("pk")))
        return own | {
            **FloorTables(self, self.casino, self.today, own["terminals"]).context(),
            **self.night(),
            "is_being_set_up": self.staff.may(Duty.SET_UP)
            and not (Table.objects.exists() and Staff.objects.count() > 1),
            "metered": self.metered(),
            "biggest": biggest(self.today),
            "runs_tables": self.staff.may(Duty.RUN_TABLES),
            "scheduled": scheduled(self.staff, self.now),
            "pools": Pool.objects.filter(successor=None),
            "others_waiting": waiting().exclude(pk__in=mine).count(),
            "flags": flags.costliest_first().select_related("table").defer("grounds")[:10],
            "flag_count": flags.count(),
            "jobs": jobs,
            "is_far_behind": is_far_behind(self.now),
            "stopped": [job for job, at in jobs if at is None or at < self.now - STOPPED_AFTER],
            "failed_runs": failed.exclude(has_run_since).select_related("table")[:10],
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
        has_no_cage = not Cage.objects.exists()
        return {
            "is_cashier": True,
            "to_count": [(pit, name, in_pits[pit]) for pit, name in pits() if in_pits[pit]],
            "machines_to_count": Collection.objects.filter(entry=None).count(),
            "prizes": Slip.objects.filter(is_owed=True).select_related("table"),
            "goodwill": Dispute.objects.filter(is_owed=True),
            "has_no_cage": has_no_cage,
            "cage_is_due": has_no_cage or count_is_due(self.casino.shift_and_its_start(self.now)[1]),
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
