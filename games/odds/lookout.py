"""What is counted of a game's rounds to see whether they are fair, and how often each thing should come."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations_with_replacement
from math import comb, prod
from operator import add
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias, TypeVar

import numpy as np

from games.cards import RANKS, SUITS, Cards
from games.deals import Deal, Hand, HandResult
from games.hands import FIVE_CARD_CLASSES, THREE_CARD_CLASSES, Strength, rate
from games.odds.cache import Counts, counted
from games.odds.enumeration import all_hands, line_numbers, rate_all

if TYPE_CHECKING:
    from games.odds.analyst import Analyst


Standing: TypeAlias = tuple[float, float]  # the shares of all hands that are worse, and that are no better
UNSEEN: Standing = (0, 0)
K = TypeVar("K", bound=Hashable)


class Sighting(NamedTuple):
    """What is counted of one round."""

    house_cards: Cards = ()
    house_class: str = ""
    player_classes: Sequence[str] = ()  # one for each hand that was seen


class Lookout:
    """The seats' own cards are always counted."""

    house_is: ClassVar[str] = "{} for the dealer"
    seats_alike: ClassVar[float] = 0  # no class of hand is correlated between two seats by more than this

    def __init__(self, analyst: "Analyst[Any]") -> None:
        self.analyst, self.engine = analyst, analyst.engine

    def sight(self, deal: Deal, results: Sequence[HandResult]) -> Sighting:
        return Sighting(deal.house_cards)

    def standing(self, hand: Hand, house_cards: Cards) -> Standing | None:
        """Where the hand that a seat was dealt stands among all that it might have been. None if seats have none."""
        return None

    @property
    def house_chances(self) -> Mapping[str, float]:
        return {}

    @property
    def player_chances(self) -> Mapping[str, float]:
        return {}


class _Poker(Lookout):
    def standing(self, hand: Hand, house_cards: Cards) -> Standing:
        return self._standing_of(hand.cards) if len(hand.cards) == self.engine.hand_size else UNSEEN

    def _standing_of(self, cards: Cards) -> Standing:
        ace_low = self.analyst.ace_low or len(cards) == 3
        return poker_standings(len(cards), ace_low)[rate(cards, ace_low=ace_low)]


class AgainstADealer(_Poker):
    def sight(self, deal: Deal, results: Sequence[HandResult]) -> Sighting:
        seen, house = [result.hand for result in results if result.hand], deal.house_cards
        if len(house) < self.engine.hand_size:
            return Sighting(player_classes=seen)
        return Sighting(house, rate(house, ace_low=self.analyst.ace_low).name, seen)

    @property
    def player_chances(self) -> Mapping[str, float]:
        return poker_chances(self.engine.hand_size, self.analyst.ace_low)

    house_chances = player_chances


class _FiveCards(_Poker):
    @property
    def player_chances(self) -> Mapping[str, float]:
        return poker_chances(5, self.analyst.ace_low)


class SharedCards(_FiveCards):
    seats_alike = 0.1

    def standing(self, hand: Hand, house_cards: Cards) -> Standing:
        cards = self.engine.final_cards(hand, house_cards)
        return self._standing_of(cards) if len(cards) == 5 else super().standing(hand, house_cards)

    def sight(self, deal: Deal, results: Sequence[HandResult]) -> Sighting:
        return Sighting(deal.house_cards, "", [result.hand for result in results if result.hand])


class BeforeTheDraw(_FiveCards):
    """How many cards a machine draws depends on those that it dealt, so only the deal is counted."""

    def sight(self, deal: Deal, results: Sequence[HandResult]) -> Sighting:
        return Sighting(player_classes=[rate(hand.cards, ace_low=self.analyst.ace_low).name for hand in deal.hands])


def hand_classes(ace_low: bool) -> Counts:
    counts = {}
    for size, classes in ((3, THREE_CARD_CLASSES), (5, FIVE_CARD_CLASSES)):
        strengths, strength = rate_all(all_hands(size), ace_low or size == 3)
        counts[str(size)] = np.bincount(line_numbers(strengths, classes, lambda each: each.name)[strength])
    return counts


@cache
def poker_chances(size: int, ace_low: bool) -> dict[str, float]:
    ways = counted(hand_classes, ace_low)[str(size)]
    return dict(zip(THREE_CARD_CLASSES if size == 3 else FIVE_CARD_CLASSES, (ways / ways.sum()).tolist(), strict=True))


def standings(ways: Mapping[K, float], worst_first: Iterable[K]) -> dict[K, Standing]:
    found, so_far, total = {}, 0.0, sum(ways.values())
    for hand in worst_first:
        found[hand] = so_far / total, (so_far + ways[hand]) / total
        so_far += ways[hand]
    return found


@cache
def poker_standings(size: int, ace_low: bool) -> dict[Strength, Standing]:
    ways: Counter[Strength] = Counter()
    for ranks in combinations_with_replacement(RANKS, size):
        flushes = len(SUITS) * (len(set(ranks)) == size)
        if number := prod(comb(len(SUITS), held) for held in Counter(ranks).values()):
            ways[rate(tuple(map(add, ranks, SUITS * 2)), ace_low=ace_low)] += number - flushes
        if flushes:
            ways[rate(tuple(rank + SUITS[0] for rank in ranks), ace_low=ace_low)] += flushes
    return standings(ways, sorted(ways))
