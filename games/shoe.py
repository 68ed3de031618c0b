"""The cards of a round that the server deals."""

import random
from collections.abc import Iterable

from games.cards import DECK, Cards

SECURE = random.SystemRandom()


def shuffle(source: random.Random = SECURE, pack: Cards = DECK) -> Cards:
    deck = list(pack)
    source.shuffle(deck)
    return tuple(deck)


def is_whole_deck(cards: Cards, pack: Cards = DECK) -> bool:
    return sorted(cards) == sorted(pack)


class Shoe:
    """A round's decks: the first for the hand, then a fresh one for each playoff round. Each is a shuffled `pack`."""

    def __init__(self, decks: Iterable[Cards] = (), source: random.Random = SECURE, pack: Cards = DECK) -> None:
        self.decks = list(decks)
        self._source, self._pack = source, pack

    def deck(self, number: int) -> Cards:
        while len(self.decks) <= number:
            self.decks.append(shuffle(self._source, self._pack))
        return self.decks[number]

    @classmethod
    def shuffled(cls, pack: Cards = DECK) -> "Shoe":
        return cls([shuffle(pack=pack)], pack=pack)

    @classmethod
    def of(cls, written: Iterable[str], pack: Cards = DECK) -> "Shoe":
        return cls((tuple(deck.split()) for deck in written), pack=pack)

    @property
    def written(self) -> tuple[str, ...]:
        return tuple(" ".join(deck) for deck in self.decks)
