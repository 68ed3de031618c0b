"""Closing the gaming day."""

import time
from datetime import date, datetime

from django.db import OperationalError, connection, transaction
from django.db.models import Min

from casino import sql
from casino.days.calendar import ONE_DAY
from casino.models import Casino, ClosedDay, Staff
from casino.refusals import Conflict
from casino.staff import trail
from casino.staff.roles import Duty
from ledger.cage.holdings import is_uncounted_since
from ledger.models import Collection, Round, Session
from reports.definitions.catalogue import REPORTS
from reports.definitions.report import Filters
from reports.evidence.checkpoints import checkpoint_now
from reports.exports.jobs import queue_for_filing

FILED_AS = {
    name: "csv" if name == "wagers" else "pdf"
    for name, report in REPORTS.items()
    if report.is_filed and not report.is_secret
}
_TRIES = 10


def next_day_to_close(now: datetime) -> date | None:
    """The first open day with a session or a round, or else today. Closing it closes any quiet days before it."""
    today, last = Casino.get().calendar.day_of(now), ClosedDay.objects.first()
    first_open = last.day + ONE_DAY if last else date.min
    busy = Session.objects.filter(gaming_day__gte=first_open).aggregate(day=Min("gaming_day"))["day"]
    played = Round.objects.filter(played_on__gte=first_open, source=Round.Source.LIVE).aggregate(day=Min("played_on"))
    return None if first_open > today else min(busy or today, played["day"] or today, today)


def in_the_way(day: date) -> list[Session]:
    """The sessions that are still to be closed, or counted."""
    return list(
        Session.objects.filter(gaming_day__lte=day, counted_at=None)
        .select_related("table")
        .order_by("table__code", "id")
    )


def boxes_in_the_way(day: date) -> list[Collection]:
    return list(Collection.objects.filter(gaming_day__lte=day, entry=None).select_related("table"))


@transaction.atomic
def close_day(day: date, *, by: Staff, now: datetime) -> ClosedDay:
    by.require(Duty.CLOSE_DAY)
    _wait_for_entries()
    if day != next_day_to_close(now):
        is_closed = ClosedDay.objects.filter(day__gte=day).exists()
        raise Conflict(
            "not_that_day", f"{day:%-d %b %Y} is {'already closed' if is_closed else 'not the next day to close'}."
        )
    if sessions := in_the_way(day):
        waiting = ", ".join(f"{s.table} is {'not counted' if s.closed_at else 'still open'}" for s in sessions)
        raise Conflict("tables_open", f"The day cannot close: {waiting}.")
    if boxes := boxes_in_the_way(day):
        machines = ", ".join(box.table.code for box in boxes)
        raise Conflict("boxes_uncounted", f"The day cannot close until these cash boxes are counted: {machines}.")
    if is_uncounted_since(day):
        raise Conflict("cage_uncounted", "The day cannot close until the cage is counted.")
    last = ClosedDay.objects.first()
    days = Filters(last.day + ONE_DAY if last else day, day)  # a quiet day may still have had a void or a release
    closed = ClosedDay.objects.create(day=day, closed_by=by, closed_at=now)
    checkpoint_now(f"Gaming day {day} closed", by=by, now=now)
    queue_for_filing(FILED_AS, days, by=by, now=now)
    trail.record("Day closed", closed, by=by, now=now, before={"closed": False}, after={"closed": True})
    return closed


def _wait_for_entries() -> None:
    """Every round queues behind this lock, so it asks briefly and often rather than waiting out a long import."""
    for _ in range(_TRIES):
        try:
            with transaction.atomic():
                connection.cursor().execute("SET LOCAL lock_timeout = '200ms'")
                sql.lock(sql.Lock.GAMING_DAY)
                connection.cursor().execute("SET LOCAL lock_timeout = DEFAULT")
        except OperationalError:
            time.sleep(0.1)
        else:
            return
    raise Conflict(
        "books_busy", "Entries are still being written, perhaps by an import. Close the day when it is done."
    )
