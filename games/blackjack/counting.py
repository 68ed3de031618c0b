"""The Hi-Lo count. Other counts agree with it closely, so it finds their users too."""

from collections.abc import Iterable

from games.cards import DECK, POINTS, Card

_TAG = {card: 1 if 2 <= points <= 6 else -1 if points in (1, 10) else 0 for card, points in POINTS.items()}
VARIANCE_OF_A_CARD = sum(tag * tag for tag in _TAG.values()) / len(DECK)
A_POINT_OF_COUNT = 0.005  # the usual estimate of what it takes off the house's edge


def hi_lo(cards: Iterable[Card]) -> int:
    return sum([_TAG[card] for card in cards])


def true_count(running: float, cards_left: int) -> float:
    return running * len(DECK) / cards_left
