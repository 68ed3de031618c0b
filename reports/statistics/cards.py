"""How often each card and each class of hand came, against how often it should."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from math import comb
from typing import NamedTuple

import msgspec
import numpy as np

from casino.wording import in_words
from games.cards import DECK
from games.deals import Deal, HandResult
from games.engines.engine import Engine
from games.hands import FIVE_CARD_CLASSES, THREE_CARD_CLASSES, rate
from games.odds.cache import Counts, counted
from games.odds.enumeration import all_hands, line_numbers, rate_all
from reports.statistics.tally import add_counts

GROUPS = (1, 2, 3, 4, 6, 8, 13)  # how many of the rarest, or the commonest, cards are looked at together
# Whether the dealer's hand is turned at all depends a little on its cards, once players can fold unseen.
SELECTION = 0.1
# Let It Ride's seats share two cards. No class of hand is correlated between them by more than this.
SHARED_CARDS = 0.1


class Seen(msgspec.Struct, omit_defaults=True):
    rounds: int = 0
    hands: int = 0
    seat_pairs: int = 0
    house_cards: dict[str, int] = {}
    player_cards: dict[str, int] = {}
    house_classes: dict[str, int] = {}
    player_classes: dict[str, int] = {}  # as dealt; in Let It Ride, with the house's two

    @property
    def unseen(self) -> int:
        return self.hands - sum(self.player_classes.values())

    def add(self, other: "Seen") -> None:
        self.rounds += other.rounds
        self.hands += other.hands
        self.seat_pairs += other.seat_pairs
        for name in ("house_cards", "player_cards", "house_classes", "player_classes"):
            add_counts(getattr(self, name), getattr(other, name))


class CardCounter:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._seen = Seen()
        self._lists: tuple[list[str], ...] = ([], [], [], [])

    def count(self, deal: Deal, results: Sequence[HandResult]) -> None:
        engine, seen, ace_low = self.engine, self._seen, self.engine.rules.ace_low
        house_cards, player_cards, house_classes, player_classes = self._lists
        seen.rounds += 1
        seen.hands += len(results)
        seen.seat_pairs += len(results) * (len(results) - 1)
        if _has_a_dealer(engine):
            if len(deal.house_cards) == engine.hand_size:
                house_cards += deal.house_cards
                house_classes.append(rate(deal.house_cards, ace_low=ace_low).name)
        elif not engine.is_machine:  # how many cards a machine draws depends on the cards that it dealt
            house_cards += deal.house_cards
        for hand, result in zip(deal.hands, results, strict=True):
            player_cards += hand.cards
            if result.hand:
                player_classes.append(rate(hand.cards, ace_low=ace_low).name if engine.is_machine else result.hand)

    def finish(self) -> Seen:
        seen = self._seen
        seen.house_cards, seen.player_cards, seen.house_classes, seen.player_classes = (
            dict(Counter(each)) for each in self._lists
        )
        return seen


class Surprise(NamedTuple):
    probability: float  # allowing for everything else that was looked at
    what: str
    seen: int
    expected: float


def greatest_surprise(seen: Seen, engine: Engine) -> Surprise | None:
    tests = [*_card_tests(seen), *_class_tests(seen, engine)]
    if not tests:
        return None
    least = min(tests)
    return least._replace(probability=min(1.0, max(1e-300, least.probability * len(tests))))


def class_chances(engine: Engine) -> dict[str, float]:
    """For the hand that `Seen` counts as the player's."""
    return _class_chances(3 if engine.hand_size == 3 and _has_a_dealer(engine) else 5, engine.rules.ace_low)


def _card_tests(seen: Seen) -> Iterator[Surprise]:
    # Hands that were folded unseen are mostly low cards, so the rest would always look rigged.
    counts = Counter(seen.house_cards) if seen.unseen else Counter(seen.house_cards) + Counter(seen.player_cards)
    slack, total = SELECTION if seen.unseen else 0, counts.total()
    rarest_first = sorted(DECK, key=counts.__getitem__)
    for size in GROUPS if total else ():
        share = size / len(DECK)
        for cards, side in ((rarest_first[:size], -1), (rarest_first[-size:], 1)):
            number = sum(counts[card] for card in cards)
            chance = comb(len(DECK), size) * _tail(number, total, share * (1 + side * slack), side)
            yield Surprise(chance, " ".join(sorted(cards, key=DECK.index)), number, total * share)


def _class_tests(seen: Seen, engine: Engine) -> Iterator[Surprise]:
    alike = 1 + SHARED_CARDS * seen.seat_pairs / seen.hands if seen.hands and not _has_a_dealer(engine) else 1
    dealt, slack = sum(seen.house_classes.values()), SELECTION if seen.unseen else 0
    for name, chance in class_chances(engine).items():
        for side in (-1, 1):
            if seen.hands:
                number = seen.player_classes.get(name, 0)
                at_most = number + seen.unseen if side < 0 else number
                tail = _tail(at_most / alike, seen.hands / alike, chance, side)
                yield Surprise(tail, f"{in_words(name)} for the players", number, seen.hands * chance)
            if dealt:
                number = seen.house_classes.get(name, 0)
                tail = _tail(number, dealt, chance * (1 + side * slack), side)
                yield Surprise(tail, f"{in_words(name)} for the dealer", number, dealt * chance)


def _tail(number: float, trials: float, chance: float, side: int) -> float:
    """The binomial chance of this many or more, or with a side of -1 this many or fewer."""
    from scipy.special import betainc  # slow to import, and no page needs it

    if side < 0:
        number, chance = trials - number, 1 - chance
    return float(betainc(number, trials - number + 1, chance)) if number > 0 else 1.0


def _has_a_dealer(engine: Engine) -> bool:
    return "fold" in engine.walk_away


def hand_classes(ace_low: bool) -> Counts:
    counts = {}
    for size, classes in ((3, THREE_CARD_CLASSES), (5, FIVE_CARD_CLASSES)):
        strengths, strength = rate_all(all_hands(size), ace_low or size == 3)
        counts[str(size)] = np.bincount(line_numbers(strengths, classes, lambda each: each.name)[strength])
    return counts


@cache
def _class_chances(size: int, ace_low: bool) -> dict[str, float]:
    ways = counted(hand_classes, ace_low)[str(size)]
    return dict(zip(THREE_CARD_CLASSES if size == 3 else FIVE_CARD_CLASSES, (ways / ways.sum()).tolist(), strict=True))
