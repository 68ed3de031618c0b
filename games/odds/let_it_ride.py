"""Let It Ride: the 51,979,200 ways to fall, merged into a few hundred kinds of three and four cards."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from casino.money import Pence
from games.deals import Deal, Hand
from games.engines.engine import remembered
from games.engines.let_it_ride import LetItRide
from games.engines.tens_or_better import LINES, line_of
from games.odds.analyst import Analyst, Choice, Odds, Spot, spread
from games.odds.cache import Counts, counted
from games.odds.enumeration import Array, all_hands, completions, index, line_numbers, merge_rows, rate_all, row_of
from games.odds.lookout import SharedCards


def let_it_ride_draws(ace_low: bool) -> Counts:
    fives = all_hands(5)
    strengths, strength = rate_all(fives, ace_low)
    lines = line_numbers(strengths, LINES, line_of)[strength]
    finishes, kind_of_four = merge_rows(completions(fives, lines, len(LINES))[4])

    fours, threes = all_hands(4), all_hands(3)
    leads_to = np.zeros((len(threes), len(finishes)), dtype=np.int64)
    for last in range(4):
        np.add.at(leads_to, (index(np.delete(fours, last, axis=1)), kind_of_four), 1)
    fourths, kind_of_three = merge_rows(leads_to)

    # Up to suits the house shows a spade, then a spade or a heart; the heart stands for three suits.
    shows = [(first, second) for first in range(0, 52, 4) for second in range(52) if second & 3 < 2 and second != first]
    meetings, house = [], []
    for number, (first, second) in enumerate(shows):
        rows = np.flatnonzero(~np.isin(threes, (first, second)).any(axis=1))
        four = np.sort(np.insert(threes[rows], 0, first, axis=1), axis=1)
        five = np.sort(np.insert(four, 0, second, axis=1), axis=1)
        kinds = (kind_of_three[rows], kind_of_four[index(four)], lines[index(five)])
        met, ways = np.unique(np.ravel_multi_index(kinds, (len(fourths), *finishes.shape)), return_counts=True)
        meetings.append(np.array([np.full(len(met), number), met, ways], dtype=np.int32))
        house.append(3 if second & 3 else 1)
    return {
        "finishes": finishes,  # for each kind of four cards, the last cards that make each line
        "fourths": fourths,  # for each kind of three cards, the next cards that make each kind of four
        "kind_of_four": kind_of_four.astype(np.int16),
        "kind_of_three": kind_of_three.astype(np.int16),
        "meetings": np.concatenate(meetings, axis=1),  # for each pair of house cards, the players' hands by kind
        "house_weights": np.array(house),
    }


class Strategy(NamedTuple):
    nets: Array  # by bets riding less one, and line
    rides_first: Array  # by kind of three
    rides_second: Array  # by whether the first rode, and kind of four


class LetItRideAnalyst(Analyst[LetItRide]):
    lookout_class = SharedCards
    shared_part_of_a_misplay = 0.2

    @cached_property
    def counts(self) -> Counts:
        return counted(let_it_ride_draws, self.ace_low)

    def main_odds(self, stake: Pence) -> Odds:
        fourths = self.counts["fourths"] * np.bincount(self.counts["kind_of_three"])[:, None]
        rides = self._strategy(stake).rides_first
        return self._played_out(stake, pulled=fourths[~rides].sum(axis=0), rode=fourths[rides].sum(axis=0))

    def side_odds(self, stake: Pence, meter: Pence | None) -> Odds:
        ways = np.bincount(self.counts["kind_of_four"]) @ self.counts["finishes"] // 5
        return self.by_lines("bonus", stake, dict(zip(LINES, ways, strict=True)))

    def best(self, spot: Spot) -> Choice:
        strategy = self._strategy(spot.stake)
        if spot.earlier:
            rides = strategy.rides_second[spot.earlier.count("ride"), self._kind(spot)]
        else:
            rides = strategy.rides_first[self._kind(spot)]
        return "ride" if rides else "pull"

    def prospect(self, spot: Spot, choice: Choice) -> Odds:
        return self._after(spot.stake, self._kind(spot), (*spot.earlier, choice))

    def choices_made(self, deal: Deal, hand: Hand) -> Iterator[tuple[Spot, Choice]]:
        first, second = hand.decisions
        yield Spot(hand.stake, hand.cards), first
        yield Spot(hand.stake, hand.cards, self.engine.shown(deal.house_cards)[:1], (first,)), second

    def chance_that_the_next_card_rides(self, spot: Spot) -> float:
        """How often someone who knew the house's next card would let this bet ride."""
        return self._next_card_rides[len(spot.earlier)][self._kind(spot)]

    @cached_property
    def _next_card_rides(self) -> tuple[list[float], list[float]]:
        strategy, counts = self._strategy(self.usual_stake), self.counts
        first = counts["fourths"] @ strategy.rides_second[0] / 49
        second = counts["finishes"] @ (strategy.nets[0] > 0) / 48
        return first.tolist(), second.tolist()

    def seat_covariance(self, wager: str) -> float:
        return self._covariances.get(wager, 0.0)

    @cached_property
    def _covariances(self) -> dict[str, float]:
        counts, stake = self.counts, self.usual_stake
        house, met, ways = counts["meetings"]
        three, four, line = np.unravel_index(met, (len(counts["fourths"]), *counts["finishes"].shape))
        strategy = self._strategy(stake)
        rode = strategy.rides_first[three].astype(int)
        nets = {
            "bet": strategy.nets[rode + strategy.rides_second[rode, four], line],
            "bonus": np.array([self.engine.bonus(stake, name).net for name in LINES])[line],
        }
        return {
            wager: spread(np.bincount(house, ways * net / stake) / np.bincount(house, ways), counts["house_weights"])
            for wager, net in nets.items()
        }

    @remembered
    def _after(self, stake: Pence, kind: int, decisions: tuple[Choice, ...]) -> Odds:
        if len(decisions) == 2:
            return Odds.of(stake, self._outcomes(stake, 1 + decisions.count("ride"), self.counts["finishes"][kind]))
        fourths, rode = self.counts["fourths"][kind], "ride" in decisions
        return self._played_out(stake, pulled=fourths * (not rode), rode=fourths * rode)

    @remembered
    def _strategy(self, stake: Pence) -> Strategy:
        nets = np.array([[self.engine.bet(stake, line, riding).net for line in LINES] for riding in (1, 2, 3)])
        worth = nets @ self.counts["finishes"].T
        # Strictly better, because two choices worth the same pull.
        rides_second = worth[1:] > worth[:-1]
        pulled, rode = np.maximum(worth[1:], worth[:-1]) @ self.counts["fourths"].T
        return Strategy(nets, rode > pulled, rides_second)

    def _played_out(self, stake: Pence, *, pulled: Array, rode: Array) -> Odds:
        """The odds of these kinds of four cards, the first bet having been pulled or let ride."""
        second = self._strategy(stake).rides_second
        fours = (pulled * ~second[0], pulled * second[0] + rode * ~second[1], rode * second[1])
        finishes = self.counts["finishes"]
        return Odds.of(stake, (row for n in range(3) for row in self._outcomes(stake, n + 1, fours[n] @ finishes)))

    def _outcomes(self, stake: Pence, riding: int, finishes: Array) -> Iterator[tuple[str, Pence, int]]:
        for line, ways in zip(LINES, finishes.tolist(), strict=True):
            if ways:
                result = self.engine.bet(stake, line, riding)
                yield result.reason, result.net, ways

    def _kind(self, spot: Spot) -> int:
        kinds = self.counts["kind_of_four" if spot.earlier else "kind_of_three"]
        return int(kinds[row_of(spot.cards + spot.house_cards)])
