"""Which gaming day a moment belongs to."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from casino.refusals import Refused

ONE_DAY = timedelta(days=1)
# The days that a user may name. Arithmetic on them stays well inside what a `date` can hold.
FIRST_DAY, LAST_DAY = date(1900, 1, 1), date(8999, 12, 31)


@dataclass(frozen=True)
class Calendar:
    zone: ZoneInfo
    day_starts: time

    def start_of(self, day: date) -> datetime:
        """In UTC, where the 23 or 25 hours of a day that changes its clocks subtract rightly."""
        return _in_utc(day, self.day_starts, self.zone)

    def day_of(self, moment: datetime) -> date:
        day = moment.astimezone(self.zone).date()
        return day if moment >= self.start_of(day) else day - ONE_DAY

    def hour_of(self, moment: datetime) -> datetime:
        """When that hour of the casino's clock began, in UTC."""
        local = moment.astimezone(self.zone)
        return moment.astimezone(UTC) - timedelta(
            minutes=local.minute, seconds=local.second, microseconds=local.microsecond
        )


@dataclass(frozen=True)
class Period:
    """Gaming days from `first` to `last`, both included. An end that is left out is open."""

    first: date = date.min
    last: date = date.max

    @classmethod
    def of(cls, first: date | None, last: date | None) -> "Period":
        if first and last and first > last:
            raise Refused("bad_period", f"The period starts on {first}, after it ends on {last}.", field="last")
        return cls(first or date.min, last or date.max)

    @classmethod
    def up_to(cls, last: date, days: int) -> "Period":
        return cls(last - timedelta(days=days - 1), last)

    @classmethod
    def of_months(cls, day: date, months: int = 1, starting: int = 1) -> "Period":
        """The one that holds this day, of periods so many months long of which one starts in that month of the year."""
        first = month_after(day, -((day.month - starting) % months))
        return cls(first, month_after(first, months) - ONE_DAY)

    @property
    def is_bounded(self) -> bool:
        return self.first != date.min and self.last != date.max

    @property
    def is_whole_months(self) -> bool:
        return self.first.day == (self.last + ONE_DAY).day == 1

    @property
    def before(self) -> "Period":
        """As many months, if it is whole months, and otherwise as many days."""
        last = self.first - ONE_DAY
        if self.is_whole_months:
            months = 12 * (self.last.year - self.first.year) + self.last.month - self.first.month + 1
            return Period(month_after(self.first, -months), last)
        return Period.up_to(last, min((self.last - last).days, last.toordinal()))

    @property
    def last_year(self) -> "Period":
        """Whole months are set beside whole months, even if one February is the longer."""
        first, after = years_after(self.first, -1), years_after(self.last + ONE_DAY, -1)
        return Period(first, after - ONE_DAY if self.is_whole_months else years_after(self.last, -1))

    @property
    def days(self) -> tuple[date, date]:
        return self.first, self.last

    def moments(self, calendar: Calendar) -> tuple[datetime, datetime]:
        """From the first instant, up to but not including the second."""
        first, last = max(self.first, FIRST_DAY), min(self.last, LAST_DAY)
        return calendar.start_of(first), calendar.start_of(last + ONE_DAY)

    def __str__(self) -> str:
        first, last = map(written, self.days)
        if self.first == date.min:
            return "All time" if self.last == date.max else f"Up to {last}"
        if self.last == date.max:
            return f"From {first}"
        return first if first == last else f"{first} to {last}"


def month_after(day: date, months: int = 1) -> date:
    """Its first day."""
    year, month = divmod(12 * day.year + day.month - 1 + months, 12)
    return date(year, month + 1, 1) if year > 0 else date.min


def written(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def years_after(day: date, years: int) -> date:
    """From 29 February, that is 1 March."""
    return date(day.year + years, day.month, 1) + timedelta(days=day.day - 1)


@lru_cache(maxsize=4096)
def _in_utc(day: date, clock: time, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, clock, zone).astimezone(UTC)
