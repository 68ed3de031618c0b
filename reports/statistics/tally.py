"""What is kept of a wager's play: enough to split its win into parts and to judge its luck. Tallies add."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import sqrt
from operator import mul
from typing import Any

import msgspec
import numpy as np

from casino.money import Pence
from games.deals import Deal, Hand, HandResult
from games.odds.analyst import Analyst, Misplay, Odds
from games.odds.enumeration import Array
from reports.statistics.counting import add_counts
from reports.statistics.together import Together

LONG_SHOT = 20  # stakes: an outcome this large is too rare and too big to pass for a normal curve
FINE = 10**6  # parts of a penny, in which a hand's expected values are kept


class Tally(msgspec.Struct, omit_defaults=True):
    hands: int = 0
    staked: Pence = 0
    win: Pence = 0  # the house's, as it was really paid
    payout_errors: Pence = 0
    theoretical: Fraction = Fraction(0)
    decisions: Fraction = Fraction(0)
    # By meter (0 for none), then stake. Each playoff round is a bet.
    bets: dict[Pence, dict[Pence, int]] = {}
    # The variance that seats add by sharing the house's cards, and that poor play adds.
    shared_variance: float = 0
    misplay_variance: float = 0
    long_shots: dict[Pence, float] = {}  # how many more of each large net poor play leads one to expect
    unseen_folds: int = 0
    unseen_stake: Pence = 0
    worth_seen: float = 0  # what the hands that were seen were worth above a fold
    together: Together = msgspec.field(default_factory=Together)  # for a wager whose bets hang on one result

    def add(self, other: "Tally") -> None:
        for name in self.__struct_fields__:
            if name not in ("bets", "long_shots", "together"):
                setattr(self, name, getattr(self, name) + getattr(other, name))
        for meter, stakes in other.bets.items():
            add_counts(self.bets.setdefault(meter, {}), stakes)
        add_counts(self.long_shots, other.long_shots)
        self.together.add(other.together)


class Worth(msgspec.Struct, gc=False):
    """What one hand was worth to the house."""

    player: str
    hands: int
    laid: Pence
    staked: Pence = 0
    win: Pence = 0
    payout_errors: Pence = 0
    theoretical: int = 0  # these two are in `FINE` parts
    decisions: int = 0


class _Round(msgspec.Struct):
    """What the seats of one round have in common, by wager."""

    exposures: defaultdict[str, list[float]] = msgspec.field(default_factory=lambda: defaultdict(list))
    nets_by_fall: dict[str, Array] = {}
    nets: dict[str, Pence] = {}


class Tallier:
    """Tallies rounds that were played by one paytable."""

    def __init__(self, analyst: Analyst[Any]) -> None:
        self.analyst = analyst
        self.all_bets = Together()  # where they all hang on one result
        self._main, self._fall_ways = analyst.engine.wagers[0], analyst.fall_ways
        self._tallies: defaultdict[str, Tally] = defaultdict(Tally)
        self._bets: Counter[tuple[str, Pence, Pence]] = Counter()
        self._means: Counter[str] = Counter()  # of bets that hang on one result, summed over all its ways
        self._edges: dict[tuple[str, Pence, Pence], tuple[Fraction, int]] = {}

    def count(
        self, deal: Deal, results: Sequence[HandResult], voided: Sequence[int] = (), sign: int = 1
    ) -> list[Worth]:
        """Add a round, less its voided seats, and say what each hand added. A sign of -1 takes it out again."""
        round, ways = _Round(), self._fall_ways
        worths = [
            self._count_hand(deal, hand, result, round, sign)
            for hand, result in zip(deal.hands, results, strict=True)
            if hand.seat not in voided
        ]
        if len(results) > 1:
            for wager, each in round.exposures.items():
                self._tallies[wager].shared_variance += sign * (sum(each) ** 2 - sum([one * one for one in each]))
        for wager, nets in round.nets_by_fall.items():
            self._tallies[wager].together.count(nets, ways, round.nets[wager], sign)
            self._means[wager] += sign * sum(map(mul, nets.tolist(), ways))
        if round.nets and self.analyst.has_one_result:
            self.all_bets.count(np.sum([*round.nets_by_fall.values()], axis=0), ways, sum(round.nets.values()), sign)
        return worths

    def finish(self) -> dict[str, Tally]:
        for (wager, stake, meter), bets in self._bets.items():
            tally = self._tallies[wager]
            if wager not in self._means:
                tally.theoretical -= bets * self._mean((wager, stake, meter))[0]
            add_counts(tally.bets.setdefault(rounded_up(meter), {}), {stake: bets})
        for wager, summed in self._means.items():
            self._tallies[wager].theoretical -= Fraction(summed, sum(self._fall_ways))
        self._bets.clear()
        self._means.clear()
        self._edges.clear()
        return dict(self._tallies)

    def _count_hand(self, deal: Deal, hand: Hand, result: HandResult, round: _Round, sign: int) -> Worth:
        analyst, engine = self.analyst, self.analyst.engine
        error = 0 if hand.result is None else result.net - hand.result
        worth = Worth(hand.player, sign, sign * engine.laid(hand), payout_errors=sign * error)
        misplays = list(analyst.misplays(deal, hand)) if hand.cards and hand.decisions else []
        for wager, nets in zip(result.wagers, analyst.nets_by_fall(hand, result), strict=True):
            name, tally, kind = wager.wager, self._tallies[wager.wager], engine.offered[wager.wager]
            tally.hands += sign
            tally.staked += sign * wager.stake
            tally.win += sign * (error - wager.net)
            tally.payout_errors += sign * error
            worth.staked += sign * wager.stake
            worth.win += sign * (error - wager.net)
            error = 0  # it counts under the hand's first wager
            for risk in engine.risks(deal, hand, wager):
                bet = name, risk, (deal.meter or 0) if kind.feeds_pool else 0
                self._bets[bet] += sign
                if nets is None:
                    worth.theoretical -= sign * self._mean(bet)[1]
            if nets is not None:
                ways = self._fall_ways
                worth.theoretical -= sign * (FINE * sum(map(mul, nets.tolist(), ways)) // sum(ways))
                round.nets_by_fall[name] = round.nets_by_fall.get(name, 0) + nets
                round.nets[name] = round.nets.get(name, 0) + wager.net
            if nets is not None or kind.taken_by:
                continue
            is_main = name == self._main
            exposure = wager.stake * sqrt(analyst.seat_covariance(name))
            for misplay in misplays:
                if misplay.wager == name:
                    worth.decisions += sign * (FINE * misplay.cost.numerator // misplay.cost.denominator)
                    exposure += self._count_misplay(tally, misplay, wager.stake, sign)
                    tally.worth_seen += 0 if is_main else sign * float(misplay.cost)
            round.exposures[name].append(exposure)
            if not hand.cards:
                tally.unseen_folds += sign
                tally.unseen_stake += sign * wager.stake
            else:
                tally.worth_seen += sign * (analyst.worth(deal, hand) if is_main else wager.stake + wager.net)
        return worth

    def _mean(self, bet: tuple[str, Pence, Pence]) -> tuple[Fraction, int]:
        """The player's, exactly and in `FINE` parts."""
        if (known := self._edges.get(bet)) is None:
            mean = self.analyst.mean(bet[0], bet[1], bet[2] or None)
            known = self._edges[bet] = mean, round(FINE * mean)
        return known

    def _count_misplay(self, tally: Tally, misplay: Misplay, stake: Pence, sign: int) -> float:
        """Tally what it cost and how it changed the odds. Returns the change in exposure to the house's cards."""
        tally.decisions += sign * misplay.cost
        if misplay.taken is None or misplay.missed is None:
            return 0
        taken, missed = (_count_long_shots(tally, *each) for each in ((misplay.taken, sign), (misplay.missed, -sign)))
        tally.misplay_variance += sign * (taken - missed)
        return self.analyst.shared_part_of_a_misplay * max(-2 * stake, min(2 * stake, sqrt(taken) - sqrt(missed)))


def _count_long_shots(tally: Tally, odds: Odds, sign: int) -> float:
    """Tally the chances of long shots, and return the variance that the other outcomes make."""
    total = squares = ordinary = 0
    for _, net, ways in odds.outcomes:
        if net >= LONG_SHOT * odds.stake and ways < odds.ways / 10:
            tally.long_shots[net] = tally.long_shots.get(net, 0) + sign * ways / odds.ways
        else:
            total, squares, ordinary = total + net * ways, squares + net * net * ways, ordinary + ways
    return (squares * ordinary - total * total) / ordinary / odds.ways if ordinary else 0


def in_pence(fine: int) -> Pence:
    """From `FINE` parts, to the nearest."""
    return (fine + FINE // 2) // FINE


def rounded_up(amount: Pence, figures: int = 2) -> Pence:
    """To a few significant figures, so that meters which are much alike share one distribution."""
    step: int = 10 ** max(0, len(str(amount)) - figures)
    return -(-amount // step) * step
