"""Whether a period's figures can still change."""

from datetime import date, datetime

from django.db.models import Max, Min
from django.utils import timezone

from casino.days.calendar import ONE_DAY, Period, written
from casino.models import Casino, ClosedDay
from ledger.models import Book, Session
from reports.definitions.report import NOT_FINAL, Filters
from reports.models import AccountTotal, Takings


def first_open_day() -> date:
    """Until a day has been closed, that is the first on which anything but history was booked."""
    if last := ClosedDay.objects.first():
        return last.day + ONE_DAY
    booked = AccountTotal.objects.exclude(book__kind=Book.Kind.HISTORY).aggregate(day=Min("day"))["day"]
    opened = Session.objects.aggregate(day=Min("gaming_day"))["day"]
    first: date = min(filter(None, [booked, opened, Casino.get().calendar.day_of(timezone.now())]))
    return first


def latest_day(now: datetime) -> date:
    """That can have figures. It is tomorrow if a table that played on into it has already been counted."""
    today = Casino.get().open_day(now)
    latest: date = Takings.objects.filter(day__gt=today).aggregate(day=Max("day", default=today))["day"]
    return latest


def open_days(period: Period) -> str:
    """In words, or nothing if there are none."""
    first = max(period.first, first_open_day())
    if first > period.last:
        return ""
    if first == period.last:
        return f"The gaming day {written(first)} is still open."
    return f"The gaming days from {written(first)} are still open."


def finality(filters: Filters) -> dict[str, str]:
    """For a report's heading."""
    return {NOT_FINAL: cause} if (cause := open_days(filters.period)) else {}
