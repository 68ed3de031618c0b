"""What a poker hand is worth."""

from collections import Counter
from functools import cache, lru_cache
from typing import NamedTuple

from games.cards import ACE, DECK, RANK_OF, Cards

FIVE_CARD_CLASSES = (
    "high_card",
    "pair",
    "two_pair",
    "three_of_a_kind",
    "straight",
    "flush",
    "full_house",
    "four_of_a_kind",
    "straight_flush",
    "royal_flush",
)
THREE_CARD_CLASSES = ("high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush")

_CLASS_OF_GROUPS = {
    (4, 1): "four_of_a_kind",
    (3, 2): "full_house",
    (3, 1, 1): "three_of_a_kind",
    (2, 2, 1): "two_pair",
    (2, 1, 1, 1): "pair",
    (3,): "three_of_a_kind",
    (2, 1): "pair",
}
# Three bits for each rank: the sum over a hand counts its ranks, whatever their order.
_RANK_BITS = {card: 1 << 3 * RANK_OF[card] for card in DECK}


class Strength(NamedTuple):
    """A better hand is a greater Strength."""

    order: int
    ranks: tuple[int, ...]  # the tie-break, weightiest first
    name: str

    def line(self, paying_pair: int, called: str) -> str:
        """The paytable line, where pairs from `paying_pair` up have a line of their own."""
        if self.name != "pair":
            return self.name
        return called if self.ranks[0] >= paying_pair else "low_pair"


@lru_cache(maxsize=64)  # a hand is rated several times while its round is settled and checked
def rate(cards: Cards, *, ace_low: bool = True) -> Strength:
    """Rate three or five cards."""
    tally, suit, suited = 0, cards[0][-1], True
    for card in cards:
        tally += _RANK_BITS[card]
        if card[-1] != suit:
            suited = False
    return _rate(tally, suited, ace_low)


@cache
def _rate(tally: int, suited: bool, ace_low: bool) -> Strength:
    held = Counter({rank: count for rank in reversed(range(13)) if (count := tally >> 3 * rank & 7)})
    ranks, groups = zip(*held.most_common(), strict=True)
    size = held.total()
    name = _CLASS_OF_GROUPS.get(groups)
    if name is None:
        if ace_low and ranks[0] == ACE and ranks[1] == size - 2:
            ranks = (*ranks[1:], -1)
        if ranks[0] - ranks[-1] != size - 1:
            name = "flush" if suited else "high_card"
        elif not suited:
            name = "straight"
        else:
            name = "royal_flush" if size == 5 and ranks[0] == ACE else "straight_flush"
    classes = FIVE_CARD_CLASSES if size == 5 else THREE_CARD_CLASSES
    return Strength(classes.index(name), ranks, name)
