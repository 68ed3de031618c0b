"""How strong evidence must be, so that an honest table is flagged at most once in so many years.

`hold` and `cards` have a tenth of that budget each, and the watches of surveillance share the rest. Each tenth is
split evenly over every look that the schedule takes, which bounds the rate however the looks overlap.
"""

from datetime import timedelta

LOOK_EVERY = timedelta(hours=1)
ROLLING_DAYS = 30
SHARE = 0.1
_LOOKS_A_YEAR = timedelta(days=365) / LOOK_EVERY * 3  # the day, the rolling days, and the version's life


def hold_threshold(years: int, wagers: int = 2) -> float:
    return SHARE / (years * _LOOKS_A_YEAR * wagers)


def cards_threshold(years: int) -> float:
    return SHARE / (years * _LOOKS_A_YEAR)
