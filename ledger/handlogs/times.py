"""Times of play, as a spreadsheet writes them in any country."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from casino.days.calendar import Calendar
from casino.refusals import Refused, quoted
from ledger.handlogs.cells import text_of
from ledger.handlogs.columns import Cell

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_EXCEL_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_NO_TIME = "A date with no time is taken as the start of that gaming day."
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "bst": 1}

_TIME = re.compile(
    r"""(?:[\s,t]+(?:at\s+)?(?P<hour>\d{1,2})(?:[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?P<part>[.,]\d+)?)?|(?=\s*[ap]))
    \s*(?:(?P<half>[ap])\.?\s?m\.?)?\s*(?P<zone>z|utc|gmt|bst)?\s*(?P<offset>[+-]\d\d(?::?\d\d)?)?)$""",
    re.VERBOSE,
)
_ZONE_NAME = re.compile(r"\d:\d\d(?:\s*[ap]\.?m\.?)?+\s*[(\[]?([a-z][a-z/_ ]+)[)\]]?$", re.IGNORECASE)
_SERIAL = re.compile(r"\d{5}([.,]\d+|)")  # a date cell that has lost its format
_COMPACT = re.compile(r"(\d{8})[t _-]?(\d{4}(?:\d\d)?(?:z|[+-]\d{4})?)")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[\s,.]+")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d{2})(?!\d)")
_DAY_THEN_NAME = re.compile(
    r"(?P<day>\d{1,2})(?:st|nd|rd|th)?[-/.\s]*(?P<month>[a-z]{3,9})[-/.,\s]*(?P<year>\d{4}|\d{2})"
)
_NAME_THEN_DAY = re.compile(
    r"(?P<month>[a-z]{3,9})[-/.\s]*(?P<day>\d{1,2})(?:st|nd|rd|th)?[-/,\s]+(?P<year>\d{4}|\d{2})"
)


class TimeReader:
    """The file's own dates decide whether the day or the month comes first, unless the user has."""

    def __init__(self, calendar: Calendar, *, usual_order: str, order: str | None = None) -> None:
        self._calendar = calendar
        self._usual, self._stated = usual_order, order
        self._proof: dict[str, int] = {}  # for each order, a line that can be read no other way
        self._in_doubt = False
        self._serials_have_times = False
        self.notes: set[str] = set()

    def survey(self, line: int, cell: Cell) -> None:
        if isinstance(cell, date) or _YEAR_FIRST.match(text := text_of(cell)):
            return
        if serial := _SERIAL.fullmatch(text):
            self._serials_have_times |= bool(serial[1].strip(".,0"))
        elif found := _YEAR_LAST.match(_tidy(text)):
            first, second = int(found[1]), int(found[2])
            if min(first, second) <= 12 < max(first, second) <= 31:
                self._proof.setdefault("day-first" if first > 12 else "month-first", line)
            self._in_doubt |= first != second

    def read(self, cell: Cell) -> datetime:
        try:
            moment = self._parse(cell)
            if not 1900 <= moment.year < 2200:
                raise ValueError("the year is out of range")
        except (ValueError, OverflowError) as error:
            raise Refused("bad_time", f"There is no such date or time: {error}.") from None
        if moment.year <= 1970:
            self.notes.add(f"Check the dates: some are in {moment.year}, as a clock that was never set would give.")
        if moment.tzinfo is None:
            zone = self._calendar.zone
            if zone.utcoffset(moment) != zone.utcoffset(moment.replace(fold=1)):
                day = moment.date()
                self.notes.add(f"On {day} the clocks changed. Times in that hour are read by the old clock.")
            moment = moment.replace(tzinfo=zone)
        return moment.astimezone(UTC)

    def read_day(self, cell: Cell) -> date:
        """A gaming day. A time in the small hours would leave it in doubt."""
        moment = self.read(cell).astimezone(self._calendar.zone)
        self.notes.discard(_NO_TIME)
        if time() < moment.time() < self._calendar.day_starts:
            raise Refused("bad_time", "This is a time in the night. Give the date of the gaming day alone.")
        return moment.date()

    def _parse(self, cell: Cell) -> datetime:
        if isinstance(cell, datetime):
            return cell
        if isinstance(cell, date):
            return self._start_of(cell)
        if isinstance(cell, str) and len(cell) > 15 and cell[4] == "-":
            try:
                return datetime.fromisoformat(cell)
            except ValueError:
                pass
        text = _tidy(text_of(cell))
        if _SERIAL.fullmatch(text):
            moment = _EXCEL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
            return moment if self._serials_have_times else self._start_of(moment.date())
        if compact := _COMPACT.fullmatch(text):
            return datetime.fromisoformat(f"{compact[1]}T{compact[2].upper()}")
        if clock := _TIME.search(text):
            return datetime.combine(self._day(text[: clock.start()]), _clock(clock))
        if zone := _ZONE_NAME.search(text_of(cell)):
            advice = "Write its offset, such as -04:00, or leave it out if it is the casino's."
            raise Refused("bad_time", f"{quoted(zone[1])} is not a time zone that Pitbook reads. {advice}")
        return self._start_of(self._day(text))

    def _start_of(self, day: date) -> datetime:
        self.notes.add(_NO_TIME)
        return self._calendar.start_of(day)

    def _day(self, text: str) -> date:
        if found := _YEAR_FIRST.fullmatch(text):
            return date(*(int(part) for part in found.groups() if part))
        if found := _YEAR_LAST.fullmatch(text):
            day, month = (found[1], found[2]) if self._order() == "day-first" else (found[2], found[1])
            if len(found[3]) == 2 and "-" in text:
                self.notes.add(
                    "In a date such as 26-09-14 the year is taken to come last. If it does not, write it in full."
                )
            return date(_year(found[3]), int(month), int(day))
        if found := _DAY_THEN_NAME.fullmatch(text) or _NAME_THEN_DAY.fullmatch(text):
            for number, name in enumerate(_MONTHS, start=1):
                if name.startswith(found["month"]):
                    return date(_year(found["year"]), number, int(found["day"]))
        raise Refused("bad_time", "This is not a date and time. Write it as 2026-03-14 20:02.")

    def _order(self) -> str:
        if self._stated:
            return self._stated
        if len(self._proof) > 1:
            day, month = self._proof["day-first"], self._proof["month-first"]
            raise Refused("bad_time", f"The dates are day first on line {day}, but month first on line {month}.")
        if not self._proof and self._in_doubt:
            self.notes.add(
                f"The dates could go either way, and are read as {self._usual}. If that is wrong, set the order."
            )
        return next(iter(self._proof), self._usual)


class BirthdayReader(TimeReader):
    """For a list of people. A date that is misread there lets the wrong one in, so none is guessed."""

    def read_date(self, cell: Cell) -> date:
        try:
            moment = self._parse(cell)
            if not 1800 <= moment.year < 2200:
                raise ValueError("the year is out of range")
        except (ValueError, OverflowError):
            raise Refused("bad_time", "There is no such date. Write it as 14 Mar 1980.") from None
        except Refused as refusal:
            message = refusal.message.replace(" and time. Write it as 2026-03-14 20:02", ". Write it as 1980-03-14")
            raise Refused(refusal.code, message) from None
        self.notes.discard(_NO_TIME)
        # A date alone has been put at the start of its gaming day, in UTC.
        return (moment.astimezone(self._calendar.zone) if moment.tzinfo else moment).date()

    def read_born(self, cell: Cell, today: date) -> date:
        born = self.read_date(cell)
        if isinstance(cell, date) or re.search(r"\d{4}", text_of(cell)):
            return born
        years = [year for year in (1900 + born.year % 100, 2000 + born.year % 100) if 0 <= today.year - year <= 105]
        if len(years) != 1:
            raise Refused("bad_time", "This year could be in either century. Write it in full.")
        return born.replace(year=years[0])

    def _day(self, text: str) -> date:
        found = _YEAR_LAST.fullmatch(text)
        either_way = found and int(found[1]) != int(found[2]) and max(int(found[1]), int(found[2])) <= 12
        if either_way and not (self._stated or self._proof):
            cause = "This could be day first or month first, and no other date shows which. Set the date order."
            raise Refused("bad_time", cause)
        return super()._day(text)

    def _order(self) -> str:
        self._in_doubt = False
        return super()._order()


def same_minute(one: datetime, other: datetime) -> bool:
    """A spreadsheet saves a time without its seconds."""
    return abs(one - other) < timedelta(minutes=1)


def same_time(one: datetime, other: datetime) -> bool:
    """Unless both have their seconds, the minute is enough."""
    return one == other or (
        same_minute(one, other) and any(not (each.second or each.microsecond) for each in (one, other))
    )


def _tidy(text: str) -> str:
    return _WEEKDAY.sub("", " ".join(text.lower().split()))


def _year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else 2000 + int(digits) - (100 if int(digits) > 68 else 0)


def _clock(found: re.Match[str]) -> time:
    hour = int(found["hour"])
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(f"{hour} is not an hour of the 12-hour clock")
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    zone: tzinfo | None = None
    if offset := found["offset"]:
        zone = datetime.strptime(offset.replace(":", "").ljust(5, "0"), "%z").tzinfo
    elif found["zone"]:
        zone = timezone(timedelta(hours=_ZONES[found["zone"]]))
    microseconds = int((found["part"] or ".")[1:7].ljust(6, "0"))
    return time(hour, int(found["minute"] or 0), int(found["second"] or 0), microseconds, zone)
