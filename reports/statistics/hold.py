"""A wager's win, split into its parts and judged against the edge."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from math import erfc, sqrt
from typing import Any

from casino.money import Pence
from games.odds.analyst import Analyst, Odds
from reports.statistics.distribution import Total
from reports.statistics.tally import Tally, rounded_up

VERDICT_BELOW = 0.001
TOO_FEW_HANDS = 100
MOST_KINDS_OF_BET = 300
ALL_BETS = "all_bets_together"  # stands for a wager, where they all hang on one result


@dataclass(frozen=True)
class Hold:
    """All from the house's side. `win` is the sum of the four parts, to the penny."""

    analyst: Analyst[Any]
    wager: str
    tally: Tally

    @property
    def theoretical(self) -> Pence:
        return round(self.tally.theoretical)

    @property
    def decisions(self) -> Pence:
        return round(self.tally.decisions)

    @property
    def luck(self) -> Pence:
        return self.tally.win - self.theoretical - self.decisions - self.tally.payout_errors

    @property
    def hold(self) -> float | None:
        return self.tally.win / self.tally.staked if self.tally.staked else None

    @property
    def edge(self) -> float | None:
        return float(self.tally.theoretical / self.tally.staked) if self.tally.staked else None

    @property
    def counted_in(self) -> str:
        """What `tally.hands` counts, as a seat may hold several bets of one wager."""
        return "bet" if self.analyst.has_one_result else "hand"

    @property
    def is_thin(self) -> bool:
        """There is too little play for anything short of the impossible to show."""
        rounds = self.tally.together.rounds
        return (sum(rounds.values()) if rounds else self.tally.hands) < TOO_FEW_HANDS

    @property
    def probability(self) -> float:
        """The two-sided chance that fair play gives luck this far out."""
        return min(1.0, 2 * min(self._tails))

    @property
    def verdict(self) -> str:
        if self.probability >= VERDICT_BELOW:
            return "as_expected"
        house_ahead, players_ahead = self._tails
        return "house_ahead" if house_ahead < players_ahead else "players_ahead"

    @property
    def textbook_band(self) -> tuple[float | None, float | None]:
        """The edge ± 1.96 × SD ÷ √hands, as regulators ask for it."""
        if self.edge is None:
            return None, None
        width = 1.96 * self._textbook_deviation / self.tally.staked
        return self.edge - width, self.edge + width

    @property
    def textbook_probability(self) -> float:
        gap = abs(self.tally.win - self.theoretical)
        return erfc(gap / self._textbook_deviation / sqrt(2)) if self._textbook_deviation else 1.0

    def exact_band(self, tail: float = 0.025) -> tuple[float, float]:
        """The holds between which fair cards land, with these players' choices and the payout errors made."""
        least, most = self._together_band(tail) if self.tally.together.rounds else self._total.band(tail)
        given = float(self.tally.decisions) + self.tally.payout_errors
        return (given - most) / self.tally.staked, (given - least) / self.tally.staked

    def _together_band(self, tail: float) -> tuple[float, float]:
        mean, total = -float(self.tally.theoretical), self.tally.together.total()
        least, most = (edge - total.mean for edge in total.band(tail)) if total else (0, 0)
        return mean + least, mean + most

    @cached_property
    def _tails(self) -> tuple[float, float]:
        """The chances that the house does this well or better, and that the players do."""
        tally = self.tally
        if tally.together.rounds:
            return tally.together.tails()
        if not self._bets:
            return 1.0, 1.0
        # What the players would have netted, had they been paid rightly and lost nothing by their choices.
        net = float(tally.payout_errors - tally.win + tally.decisions)
        house_ahead, players_ahead = self._total.tails(net)
        if house_ahead < players_ahead and (allowance := self._unseen_allowance):
            house_ahead = self._total.tails(net + allowance)[0]
        return house_ahead, players_ahead

    @property
    def _unseen_allowance(self) -> float:
        """Good hands that seem never to have been dealt may be among those that were folded unseen."""
        tally = self.tally
        missing = tally.staked - float(tally.theoretical) - tally.worth_seen
        best_case = max(net / odds.stake + 1 for odds, _ in self._bets for _, net, _ in odds.outcomes)
        return max(0.0, min(missing, tally.unseen_stake * best_case))

    @cached_property
    def _bets(self) -> list[tuple[Odds, int]]:
        kinds = Counter({(stake, meter): n for meter, stakes in self.tally.bets.items() for stake, n in stakes.items()})
        kinds = +kinds
        if len(kinds) > MOST_KINDS_OF_BET:
            kinds = _merged(kinds)
        return [(self.analyst.odds(self.wager, stake, meter or None), n) for (stake, meter), n in kinds.items()]

    @cached_property
    def _total(self) -> Total:
        tally = self.tally
        long_shots: dict[int, float] = {}
        for net, rate in tally.long_shots.items():
            if rate > 1e-12:  # chances that poor play threw away are left in, which errs towards silence
                long_shots[rounded_up(net)] = long_shots.get(rounded_up(net), 0) + rate
        variance = max(0.0, tally.shared_variance) + max(0.0, tally.misplay_variance)
        return Total.of(self._bets, long_shots, variance if variance > 1 else 0)

    @cached_property
    def _textbook_deviation(self) -> float:
        if self.wager == ALL_BETS:
            return total.deviation if (total := self.tally.together.total()) else 0
        return sqrt(sum(n * float(odds.variance) for odds, n in self._bets))


def _merged(kinds: Counter[tuple[Pence, Pence]]) -> Counter[tuple[Pence, Pence]]:
    """Stakes that are much alike, each set at its mean."""
    groups: dict[tuple[Pence, Pence], tuple[Pence, int]] = {}
    for (stake, meter), n in kinds.items():
        staked, bets = groups.get((rounded_up(stake), meter), (0, 0))
        groups[rounded_up(stake), meter] = staked + stake * n, bets + n
    merged: Counter[tuple[Pence, Pence]] = Counter()
    for (_, meter), (staked, bets) in groups.items():
        merged[round(staked / bets), meter] += bets
    return merged


def one_in(probability: float) -> str:
    """`1 in 2,400`"""
    if probability > 0.5:
        return "better than even"
    if probability <= 2e-9:
        return "less than 1 in 500 million"
    return f"1 in {float(f'{1 / probability:.2g}'):,.0f}"
