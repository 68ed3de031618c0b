"""The distribution of a total of many bets, from each bet's exact distribution.

The total's characteristic function is the product of the bets', and a sum over frequencies turns it back
into a probability (Gil-Pelaez, on Davies's grid). No outcome is rounded to a grid, so mixed stakes and
a million hands cost no accuracy.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import exp, pi, sqrt

import numpy as np

from games.odds.analyst import Odds
from games.odds.enumeration import Array

NEGLIGIBLE = 35  # e^-35: the chance that a total falls outside the window
RESOLVED = 1e-9  # a tail below this is lost in rounding, so Chernoff's bound is given instead
SMALLEST = 1e-300
MOST_TERMS = 2_000_000  # frequencies × outcomes, which bounds the time taken
_BLOCK, _FINE_STEPS = 128, 16


@dataclass(frozen=True)
class Total:
    """Bets, plus long shots that come at a Poisson rate, plus a normal term."""

    nets: Array  # for each kind of bet, its outcomes
    chances: Array  # ...and their probabilities
    bets: Array  # ...and how many were made
    shots: Array
    shot_rates: Array
    offset: float
    normal_variance: float

    @classmethod
    def of(cls, bets: Sequence[tuple[Odds, int]], long_shots: dict[int, float], normal_variance: float) -> "Total":
        """The long shots add spread alone: their mean is taken off again."""
        distributions = [_by_net(odds) for odds, _ in bets]
        width = max(map(len, distributions))
        nets = np.array([[*each, *[min(each)] * (width - len(each))] for each in distributions], dtype=float)
        chances = np.array([[*each.values(), *[0] * (width - len(each))] for each in distributions], dtype=float)
        shots, rates = np.array(list(long_shots), dtype=float), np.array(list(long_shots.values()), dtype=float)
        counts = np.array([number for _, number in bets], dtype=float)
        return cls(nets, chances, counts, shots, rates, -float(shots @ rates), normal_variance)

    @cached_property
    def mean(self) -> float:
        return float(self.bets @ self._means + self.shots @ self.shot_rates + self.offset)

    @cached_property
    def deviation(self) -> float:
        variances = (self.chances * (self.nets - self._means[:, None]) ** 2).sum(axis=1)
        return sqrt(self.bets @ variances + self.shots**2 @ self.shot_rates + self.normal_variance)

    def tails(self, total: float) -> tuple[float, float]:
        """The chances of this total or less, and of this total or more."""
        if total < self._bound(-1) or total > self._bound(1):
            bound = self._chernoff(total)
            return (bound, 1.0) if total < self.mean else (1.0, bound)
        # One win this large puts the total past `total` whatever else happens, so its size need not be resolved.
        rest, chance_of_rest = self._without_gains_over(total - self._bound(-1) + self._largest_loss)
        below, up_to = rest._chances_below(total)
        lower, upper = chance_of_rest * up_to, 1 - chance_of_rest * below
        if min(lower, upper) < RESOLVED:
            bound = min(RESOLVED, self._chernoff(total))
            return (bound, 1.0) if lower < upper else (1.0, bound)
        return min(1.0, lower), min(1.0, upper)

    def band(self, tail: float) -> tuple[float, float]:
        """Roughly, for a picture: the totals that leave this chance on either side."""
        gains = np.concatenate([self._gains.ravel(), self.shots])
        rates = np.concatenate([(self.chances * self.bets[:, None]).ravel(), self.shot_rates])
        order = np.argsort(-gains)
        too_rare = int(np.searchsorted(rates[order].cumsum(), tail / 2))
        rest, chance_of_rest = self._without_gains_over(gains[order[min(too_rare, len(order) - 1)]])
        low, high = rest._bound(-1), rest._bound(1)
        if high - low < 1:
            return low, high
        totals = np.linspace(low, high, 400)
        chances = np.maximum.accumulate(chance_of_rest * rest._smoothed(totals, high - low, (high - low) / 400))
        return float(np.interp(tail, chances, totals)), float(np.interp(1 - tail, chances, totals))

    @cached_property
    def _means(self) -> Array:
        means: Array = (self.nets * self.chances).sum(axis=1)
        return means

    @cached_property
    def _gains(self) -> Array:
        """Each outcome above the worst that its bet can do."""
        gains: Array = self.nets - self.nets.min(axis=1, keepdims=True)
        return gains

    @property
    def _largest_loss(self) -> float:
        return float(np.abs(self.nets.min(axis=1)).max())

    def _without_gains_over(self, most: float) -> tuple["Total", float]:
        """This total given that no larger gain came, and the chance that none did."""
        chances = np.where(self._gains > most, 0, self.chances)
        kept, small = chances.sum(axis=1), self.shots <= most
        nets = np.where(chances > 0, self.nets, self.nets.min(axis=1, keepdims=True))
        rest = replace(
            self, nets=nets, chances=chances / kept[:, None], shots=self.shots[small], shot_rates=self.shot_rates[small]
        )
        return rest, exp(self.bets @ np.log(kept) - self.shot_rates[~small].sum())

    def _chances_below(self, total: float) -> tuple[float, float]:
        """Of less than `total`, and of `total` or less. Where rounding is needed, it widens the gap between them."""
        low, high = min(total, self._bound(-1)), max(total, self._bound(1))
        step = np.gcd.reduce(np.concatenate([self._gains.ravel(), self.shots]).astype(np.int64))
        step = 0 if self.normal_variance else max(1, step)
        window = high - low + 2 * step + 1
        frequencies = min(2**14, max(2**9, MOST_TERMS // (self.nets.size + self.shots.size)))
        blur = max(step / 12, 1.3 * window / frequencies)
        margin = 0 if self.normal_variance > (10 * blur) ** 2 else max(step / 2, 3 * blur)
        below, up_to = self._smoothed(np.array([total - margin, total + margin]), window + 24 * blur, blur)
        return float(below), float(up_to)

    def _smoothed(self, totals: Array, window: float, blur: float) -> Array:
        """The chance that the total, with normal noise of deviation `blur` added, is below each of these."""
        chances = np.full(len(totals), 0.5)
        start, size = 0, _BLOCK
        while True:
            half = np.arange(start, start + size) + 0.5
            t = 2 * pi / window * half
            shots = np.exp(1j * t[:, None] * self.shots) - 1 - 1j * t[:, None] * self.shots
            log = self.bets @ np.log(self._characteristics(t) + SMALLEST) + shots @ self.shot_rates
            function = np.exp(log - (self.normal_variance + blur**2) * t**2 / 2)
            chances -= (np.exp(-1j * np.outer(totals - self.mean, t)) @ (function / half)).imag / pi
            # With few bets the function dies down and then revives, so only the blur can end the sum.
            if t[-1] * sqrt(self.normal_variance + blur**2) > 8 or (
                self.bets.sum() > 2000 and np.abs(function[-_BLOCK // 2 :]).max() < 1e-14
            ):
                return chances
            start, size = start + size, min(2 * size, _BLOCK * max(1, 1500 // self.nets.size))

    def _characteristics(self, t: Array) -> Array:
        """Of each bet about its mean, at these evenly spaced frequencies.

        Each frequency is a coarse step plus a fine one, so a matrix product stands in for most of the sines.
        """
        gaps = 1j * (self.nets - self._means[:, None])
        coarse = np.exp(gaps[:, None, :] * t[::_FINE_STEPS, None]) * self.chances[:, None, :]
        fine = np.exp(gaps[:, :, None] * (t[1] - t[0]) * np.arange(_FINE_STEPS))
        functions: Array = (coarse @ fine).reshape(len(gaps), -1)
        return functions

    @cached_property
    def _cumulants(self) -> tuple[Array, Array]:
        """The log of the moment generating function about the mean, on a grid of tilts either side of zero."""
        smallest = max(1.0, self._largest_loss / 100)
        sizes = np.geomspace(0.5 / max(self.deviation, np.abs(self.nets).max(), 1), 4 / smallest, 48)
        tilts = np.concatenate([-sizes, sizes])
        powers = np.where(self.chances > 0, tilts[:, None, None] * (self.nets - self._means[:, None]), -np.inf)
        most = powers.max(axis=2)
        each = most + np.log((np.exp(powers - most[:, :, None]) * self.chances).sum(axis=2))
        shots = np.minimum(tilts[:, None] * self.shots, 600)
        long_shots = (np.expm1(shots) - shots) @ self.shot_rates
        return tilts, each @ self.bets + long_shots + self.normal_variance * tilts**2 / 2

    def _bound(self, side: int) -> float:
        """A total beyond which, on this side, nothing that matters lies."""
        tilts, cumulants = self._cumulants
        return self.mean + side * float(((cumulants + NEGLIGIBLE) / np.abs(tilts))[tilts * side > 0].min())

    def _chernoff(self, total: float) -> float:
        tilts, cumulants = self._cumulants
        return max(SMALLEST, exp(min(0, (cumulants - tilts * (total - self.mean)).min())))


def _by_net(odds: Odds) -> dict[int, float]:
    chances: dict[int, float] = {}
    for _, net, ways in odds.outcomes:
        chances[net] = chances.get(net, 0) + ways / odds.ways
    return chances
