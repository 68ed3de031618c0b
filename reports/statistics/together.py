"""The luck of bets that hang on one result, as all of a round's do on one ball.

A round's whole net at each fall is a distribution of its own, and there are too many to keep. So rounds of about the
same spread are pooled, and their total is taken as so many draws from the pool. That is exact where the rounds are
alike, and otherwise errs towards silence. Nets are rounded to a thirty-second of the spread or so, the one that came
just as those that might have, so that the rounding biases nothing.
"""

from collections.abc import Sequence
from math import sqrt

import msgspec
import numpy as np

from casino.money import Pence
from games.odds.analyst import Odds
from games.odds.enumeration import Array
from reports.statistics.counting import add_counts
from reports.statistics.distribution import Total

STEPS = 16  # to a standard deviation, at least


class Together(msgspec.Struct, omit_defaults=True):
    """Pools go by the step to which their nets are rounded. A step of 0 is for rounds in which luck had no part."""

    rounds: dict[Pence, int] = {}
    ways: dict[Pence, dict[Pence, int]] = {}
    net: Pence = 0  # the players', rounded

    def count(self, nets: Array, ways: Sequence[int], net: Pence, sign: int) -> None:
        """One round: the players' net at each fall, the ways to each, and the net that came."""
        chances = np.divide(ways, sum(ways))
        deviation = sqrt((nets - nets @ chances) ** 2 @ chances)
        step = 1 << (int(deviation) // STEPS // 2).bit_length() if nets.min() < nets.max() else 0
        self.rounds[step] = self.rounds.get(step, 0) + sign
        if step:
            self.net += sign * ((net + step // 2) // step * step)
            pool = self.ways.setdefault(step, {})
            for rounded, its_ways in zip(((nets + step // 2) // step * step).tolist(), ways, strict=True):
                pool[rounded] = pool.get(rounded, 0) + sign * its_ways

    def add(self, other: "Together") -> None:
        self.net += other.net
        add_counts(self.rounds, other.rounds)
        for step, pool in other.ways.items():
            add_counts(self.ways.setdefault(step, {}), pool)

    def total(self) -> Total | None:
        pools = [(step, rounds) for step, rounds in self.rounds.items() if step and rounds]
        draws = [(Odds.of(step, (("", *each) for each in self.ways[step].items())), rounds) for step, rounds in pools]
        return Total.of(draws, {}, 0) if draws else None

    def tails(self) -> tuple[float, float]:
        """The chances that the house does this well or better, and that the players do."""
        total = self.total()
        return total.tails(self.net) if total else (1.0, 1.0)
