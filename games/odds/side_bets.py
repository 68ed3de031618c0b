"""The ways to each line of a side bet that reads cards."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement
from math import comb, prod

import numpy as np

from games.cards import DECK
from games.hands import FIVE_CARD_CLASSES
from games.odds.cache import Counts, kept
from games.odds.enumeration import Array, all_hands, merge_rows, suit_masks, up_to_suits
from games.side_bets import SIX_CARD_BONUS, best_five_line
from games.wagers import SideBet


@cache
def line_ways(bet: SideBet, decks: int) -> dict[str, int]:
    if bet == SIX_CARD_BONUS:
        ways, weights = six_cards_by_dealer()
        return dict(zip(FIVE_CARD_CLASSES, (weights @ ways).tolist(), strict=True))
    size = bet.own + bet.house
    counts = kept(f"{bet.line_of.__name__}-{size}-of-{decks}", lambda: _one_by_one(bet, size, decks))
    return {line: int(ways) for line, ways in counts.items()}


def _one_by_one(bet: SideBet, size: int, decks: int) -> Counts:
    ways: Counter[str] = Counter()
    for cards in combinations_with_replacement(DECK, size):
        if its_ways := prod(comb(decks, cards.count(card)) for card in set(cards)):
            ways[bet.line_of(cards)] += its_ways
    return {line: np.array(number) for line, number in ways.items()}


@cache
def six_cards_by_dealer() -> tuple[Array, Array]:
    """For each dealer's hand up to suits, the player's hands by class; and how many hands it stands for."""
    counts = kept("six_card_classes", _six_card_classes)
    return counts["ways"], counts["weights"]


def _six_card_classes() -> Counts:
    """Six cards make the better of what their ranks make and what their longest suit makes."""
    hands = all_hands(3)
    rank_sets, ranks_of = merge_rows(hands >> 2)
    masks, bits = suit_masks(hands), (np.uint64(1) << hands.astype(np.uint64)).sum(axis=1)
    by_ranks = np.array([[_of_ranks(tuple(sorted(a + b))) for b in rank_sets.tolist()] for a in rank_sets.tolist()])
    by_suit = np.array([_of_a_suit(mask) for mask in range(1 << 13)])
    rows, weights = up_to_suits(hands)
    ways = []
    for row in rows:
        suit = np.bincount(hands[row] & 3).argmax()  # a flush needs two of the dealer's cards
        classes = np.maximum(by_ranks[ranks_of[row]][ranks_of], by_suit[masks[:, suit] | masks[row, suit]])
        ways.append(np.bincount(classes[bits & bits[row] == 0], minlength=len(FIVE_CARD_CLASSES)))
    return {"ways": np.array(ways), "weights": weights}


@cache
def _of_ranks(ranks: tuple[int, ...]) -> int:
    if max(Counter(ranks).values()) > 4:
        return 0
    return FIVE_CARD_CLASSES.index(best_five_line(tuple(DECK[4 * rank + n % 4] for n, rank in enumerate(ranks))))


def _of_a_suit(mask: int) -> int:
    cards = tuple(DECK[4 * rank] for rank in range(13) if mask >> rank & 1)
    return FIVE_CARD_CLASSES.index(best_five_line(cards)) if len(cards) in (5, 6) else 0
