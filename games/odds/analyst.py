"""What every analyst answers: a wager's odds, the best choice, and what another choice costs."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from math import gcd, sqrt
from typing import Any, ClassVar, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np

from casino.money import Pence
from casino.wording import in_words
from games.cards import Cards
from games.deals import Action, Deal, Hand, HandResult
from games.engines.engine import Engine, remembered
from games.odds.enumeration import Array
from games.odds.habits import Habits
from games.odds.lookout import Lookout
from games.odds.side_bets import line_ways
from games.paytables.terms import paying_line, setting_in_words

E = TypeVar("E", bound=Engine)
Choice: TypeAlias = str | frozenset[str]  # a decision, or the cards to hold


class Outcome(NamedTuple):
    label: str
    net: Pence
    ways: int


@dataclass(frozen=True)
class Odds:
    """The exact distribution of one wager's net, at one stake."""

    stake: Pence
    outcomes: tuple[Outcome, ...]

    @classmethod
    def of(cls, stake: Pence, outcomes: Iterable[tuple[str, Pence, Any]]) -> "Odds":
        merged: Counter[tuple[str, Pence]] = Counter()
        for label, net, ways in outcomes:
            merged[label, net] += int(ways)
        return cls(stake, tuple(Outcome(label, net, ways) for (label, net), ways in merged.items() if ways))

    @cached_property
    def ways(self) -> int:
        return sum(outcome.ways for outcome in self.outcomes)

    @cached_property
    def mean(self) -> Fraction:
        """The player's expected net, in pence."""
        return Fraction(sum(net * ways for _, net, ways in self.outcomes), self.ways)

    @cached_property
    def variance(self) -> Fraction:
        return Fraction(sum(net * net * ways for _, net, ways in self.outcomes), self.ways) - self.mean**2

    @property
    def best_first(self) -> list[Outcome]:
        return sorted(self.outcomes, key=lambda outcome: -outcome.net)

    @property
    def house_edge(self) -> Fraction:
        return -self.mean / self.stake

    @property
    def standard_deviation(self) -> float:
        return sqrt(self.variance) / self.stake


class Spot(NamedTuple):
    """All that a player knows when making a choice."""

    stake: Pence
    cards: Cards
    house_cards: Cards = ()
    earlier: tuple[str, ...] = ()


class Misplay(NamedTuple):
    """A departure from best play: what it gave up, and the odds that it took in place of the best ones."""

    wager: str
    cost: Fraction
    taken: Odds | None = None
    missed: Odds | None = None


class RuleEffect(NamedTuple):
    """What one rule adds to the edge. Taken in order, they add up to it."""

    rule: str
    setting: object
    usual: object
    adds: float

    @property
    def settings_in_words(self) -> tuple[str, str]:
        return setting_in_words(self.setting), setting_in_words(self.usual)


class Chart(NamedTuple):
    """Best play, in short codes."""

    across: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[str]]
    key: Mapping[str, str]  # a code may also end in a *
    note: str


class Analyst(ABC, Generic[E]):
    lookout_class: ClassVar[type[Lookout]] = Lookout
    habits_class: ClassVar[type[Habits]] = Habits
    has_one_result: ClassVar[bool] = False  # every bet of a round hangs on the same fall
    # How much of the spread that a misplay adds comes from the house's cards, and so is shared with other seats.
    # It is an estimate, which benchmarks/false_alarms.py checks.
    shared_part_of_a_misplay: ClassVar[float] = 0.85

    def __init__(self, engine: E) -> None:
        self.engine = engine
        self.ace_low = engine.rules.ace_low
        self.lookout = self.lookout_class(self)
        self._odds = lru_cache(maxsize=8192)(self.odds_of)

    def odds(self, wager: str, stake: Pence, meter: Pence | None = None) -> Odds:
        """The odds under best play."""
        return self._odds(wager, stake, None if wager == self.engine.wagers[0] else meter)

    def odds_of(self, wager: str, stake: Pence, meter: Pence | None) -> Odds:
        engine = self.engine
        if wager in engine.offered and (reads := engine.offered[wager].reads):
            return self.by_lines(wager, stake, line_ways(reads, engine.rules.decks))
        return self.main_odds(stake) if wager == engine.wagers[0] else self.side_odds(stake, meter)

    def by_lines(self, wager: str, stake: Pence, ways: Mapping[str, int]) -> Odds:
        """A side bet's odds, from the ways to each of its lines."""
        lines = ((paying_line(line, self.engine.pays[wager]), number) for line, number in ways.items())
        return Odds.of(stake, ((in_words(line), self.engine.side_bet(wager, stake, line).net, n) for line, n in lines))

    def mean(self, wager: str, stake: Pence, meter: Pence | None = None) -> Fraction:
        return self.odds(wager, stake, meter).mean

    def worth(self, deal: Deal, hand: Hand) -> float:
        """What the main wager was worth above a fold, before the player chose. Games with no fold leave it at 0."""
        return 0.0

    @property
    def usual_stake(self) -> Pence:
        return 100

    def stake_for(self, wager: str, stake: Pence | None = None) -> Pence:
        """This stake or the usual one, unless the paytable fixes the wager's."""
        is_fixed = wager in self.engine.offered and self.engine.offered[wager].is_fixed
        return self.engine.rules.side_stake if is_fixed else stake or self.usual_stake

    def best_action(self, hand: Hand, house_cards: Cards) -> Action:
        """The best next decision, given the house's cards that are face up."""
        choice = self.best(Spot(hand.stake, hand.cards, house_cards, hand.decisions))
        if isinstance(choice, str):
            return Action(choice, hand.seat)
        return Action("hold", hand.seat, tuple(card for card in hand.cards if card in choice))

    def misplays(self, deal: Deal, hand: Hand) -> Iterator[Misplay]:
        """Each departure from best play in a finished hand whose cards were seen."""
        for spot, choice in self.choices_made(deal, hand):
            best = self.best(spot)
            if choice != best:
                taken, missed = self.prospect(spot, choice), self.prospect(spot, best)
                yield Misplay(self.engine.wagers[0], missed.mean - taken.mean, taken, missed)

    @abstractmethod
    def main_odds(self, stake: Pence) -> Odds: ...

    @abstractmethod
    def side_odds(self, stake: Pence, meter: Pence | None) -> Odds:
        """Of the game's second wager."""

    @abstractmethod
    def best(self, spot: Spot) -> Choice: ...

    @abstractmethod
    def prospect(self, spot: Spot, choice: Choice) -> Odds:
        """The main wager's odds after this choice, with best play from then on."""

    @abstractmethod
    def choices_made(self, deal: Deal, hand: Hand) -> Iterator[tuple[Spot, Choice]]: ...

    def seat_covariance(self, wager: str) -> float:
        """The covariance of two seats' nets in one round, for each unit of stake × stake.

        It is taken as the variance, over the house's cards, of what one seat can expect against them.
        """
        return 0.0

    @property
    def fall_ways(self) -> Sequence[int]:
        """Where bets at several seats hang on one event, the ways to each fall of it."""
        return ()

    def nets_by_fall(self, hand: Hand, result: HandResult) -> Sequence[Array | None]:
        """For each of the result's wagers that hangs on that event, its net at each fall."""
        return (None,) * len(result.wagers)

    def rule_effects(self) -> list[RuleEffect]:
        return []

    def chart(self) -> Chart | None:
        return None


@remembered
def folded(stake: Pence) -> Odds:
    return Odds.of(stake, [("Fold", -stake, 1)])


def lowest_terms(nets: Iterable[Pence]) -> tuple[int, ...]:
    """Nets with their common factor taken out, so that most stakes share one strategy."""
    nets = tuple(nets)
    factor = gcd(*nets) or 1
    return tuple(net // factor for net in nets)


def spread(values: Array, weights: Array) -> float:
    """A weighted variance."""
    return float(np.average((values - np.average(values, weights=weights)) ** 2, weights=weights))
