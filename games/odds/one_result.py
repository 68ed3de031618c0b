"""The odds of a game in which one result settles every bet. All that it needs is the ways to each result."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from casino.money import Pence
from casino.refusals import Refused
from games.deals import Bet, Deal, Hand, HandResult
from games.engines.engine import remembered
from games.engines.one_result import OneResult
from games.odds.analyst import Analyst, Choice, Odds, Spot
from games.odds.enumeration import Array
from games.odds.lookout import Lookout, Sighting

R = TypeVar("R", bound=OneResult[Any])


class OfResults(Lookout):
    house_is = "{}"
    analyst: "OneResultAnalyst[Any]"

    def sight(self, deal: Deal, results: Sequence[HandResult]) -> Sighting:
        return Sighting(deal.house_cards, self.analyst.class_of(self.engine.fall_of(deal)))

    @cached_property
    def house_chances(self) -> Mapping[str, float]:
        ways: Counter[str] = Counter()
        for fall, its_ways in zip(self.engine.falls, self.analyst.fall_ways, strict=True):
            ways[self.analyst.class_of(fall)] += its_ways
        return {name: its_ways / ways.total() for name, its_ways in ways.items()}


class OneResultAnalyst(Analyst[R]):
    lookout_class = OfResults
    has_one_result = True

    @property
    @abstractmethod
    def fall_ways(self) -> Sequence[int]:
        """For each of the engine's `falls`."""

    def class_of(self, fall: Any) -> str:
        """What the lookout counts it as."""
        return str(fall)

    def odds_of(self, wager: str, stake: Pence, meter: Pence | None) -> Odds:
        engine = self.engine
        bet = Bet(next(name for name in engine.every_bet if engine.wager_of(name) == wager), stake)
        results = (engine.pay_bets([bet], fall)[0] for fall in engine.falls)
        return Odds.of(stake, ((r.reason, r.net, ways) for r, ways in zip(results, self.fall_ways, strict=True)))

    def nets_by_fall(self, hand: Hand, result: HandResult) -> Sequence[Array | None]:
        if self.engine.rules.max_payout:  # a clip falls on the seat's bets together
            return self._nets(hand.bets)
        return [self._nets((bet,))[0] for bet in hand.bets]

    @remembered
    def _nets(self, bets: tuple[Bet, ...]) -> list[Array]:
        return list(np.array([[r.net for r in self.engine.pay_bets(bets, fall)] for fall in self.engine.falls]).T)

    def main_odds(self, stake: Pence) -> Odds:
        return self.odds(self.engine.wagers[0], stake)

    def side_odds(self, stake: Pence, meter: Pence | None) -> Odds:
        return self.odds(self.engine.wagers[1], stake)

    def choices_made(self, deal: Deal, hand: Hand) -> Iterator[tuple[Spot, Choice]]:
        return iter(())

    def best(self, spot: Spot) -> Choice:
        raise Refused("bad_decision", f"{self.engine.title} has no decisions.")

    def prospect(self, spot: Spot, choice: Choice) -> Odds:
        raise Refused("bad_decision", f"{self.engine.title} has no decisions.")
