"""How often each card and each class of hand came, against how often it should."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

import msgspec

from casino.wording import in_words
from games.cards import DECK
from games.catalogue import analyst_for
from games.deals import Deal, HandResult
from games.engines.engine import Engine
from reports.statistics.counting import add_counts

GROUPS = (1, 2, 3, 4, 6, 8, 13)  # how many of the rarest, or the commonest, cards are looked at together
# Whether the dealer's hand is turned at all depends a little on its cards, once players can fold unseen.
SELECTION = 0.1
# So do how many cards a round takes from a shoe, and how many rounds come before the cut card. That moves no chance
# by more than this many parts in the size of the shoe.
DRAWING = 2


class Seen(msgspec.Struct, omit_defaults=True):
    rounds: int = 0
    hands: int = 0  # in games whose seats have hands to class
    seat_pairs: int = 0
    house_cards: dict[str, int] = {}
    player_cards: dict[str, int] = {}
    house_classes: dict[str, int] = {}
    player_classes: dict[str, int] = {}  # as dealt; in Let It Ride, with the house's two
    from_begun_shoes: int = 0  # the rounds that went on from an earlier one's shoe

    @property
    def unseen(self) -> int:
        return self.hands - sum(self.player_classes.values())

    def add(self, other: "Seen") -> None:
        self.rounds += other.rounds
        self.hands += other.hands
        self.seat_pairs += other.seat_pairs
        self.from_begun_shoes += other.from_begun_shoes
        for name in ("house_cards", "player_cards", "house_classes", "player_classes"):
            add_counts(getattr(self, name), getattr(other, name))


class CardCounter:
    def __init__(self, engine: Engine) -> None:
        self.lookout = analyst_for(engine.paytable).lookout
        self._seats_have_hands = bool(self.lookout.player_chances)
        self._seen = Seen()
        self._lists: tuple[list[str], ...] = ([], [], [], [])

    def count(self, deal: Deal, results: Sequence[HandResult], from_a_begun_shoe: bool = False) -> None:
        seen, sighting, hands = self._seen, self.lookout.sight(deal, results), len(results) * self._seats_have_hands
        house_cards, player_cards, house_classes, player_classes = self._lists
        seen.rounds += 1
        seen.hands += hands
        seen.seat_pairs += hands * (hands - 1)
        seen.from_begun_shoes += from_a_begun_shoe
        house_cards += sighting.house_cards
        player_classes += sighting.player_classes
        if sighting.house_class:
            house_classes.append(sighting.house_class)
        for hand in deal.hands:
            player_cards += hand.cards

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
    """A wheel's pockets have a watch of their own, which knows their order."""
    tests = [] if engine.has_wheel else [*_card_tests(seen, engine), *_class_tests(seen, engine)]
    if not tests:
        return None
    least = min(tests)
    return least._replace(probability=min(1.0, max(1e-300, least.probability * len(tests))))


def _slack(seen: Seen, engine: Engine) -> float:
    return SELECTION if seen.unseen else DRAWING / len(engine.pack) * engine.has_shoe


def _card_tests(seen: Seen, engine: Engine) -> Iterator[Surprise]:
    # Hands that were folded unseen are mostly low cards, so the rest would always look rigged.
    counts = Counter(seen.house_cards) if seen.unseen else Counter(seen.house_cards) + Counter(seen.player_cards)
    slack, total = _slack(seen, engine), counts.total()
    rarest_first = sorted(DECK, key=counts.__getitem__)
    for size in GROUPS if total else ():
        share = size / len(DECK)
        trials, chance = total, share
        if seen.from_begun_shoes:
            # No card goes back, so the trials are the copies that the shoes held, each of which may have come out.
            held = len(engine.pack) * (seen.rounds - seen.from_begun_shoes)
            trials, chance = round(held * share), total / held
        for cards, side in ((rarest_first[:size], -1), (rarest_first[-size:], 1)):
            number = sum(counts[card] for card in cards)
            tail = _tail(min(number, trials), trials, min(0.99, chance * (1 + side * slack)), side)
            what = " ".join(sorted(cards, key=DECK.index))
            yield Surprise(comb(len(DECK), size) * tail, what, number, total * share)


def _class_tests(seen: Seen, engine: Engine) -> Iterator[Surprise]:
    lookout, slack, dealt = analyst_for(engine.paytable).lookout, _slack(seen, engine), sum(seen.house_classes.values())
    for side in (-1, 1):
        for name, chance in lookout.player_chances.items() if seen.hands else ():
            number, alike = seen.player_classes.get(name, 0), 1 + lookout.seats_alike * seen.seat_pairs / seen.hands
            at_most = number + seen.unseen if side < 0 else number
            tail = _tail(at_most / alike, seen.hands / alike, chance * (1 + side * slack * engine.has_shoe), side)
            yield Surprise(tail, f"{in_words(name)} for the players", number, seen.hands * chance)
        for name, chance in lookout.house_chances.items() if dealt else ():
            number = seen.house_classes.get(name, 0)
            tail = _tail(number, dealt, chance * (1 + side * slack), side)
            yield Surprise(tail, lookout.house_is.format(in_words(name)), number, dealt * chance)


def _tail(number: float, trials: float, chance: float, side: int) -> float:
    """The binomial chance of this many or more, or with a side of -1 this many or fewer."""
    from scipy.special import betainc  # slow to import, and no page needs it

    if side < 0:
        number, chance = trials - number, 1 - chance
    return float(betainc(number, trials - number + 1, chance)) if number > 0 else 1.0
