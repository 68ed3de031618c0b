"""The paytable lines that stud and Let It Ride share."""

from games.cards import TEN
from games.engines.engine import TWO_PAIR_UP
from games.hands import Strength

LINES = ("high_card", "low_pair", "tens_or_better", *TWO_PAIR_UP)


def line_of(strength: Strength) -> str:
    return strength.line(TEN, "tens_or_better")
