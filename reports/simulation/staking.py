"""How simulated players size their bets."""

import random

from casino.money import Pence

STAKING = ("whim", "doubling", "pressing")  # at random; doubled after each loss; doubled after each win
MOST_UNITS = {"doubling": 32, "pressing": 8}


def by_a_system(system: str, unit: Pence, last_stake: Pence, last_net: Pence) -> Pence:
    if not last_net:
        return last_stake or unit
    goes_on = (last_net < 0) == (system == "doubling")
    return 2 * last_stake if goes_on and last_stake < MOST_UNITS[system] * unit else unit


def counters_units(true_count: float, chance: random.Random, *, sloppily: bool = False) -> int:
    """One unit below a true count of 2, and eight from 4. A sloppy count is out by 0.7, and one bet in ten is cover."""
    if sloppily:
        if chance.random() < 0.1:
            return chance.choice((1, 2, 4, 8))
        true_count += chance.gauss(0, 0.7)
    return 1 << min(3, max(0, int(true_count) - 1))
