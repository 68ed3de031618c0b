import random

import numpy as np
from scipy.stats import chi2

from games.cards import DECK
from games.odds.enumeration import PLACE
from games.shoe import SECURE, shuffle

SHUFFLES = 10_000


def chance_of_uniformity(shuffle_a_deck):
    seen = np.zeros((52, 52))
    for _ in range(SHUFFLES):
        seen[[PLACE[card] for card in shuffle_a_deck()], np.arange(52)] += 1
    expected = SHUFFLES / 52
    return chi2.sf(((seen - expected) ** 2 / expected).sum() * 51 / 52, 51 * 51)


def test_every_card_is_as_likely_in_every_position():
    # The operating system's source cannot be seeded, so this fails one honest run in a billion.
    assert isinstance(SECURE, random.SystemRandom)
    assert chance_of_uniformity(shuffle) > 1e-9


def test_that_test_fails_the_classic_biased_shuffle():
    chance = random.Random(1)

    def swap_each_with_any():
        deck = list(DECK)
        for here in range(52):
            there = chance.randrange(52)
            deck[here], deck[there] = deck[there], deck[here]
        return deck

    assert chance_of_uniformity(swap_each_with_any) < 1e-9
