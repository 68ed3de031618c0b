"""Whether a period's figures can still change."""

from datetime import date, datetime

from django.db.models import Max
from django.utils import timezone

from casino.days.calendar import ONE_DAY, Period, written
from casino.models import Casino, ClosedDay
from reports.definitions.report import NOT_FINAL, Filters
from reports.models import ClosedMonth, Takings


def latest_day(now: datetime) -> date:
    """That can have figures. It is tomorrow if a table that played on into it has already been counted."""
    today = Casino.get().open_day(now)
    latest: date = Takings.objects.filter(day__gt=today).aggregate(day=Max("day", default=today))["day"]
    return latest


def open_days(period: Period) -> str:
    """In words, or nothing if there are none."""
    if (last_closed := ClosedDay.objects.first()) is None:
        return "No gaming day has been closed yet."
    first = max(period.first, last_closed.day + ONE_DAY)
    if first > period.last:
        return ""
    if first > Casino.get().open_day(timezone.now()):
        return f"The gaming day {written(first)} has not begun."
    if first == period.last:
        return f"The gaming day {written(first)} is still open."
    return f"The gaming days from {written(first)} are still open."


def first_open_month() -> date:
    last_closed = ClosedMonth.objects.only("month").last()
    return last_closed.period.last + ONE_DAY if last_closed else date.min


def open_months(period: Period) -> str:
    """Until its month is closed, an import can change a closed day's revenue, and a machine's type its duty."""
    if cause := open_days(period):
        return cause
    return f"{period.last:%B %Y} has not been closed." if period.last >= first_open_month() else ""


def finality(filters: Filters) -> dict[str, str]:
    """For a report's heading."""
    return {NOT_FINAL: cause} if (cause := open_days(filters.period)) else {}
