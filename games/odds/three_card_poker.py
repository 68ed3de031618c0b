"""Three Card Poker: every player's hand against every dealer's hand."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, cached_property, lru_cache

import numpy as np

from casino.money import Pence
from games.cards import Cards
from games.deals import Deal, Hand
from games.engines.engine import remembered
from games.engines.table_game import Showdown
from games.engines.three_card_poker import QUEEN_HIGH, ThreeCardPoker
from games.hands import FIVE_CARD_CLASSES
from games.odds.analyst import Analyst, Choice, Misplay, Odds, Spot, folded, spread
from games.odds.cache import Counts, counted
from games.odds.enumeration import Array, all_hands, index_of, line_numbers, rate_all, rename_suits, up_to_suits
from games.odds.lookout import AgainstADealer
from games.odds.side_bets import six_cards_by_dealer
from games.side_bets import THREE_CARD_LINES as LINES
from games.side_bets import three_card_line

DEALER_HANDS = 18_424


def three_card_showdowns(ace_low: bool) -> Counts:
    """For each hand up to suits, the dealer's hands by Showdown, in that enum's order."""
    hands = all_hands(3)
    strengths, strength = rate_all(hands, ace_low)
    qualifies = np.array([each >= QUEEN_HIGH for each in strengths])[strength]
    rows, weights = up_to_suits(hands)
    bits = (np.uint64(1) << hands.astype(np.uint64)).sum(axis=1)
    showdowns = []
    for row in rows:
        dealers = strength[(bits & bits[row] == 0) & qualifies]
        beaten, tied = np.count_nonzero(dealers < strength[row]), np.count_nonzero(dealers == strength[row])
        showdowns.append((DEALER_HANDS - len(dealers), beaten, tied, len(dealers) - beaten - tied))
    return {
        "rows": rows,
        "weights": weights,
        "showdowns": np.array(showdowns),
        "lines": line_numbers(strengths, LINES, lambda each: each.name)[strength[rows]],
        "strengths": strength[rows],
        "qualifies": qualifies[rows],
    }


class ThreeCardPokerAnalyst(Analyst[ThreeCardPoker]):
    lookout_class = AgainstADealer

    def __init__(self, engine: ThreeCardPoker) -> None:
        super().__init__(engine)
        self._plays = lru_cache(maxsize=1024)(self._plays_at)
        self._played_worths = lru_cache(maxsize=1024)(self._played_worths_at)

    @cached_property
    def counts(self) -> Counts:
        return counted(three_card_showdowns, True)

    def main_odds(self, stake: Pence) -> Odds:
        weights, lines, plays = self.counts["weights"], self._lines, self._plays(stake)
        ways = np.zeros((len(LINES), len(Showdown)), dtype=np.int64)
        np.add.at(ways, lines[plays], (weights[:, None] * self.counts["showdowns"])[plays])
        folds = ("Fold", -stake, weights[~plays].sum() * DEALER_HANDS)
        return Odds.of(stake, [folds, *(row for n in range(len(LINES)) for row in self._played(stake, n, ways[n]))])

    def side_odds(self, stake: Pence, meter: Pence | None) -> Odds:
        ways = np.bincount(self._lines, self.counts["weights"])
        return self.by_lines("pair_plus", stake, dict(zip(LINES, ways, strict=True)))

    def best(self, spot: Spot) -> Choice:
        return "play" if self._plays(spot.stake)[self._case_of(spot.cards)] else "fold"

    def prospect(self, spot: Spot, choice: Choice) -> Odds:
        return folded(spot.stake) if choice == "fold" else self._after(spot.stake, self._case_of(spot.cards))

    def choices_made(self, deal: Deal, hand: Hand) -> Iterator[tuple[Spot, Choice]]:
        for decision in hand.decisions:
            yield Spot(hand.stake, hand.cards), decision

    def misplays(self, deal: Deal, hand: Hand) -> Iterator[Misplay]:
        yield from super().misplays(deal, hand)
        if hand.folded and hand.side_stake and self.engine.rules.fold_forfeits_pair_plus:
            forfeited = self.engine.pair_plus(hand.side_stake, three_card_line(hand.cards)).net + hand.side_stake
            yield Misplay("pair_plus", Fraction(forfeited))

    def worth(self, deal: Deal, hand: Hand) -> float:
        return max(0.0, float(self._played_worths(hand.stake)[self._case_of(hand.cards)]) / DEALER_HANDS + hand.stake)

    def chance_of_losing(self, spot: Spot) -> float:
        return int(self.counts["showdowns"][self._case_of(spot.cards), -1]) / DEALER_HANDS

    def seat_covariance(self, wager: str) -> float:
        if wager == "six_card_bonus":
            return self._six_card_covariance
        return self._ante_covariance if wager == "ante" else 0.0

    @cached_property
    def _six_card_covariance(self) -> float:
        (ways, weights), stake = six_cards_by_dealer(), self.usual_stake
        nets = [self.engine.side_bet("six_card_bonus", stake, line).net for line in FIVE_CARD_CLASSES]
        return spread(ways @ nets / DEALER_HANDS / stake, weights)

    @cached_property
    def _ante_covariance(self) -> float:
        strengths, weights = self.counts["strengths"], self.counts["weights"]
        playing = weights * self._plays(self.usual_stake) / weights.sum()
        antes_won = 2 * np.sign(strengths[None, :] - strengths[:, None]) @ playing
        return spread(np.where(self.counts["qualifies"], antes_won, playing.sum()), weights)

    @cached_property
    def _lines(self) -> Array:
        strengths = self.counts["strengths"]
        return np.where(strengths == strengths.max(), LINES.index("mini_royal"), self.counts["lines"])

    def _plays_at(self, stake: Pence) -> Array:
        plays: Array = self._played_worths(stake) > -stake * DEALER_HANDS
        return plays

    def _played_worths_at(self, stake: Pence) -> Array:
        """Each case's nets if it plays, summed over the dealer's hands."""
        nets = np.array([[self.engine.ante(stake, line, outcome).net for outcome in Showdown] for line in LINES])
        worths: Array = (self.counts["showdowns"] * nets[self._lines]).sum(axis=1)
        return worths

    @cached_property
    def _case_of(self) -> Callable[[Cards], int]:
        cases = {row: case for case, row in enumerate(self.counts["rows"].tolist())}
        return cache(lambda cards: cases[index_of(rename_suits(cards))])

    @remembered
    def _after(self, stake: Pence, case: int) -> Odds:
        return Odds.of(stake, self._played(stake, self._lines[case], self.counts["showdowns"][case]))

    def _played(self, stake: Pence, line: int, showdowns: Array) -> Iterator[tuple[str, Pence, int]]:
        for outcome, ways in zip(Showdown, showdowns, strict=True):
            result = self.engine.ante(stake, LINES[line], outcome)
            yield result.reason, result.net, ways
