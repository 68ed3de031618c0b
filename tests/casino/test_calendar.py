from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from casino.days.calendar import ONE_DAY, Calendar

LONDON = Calendar(ZoneInfo("Europe/London"), time(6))


@pytest.mark.parametrize(("day", "hours"), [(date(2026, 3, 28), 23), (date(2026, 10, 24), 25), (date(2026, 6, 1), 24)])
def test_two_days_a_year_are_not_24_hours_long(day, hours):
    assert LONDON.start_of(day + ONE_DAY) - LONDON.start_of(day) == timedelta(hours=hours)


def test_the_small_hours_belong_to_the_day_before():
    assert LONDON.day_of(datetime(2026, 7, 2, 4, 59, tzinfo=UTC)) == date(2026, 7, 1)
    assert LONDON.day_of(datetime(2026, 7, 2, 5, 0, tzinfo=UTC)) == date(2026, 7, 2)


@given(
    st.sampled_from([date(2026, 3, 29), date(2026, 10, 25)]), st.integers(-1500, 1500), st.sampled_from([0, 1, 6, 23])
)
def test_every_moment_lies_in_its_own_day_even_when_the_day_starts_as_the_clocks_change(change, minutes, hour):
    calendar = Calendar(LONDON.zone, time(hour, 30))
    moment = datetime.combine(change, time(1), UTC) + timedelta(minutes=minutes)
    day = calendar.day_of(moment)
    assert calendar.start_of(day) <= moment < calendar.start_of(day + ONE_DAY)


@pytest.mark.parametrize(
    ("zone", "moment"), [("Pacific/Chatham", "2026-09-26T14:05Z"), ("Australia/Lord_Howe", "2026-04-04T15:25Z")]
)
def test_an_hour_holds_its_moments_even_while_the_clocks_change(zone, moment):
    moment = datetime.fromisoformat(moment)
    assert timedelta() <= moment - Calendar(ZoneInfo(zone), time(6)).hour_of(moment) < timedelta(hours=1)
