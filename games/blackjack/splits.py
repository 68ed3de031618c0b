"""What a split is worth, exactly, and roughly how it is spread.

Second cards are dealt in turn. Each is another of the pair, which makes a new hand, or is not. A card that is dealt and
never looked at changes no chance, so one hand's worth depends only on how many named cards elsewhere are known to be of
the pair. "Not of the pair" is "any card" less "of the pair".
"""

from collections import Counter
from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from games.blackjack.counts import MOST_NAMED, ONE, next_card
from games.blackjack.hands import MOST_HANDS
from games.odds.enumeration import Array

MOST_UNITS = 2 * MOST_HANDS


class Weights(NamedTuple):
    """Each runs by the number of named cards that are of the pair."""

    any_second: Array  # of a hand's worth over every second card
    paired: Array  # of its worth when that card is of the pair
    hands: Array  # for each number of hands, of the chance that the named cards are of the pair


@cache
def weights(limit: int) -> Weights:
    any_second, paired = np.zeros((2, MOST_NAMED + 1))
    hands = np.zeros((MOST_HANDS + 1, MOST_NAMED + 1))
    for (resplits, others), orders in _ways_to_stop(limit).items():
        in_all, known = 2 + resplits, orders * _known(resplits, others)
        # A hand that has had its second card knows that it was not of the pair. The rest take whatever comes.
        own = others * orders * _known(resplits, others - 1)
        any_second += own + (in_all - others) * known
        paired -= own
        hands[in_all] += known
    return Weights(any_second, paired, hands)


def _ways_to_stop(limit: int) -> Counter[tuple[int, int]]:
    """By resplits and other second cards: the orders that lead to the limit, or to every hand having two cards."""
    stopped: Counter[tuple[int, int]] = Counter()
    going = [(0, 0)]
    while going:
        resplits, others = going.pop()
        if 2 + resplits in (limit, others):
            stopped[resplits, others] += 1
        else:
            going += [(resplits + 1, others), (resplits, others + 1)]
    return stopped


def _known(pairs: int, others: int) -> Array:
    """So many named cards are of the pair and so many are not, as a sum of cases in which all are of the pair."""
    terms = np.zeros(MOST_NAMED + 1)
    for number in range(others + 1):
        terms[pairs + number] = (-1) ** number * comb(others, number)
    return terms


def second_cards(shoe: Array) -> tuple[Array, Array, Array]:
    """The chance that the named cards are all of the pair, the chance of that and each second card, and what is left.

    They run by pair, second card, named cards and up card, as far as each depends on those.
    """
    left = shoe - (2 + np.arange(MOST_NAMED + 1))[:, None] * ONE[:, None]
    chances = next_card(left).transpose(0, 3, 1, 2)
    again = chances[np.arange(10), np.arange(10)]
    named = np.concatenate([np.ones((10, 1, 10)), again.cumprod(axis=1)[:, :-1]], axis=1)
    return named, named[:, None] * chances, left[:, None] - ONE[:, None]


def spread(one_hand: Array, ends: Array, hands: Array) -> Array:
    """The chance of each number of units won and lost, taking the hands to be alike and to share only the dealer's end.

    After any axes that they share, `one_hand` runs by dealer's end and units from -2 to 2, and `hands` by how many.
    """
    turn = np.exp(-2j * np.pi * np.arange(MOST_UNITS + 1) / (MOST_UNITS + 1))
    won, lost = np.meshgrid(turn, turn, indexing="ij")
    each = np.tensordot(one_hand, [lost**2, lost, won**0, won, won**2], axes=1)
    together, power = 0, each
    for number in range(2, MOST_HANDS + 1):
        power = power * each
        together = together + (hands[..., number, None] * ends)[..., None, None] * power
    chances: Array = np.fft.ifft2(np.sum(together, axis=-3)).real
    return np.where(chances > 1e-13, chances, 0)


def with_mean(chances: Array, values: Array, mean: float) -> Array:
    """These chances, leant just far enough to have this mean."""
    chances, lean = chances / chances.sum(), 0.0
    for _ in range(6):  # Newton's method, from very near
        leant = chances * np.exp(lean * values)
        leant /= leant.sum()
        found = (leant * values).sum()
        lean += (mean - found) / (leant * (values - found) ** 2).sum()
    return leant
