"""The cards of a round that the server deals."""

import random
from collections.abc import Iterable

from games.cards import DECK, Cards

SECURE = random.SystemRandom()


def shuffle(source: random.Random = SECURE) -> Cards:
    deck = list(DECK)
    source.shuffle(deck)
    return tuple(deck)


def is_whole_deck(cards: Cards) -> bool:
    return len(cards) == len(DECK) and set(cards) == set(DECK)


class Shoe:
    """A round's decks: the first for the hand, then a fresh one for each playoff round."""

    def __init__(self, decks: Iterable[Cards] = (), source: random.Random = SECURE) -> None:
        self.decks = list(decks)
        self._source = source

    def deck(self, number: int) -> Cards:
        while len(self.decks) <= number:
            self.decks.append(shuffle(self._source))
        return self.decks[number]

    @classmethod
    def shuffled(cls) -> "Shoe":
        return cls([shuffle()])

    @classmethod
    def of(cls, written: Iterable[str]) -> "Shoe":
        return cls(tuple(deck.split()) for deck in written)

    @property
    def written(self) -> tuple[str, ...]:
        return tuple(" ".join(deck) for deck in self.decks)
