"""What becomes of every blackjack hand against every up card. It depends on few of the rules, so it is counted once.

A card is its points less one, and a hand is how many of each it holds. A fate is two chances: that the hand wins, and
that it pushes. Neither can happen against a dealer's blackjack, so they are the same with a hole card and without.
"""

from collections import Counter
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from games.blackjack.hands import MOST_HANDS, counted_as, dealer_draws_on
from games.odds.cache import Counts, kept
from games.odds.enumeration import Array

ACE, TEN = 0, 9
ONE = np.eye(10, dtype=np.int64)  # one card of each kind
STAND, PLAY_ON, ONE_CARD = range(3)  # ways to finish a hand. To play on is to hit or stand, whichever is better.
BUST, NATURAL = 5, 6  # the dealer's ends, after 17 to 21
FINALS = (16, 17, 18, 19, 20, 21)  # the player's, where 16 stands for any less
MOST_NAMED = 2 * MOST_HANDS - 4  # the second cards of other split hands that one hand's worth can depend on

_PLACES = 32 ** np.arange(10)
_DEALER_TOTALS = np.array([17, 18, 19, 20, 21, 0, 22])
# By the player's final total and the dealer's end.
SHOWDOWN = np.sign(np.array(FINALS)[:, None] - _DEALER_TOTALS)


class Hands(NamedTuple):
    """Every hand that is not bust."""

    cards: Array
    hard: Array
    total: Array
    after: Array  # the row that each card leads to, or -1 for a bust
    of_two: Array  # the row of each two cards


@cache
def every_hand() -> Hands:
    points, cards = np.arange(1, 11), np.zeros((1, 10), dtype=np.int64)
    for card in range(10):
        cards = (cards + np.arange(22)[:, None, None] * ONE[card]).reshape(-1, 10)
        cards = cards[cards @ points <= 21]
    keys, hard = cards @ _PLACES, cards @ points  # the keys come out in order
    after = np.where(hard[:, None] + points <= 21, np.searchsorted(keys, keys[:, None] + _PLACES), -1)
    total = np.where((cards[:, ACE] > 0) & (hard <= 11), hard + 10, hard)
    return Hands(cards, hard, total, after, after[after[0]])


def full_shoe(decks: int) -> Array:
    shoe: Array = decks * (4 + 12 * ONE[TEN])
    return shoe


def next_card(left: Array) -> Array:
    """The chance of each card, by up card, from what is left before the up card is taken out."""
    chances: Array = (left[..., None, :] - ONE).clip(min=0) / (left.sum(axis=-1) - 1)[..., None, None]
    return chances


def natural(left: Array) -> Array:
    """The chance of a dealer's blackjack, by up card."""
    chances = np.zeros(left.shape)
    chances[..., [ACE, TEN]] = left[..., [TEN, ACE]].clip(min=0) / (left.sum(axis=-1, keepdims=True) - 1)
    return chances


@lru_cache(maxsize=16)
def fates(decks: int, hits_soft_17: bool, win: Fraction) -> Counts:
    """`win` is what an ordinary win nets for each unit, which decides when to hit."""
    name = f"blackjack-{decks}-{'h' if hits_soft_17 else 's'}17-{win.numerator}-to-{win.denominator}"
    return kept(name, lambda: _count(full_shoe(decks), hits_soft_17, np.array([1 + float(win), 1])))


def _count(shoe: Array, hits_soft_17: bool, returns: Array) -> Counts:
    hands = every_hand()
    rows, left = np.arange(len(hands.cards)), (shoe - hands.cards)[:, None]
    ends = _dealer_ends(left, hits_soft_17, ACE)
    finals = np.broadcast_to((hands.total.clip(min=16)[:, None] == FINALS)[:, None, None], (*ends.shape[:3], 6))
    unsplit, hit, hits = _play(rows, left, np.concatenate([_standing(rows, ends), finals], axis=-1), returns)
    split = [_split_hands(shoe, pair, hits_soft_17, returns, hits) for pair in range(10)]
    return {
        "dealer": ends[0, 0],  # off the top, by up card and end
        "unsplit": unsplit[:, :, 0, :, :2],  # by way to finish, hand and up card
        "hit": hit[:, 0, :, :2],
        "finals": unsplit[:, hands.of_two, 0, :, 2:],  # by way to finish, two cards, up card and final total
        "split": np.stack(split, axis=1),  # by way to finish, pair, second card, other pair cards out, and up card
    }


def _split_hands(shoe: Array, pair: int, hits_soft_17: bool, returns: Array, hits: Array) -> Array:
    hands = every_hand()
    rows = np.flatnonzero(hands.cards[:, pair])
    left = shoe - hands.cards[rows, None] - np.arange(1, MOST_NAMED + 2)[:, None] * ONE[pair]
    finished, _, _ = _play(rows, left, _standing(rows, _dealer_ends(left, hits_soft_17, pair)), returns, hits[rows])
    return finished[:, np.searchsorted(rows, hands.of_two[pair])]


def _play(rows: Array, left: Array, stand: Array, returns: Array, hits: Array | None = None) -> tuple[Array, ...]:
    """These hands' fates by each way to finish, their fates after a hit, and whether they hit unless that is given.

    Arrays run by hand, shoe and up card. Hands are taken from the highest down, as a hit leads only to higher ones.
    """
    hands, is_free = every_hand(), hits is None
    after = np.where(hands.after[rows] < 0, len(rows), np.searchsorted(rows, hands.after[rows]))
    stand = np.concatenate([stand, np.zeros_like(stand[:1])])  # the last row is a bust
    best, hit, one_card = stand.copy(), np.zeros_like(stand), np.zeros_like(stand)
    hits = np.zeros((len(rows), 1, 10), dtype=bool) if hits is None else hits
    for hard in range(20, 0, -1):
        some = np.flatnonzero((hands.hard[rows] == hard) & (hands.total[rows] < 21))
        chances = next_card(left[some])
        hit[some] = np.einsum("hsuc,hcsuk->hsuk", chances, best[after[some]])
        one_card[some] = np.einsum("hsuc,hcsuk->hsuk", chances, stand[after[some]])
        if is_free:
            hits[some] = hit[some, ..., :2] @ returns > stand[some, ..., :2] @ returns
        best[some] = np.where(hits[some, ..., None], hit[some], stand[some])
    return np.array([stand, best, one_card])[:, :-1], hit[:-1], hits


def _standing(rows: Array, ends: Array) -> Array:
    showdown = SHOWDOWN[every_hand().total[rows].clip(min=16) - 16]
    fate: Array = ends @ np.stack([showdown > 0, showdown == 0], axis=-1)[:, None].astype(float)
    return fate


def _dealer_ends(left: Array, hits_soft_17: bool, card: int) -> Array:
    """The chance of each end, by up card. `left` runs by hand and shoe, and one hand's shoes differ only in `card`.

    A dealer's hand comes with a chance that is a product of card counts over a product of shoe sizes, whatever
    their order. The other cards' part is the same for many shoes, and in logarithms it is one matrix product.
    """
    drawn, orders = _dealer_hands(hits_soft_17)
    others, which = np.unique(left[:, 0] * (1 - ONE[card]), axis=0, return_inverse=True)
    other, copy = np.nonzero((drawn.max(axis=0) * (1 - ONE[card]))[:, None] > np.arange(drawn.max()))
    # A card that the shoe lacks gets a logarithm so low that the chance is nothing.
    logs = np.log((others[:, other] - copy).clip(min=1e-100)).T
    # The dealer's hands are summed in groups, by how many of `card` they take and how many cards in all.
    groups, group = np.unique(np.stack([drawn[:, card], drawn.sum(axis=1)], axis=1), axis=0, return_inverse=True)
    summed = [
        np.exp(((drawn[some][:, other] > copy) @ logs).clip(min=-300)).T @ orders[some]
        for some in group.ravel() == np.arange(len(groups))[:, None]
    ]
    rest = _ways_to_draw(left[..., card], groups[:, 0]) / _ways_to_draw(left.sum(axis=-1) - 1, groups[:, 1] - 1)
    ends: Array = (rest @ np.stack(summed, axis=1)[which.ravel()]).reshape(*left.shape, 7) / left.clip(min=1)[..., None]
    return ends


def _ways_to_draw(cards: Array, numbers: Array) -> Array:
    """Each of these numbers of cards, in order, from so many."""
    choices = (cards[..., None] - np.arange(-1.0, numbers.max())).clip(min=0)
    choices[..., 0] = 1
    ways: Array = choices.cumprod(axis=-1)[..., numbers]
    return ways


@cache
def _dealer_hands(hits_soft_17: bool) -> tuple[Array, Array]:
    """Every finished hand, with the orders in which it can be drawn, by up card and end."""
    orders: Counter[tuple[int, int]] = Counter()
    for up in range(10):
        drawing, size = Counter({(32**up, up + 1): 1}), 1
        while drawing:
            before, drawing, size = drawing, Counter(), size + 1
            for (key, hard), ways in before.items():
                for card in range(10):
                    new_key, new_hard = key + 32**card, hard + card + 1
                    total = counted_as(new_hard, new_key % 32 > 0)
                    if dealer_draws_on(total, total > new_hard, hits_soft_17):
                        drawing[new_key, new_hard] += ways
                    else:
                        end = BUST if total > 21 else NATURAL if (total, size) == (21, 2) else total - 17
                        orders[new_key, 7 * up + end] += ways
    keys, columns = np.array(list(orders)).T
    keys, rows = np.unique(keys, return_inverse=True)
    table = np.zeros((len(keys), 70))
    table[rows, columns] = list(orders.values())
    return keys[:, None] // _PLACES % 32, table
