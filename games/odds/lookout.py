"""What is counted of a game's rounds to see whether they are fair, and how often each thing should come."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from games.cards import Cards
from games.deals import Deal, HandResult
from games.hands import FIVE_CARD_CLASSES, THREE_CARD_CLASSES, rate
from games.odds.cache import Counts, counted
from games.odds.enumeration import all_hands, line_numbers, rate_all

if TYPE_CHECKING:
    from games.odds.analyst import Analyst


class Sighting(NamedTuple):
    """One round's."""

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

    @property
    def house_chances(self) -> Mapping[str, float]:
        return {}

    @property
    def player_chances(self) -> Mapping[str, float]:
        return {}


class AgainstADealer(Lookout):
    def sight(self, deal: Deal, results: Sequence[HandResult]) -> Sighting:
        seen, house = [result.hand for result in results if result.hand], deal.house_cards
        if len(house) < self.engine.hand_size:
            return Sighting(player_classes=seen)
        return Sighting(house, rate(house, ace_low=self.analyst.ace_low).name, seen)

    @property
    def player_chances(self) -> Mapping[str, float]:
        return poker_chances(self.engine.hand_size, self.analyst.ace_low)

    house_chances = player_chances


class _FiveCards(Lookout):
    @property
    def player_chances(self) -> Mapping[str, float]:
        return poker_chances(5, self.analyst.ace_low)


class SharedCards(_FiveCards):
    seats_alike = 0.1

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
