"""What is kept of a wager's play: enough to split its win into parts and to judge its luck. Tallies add."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import sqrt
from typing import Any

import msgspec

from casino.money import Pence
from games.deals import Deal, Hand, HandResult
from games.engines.video_poker import VideoPoker
from games.odds.analyst import Analyst, Misplay, Odds

LONG_SHOT = 20  # stakes: an outcome this large is too rare and too big to pass for a normal curve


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

    def add(self, other: "Tally") -> None:
        for name in self.__struct_fields__:
            if name not in ("bets", "long_shots"):
                setattr(self, name, getattr(self, name) + getattr(other, name))
        for meter, stakes in other.bets.items():
            add_counts(self.bets.setdefault(meter, {}), stakes)
        add_counts(self.long_shots, other.long_shots)


def add_counts(into: dict[Any, Any], counts: dict[Any, Any]) -> None:
    for key, number in counts.items():
        into[key] = into.get(key, 0) + number


class Tallier:
    """Tallies rounds that were played by one paytable."""

    def __init__(self, analyst: Analyst[Any]) -> None:
        self.analyst = analyst
        self._main = analyst.engine.wagers[0]
        self._tallies: defaultdict[str, Tally] = defaultdict(Tally)
        self._bets: Counter[tuple[str, Pence, Pence]] = Counter()

    def count(self, deal: Deal, results: Sequence[HandResult], voided: Sequence[int] = (), sign: int = 1) -> None:
        """Add a round, less its voided seats. A sign of -1 takes it out again."""
        exposures: defaultdict[str, list[float]] = defaultdict(list)
        for hand, result in zip(deal.hands, results, strict=True):
            if hand.seat not in voided:
                self._count_hand(deal, hand, result, exposures, sign)
        if len(results) > 1:
            for wager, each in exposures.items():
                self._tallies[wager].shared_variance += sign * (sum(each) ** 2 - sum([one * one for one in each]))

    def finish(self) -> dict[str, Tally]:
        for (wager, stake, meter), bets in self._bets.items():
            tally = self._tallies[wager]
            tally.theoretical -= bets * self.analyst.mean(wager, stake, meter or None)
            add_counts(tally.bets.setdefault(rounded_up(meter), {}), {stake: bets})
        self._bets.clear()
        return dict(self._tallies)

    def _count_hand(
        self, deal: Deal, hand: Hand, result: HandResult, exposures: defaultdict[str, list[float]], sign: int
    ) -> None:
        analyst, engine = self.analyst, self.analyst.engine
        error = 0 if hand.result is None else result.net - hand.result
        misplays = list(analyst.misplays(deal, hand)) if hand.cards and hand.stake else []
        for wager in result.wagers:
            name, tally = wager.wager, self._tallies[wager.wager]
            tally.hands += sign
            tally.staked += sign * wager.stake
            tally.win += sign * (error - wager.net)
            tally.payout_errors += sign * error
            error = 0  # it counts under the hand's main wager
            is_main = name == self._main
            if not is_main and isinstance(engine, VideoPoker) and (playoff := engine.playoff(deal, hand)):
                for risk in playoff.risks:
                    self._bets[name, risk, 0] += sign
                continue
            self._bets[name, wager.stake, (deal.meter or 0) if engine.has_jackpot and not is_main else 0] += sign
            exposure = wager.stake * sqrt(analyst.seat_covariance(name))
            for misplay in misplays:
                if misplay.wager == name:
                    exposure += self._count_misplay(tally, misplay, wager.stake, sign)
                    tally.worth_seen += 0 if is_main else sign * float(misplay.cost)
            exposures[name].append(exposure)
            if not hand.cards:
                tally.unseen_folds += sign
                tally.unseen_stake += sign * wager.stake
            else:
                tally.worth_seen += sign * (analyst.worth(deal, hand) if is_main else wager.stake + wager.net)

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


def rounded_up(amount: Pence, figures: int = 2) -> Pence:
    """To a few significant figures, so that meters which are much alike share one distribution."""
    step: int = 10 ** max(0, len(str(amount)) - figures)
    return -(-amount // step) * step
