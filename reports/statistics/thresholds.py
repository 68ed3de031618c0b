"""How strong evidence must be, so that an honest table is flagged at most once in so many years.

Half of that budget goes to `advantage_play`, and a quarter each to `hold` and `cards`. Each share is then
split evenly over every look that the schedule takes, which bounds the rate however the looks overlap.
"""

from datetime import timedelta

LOOK_EVERY = timedelta(hours=1)
ROLLING_DAYS = 30
_LOOKS_A_YEAR = timedelta(days=365) / LOOK_EVERY * 3  # the day, the rolling days, and the version's life
_SEATS = 7


def hold_threshold(years: int, wagers: int = 2) -> float:
    return 1 / (4 * years * _LOOKS_A_YEAR * wagers)


def cards_threshold(years: int) -> float:
    return 1 / (4 * years * _LOOKS_A_YEAR)


def advantage_threshold(years: int, players_that_day: int) -> float:
    return 2 * years * 365 * max(_SEATS, players_that_day)
