"""Video poker: every draw to each of the 32 ways to hold each of the 134,459 deals."""

from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from math import comb, lcm

import numpy as np

from casino.money import Pence
from casino.wording import in_words
from games.deals import Action, Deal, Hand
from games.engines.draw_lines import DEUCE, Ranking
from games.engines.engine import remembered
from games.engines.video_poker import VideoPoker
from games.odds.analyst import Analyst, Choice, Odds, Spot, lowest_terms
from games.odds.cache import Counts, counted, kept
from games.odds.enumeration import (
    Array,
    all_hands,
    by_shape,
    completions,
    index,
    index_of,
    merge_rows,
    rename_suits,
    up_to_suits,
)
from games.odds.habits import Habits
from games.odds.lookout import BeforeTheDraw

# Draws of any size are scaled to this many ways, so that holds compare exactly.
COMMON_WAYS = lcm(*(comb(47, drawn) for drawn in range(6)))
_HOLDS = [[column for column in range(5) if hold >> column & 1] for hold in range(32)]


def video_poker_draws(ace_low: bool) -> Counts:
    return _draws_by(Ranking(ace_low))


@cache
def _counts(ranking: Ranking) -> Counts:
    if ranking == Ranking(ranking.ace_low):
        return counted(video_poker_draws, ranking.ace_low)
    return kept("-".join(map(str, ["video_poker_draws", *ranking])).lower(), lambda: _draws_by(ranking))


def _lines_of(hands: Array, ranking: Ranking) -> Array:
    """A hand's line depends only on its ranks, and on whether the cards that are not wild are of one suit."""
    suits = hands & 3
    in_suit = suits == suits[:, -1:]
    if ranking.deuces_wild:
        in_suit |= hands >> 2 == DEUCE
    examples, shape = by_shape(hands, in_suit.all(axis=1))
    return np.array([ranking.lines.index(ranking.line_of(cards)) for cards in examples], dtype=np.int8)[shape]


def _draws_by(ranking: Ranking) -> Counts:
    hands = all_hands(5)
    containing = completions(hands, _lines_of(hands, ranking), len(ranking.lines))
    rows, weights = up_to_suits(hands)
    merged = [_draws_to(deals, containing) for deals in np.array_split(hands[rows], 16)]
    draws, number = merge_rows(np.concatenate([distinct for distinct, _ in merged]))
    starts = np.cumsum([0, *(len(distinct) for distinct, _ in merged[:-1])])
    holds = np.concatenate([number[start + local] for start, (_, local) in zip(starts, merged, strict=True)])
    return {
        "rows": rows,
        "weights": weights,
        "draws": draws * (COMMON_WAYS // draws.sum(axis=1, keepdims=True)),  # distinct draws, by line
        "holds": holds.astype(np.min_scalar_type(len(draws))),  # for each deal and hold, its draw
    }


def _draws_to(deals: Array, containing: list[Array]) -> tuple[Array, Array]:
    draws = np.array([containing[len(held)][index(deals[:, held])] for held in _HOLDS], dtype=np.int32)
    # Inclusion and exclusion: take out the hands that hold a card which was thrown away.
    for column in range(5):
        without = [hold for hold in range(32) if not hold >> column & 1]
        draws[without] -= draws[[hold | 1 << column for hold in without]]
    distinct, number = merge_rows(draws.reshape(-1, draws.shape[-1]))
    return distinct, number.reshape(32, -1).T


@lru_cache(maxsize=16)
def _best_holds(ranking: Ranking, nets: tuple[int, ...]) -> Array:
    counts = _counts(ranking)
    best: Array = (counts["draws"] @ np.array(nets, dtype=float))[counts["holds"]].argmax(axis=1)
    return best


class AtAMachine(Habits):
    """Here `side_bets` is how ready the player is to gamble a win."""

    def choose(self, deal: Deal, hand: Hand, choices: tuple[str, ...]) -> Action:
        chance = self.chance
        if "pick" in choices:
            return Action("pick", hand.seat, position=chance.randint(1, 4))
        if "collect" in choices:
            return Action(chance.choice(choices[:-1]) if chance.random() < self.side_bets / 3 else "collect", hand.seat)
        return super().choose(deal, hand, choices)


class VideoPokerAnalyst(Analyst[VideoPoker]):
    lookout_class = BeforeTheDraw
    habits_class = AtAMachine

    def __init__(self, engine: VideoPoker) -> None:
        super().__init__(engine)
        self._strategy = lru_cache(maxsize=128)(self._strategy_at)

    @cached_property
    def counts(self) -> Counts:
        return _counts(self.engine.ranking)

    @property
    def usual_stake(self) -> Pence:
        return self.engine.max_bet

    def main_odds(self, stake: Pence) -> Odds:
        holds, draws = self.counts["holds"], self.counts["draws"]
        drawn = holds[np.arange(len(holds)), self._strategy(stake)]
        return self._drawing(stake, np.bincount(drawn, self.counts["weights"], len(draws)).astype(np.int64) @ draws)

    def side_odds(self, stake: Pence, meter: Pence | None) -> Odds:
        """One playoff round, with `stake` at risk."""
        pairs = [(shown >> 2, picked >> 2) for shown in range(52) for picked in range(52) if shown != picked]
        higher, equal = sum(a < b for a, b in pairs), sum(a == b for a, b in pairs)
        lower = len(pairs) - higher - equal
        return Odds.of(stake, [("Lower card", -stake, lower), ("Equal card", 0, equal), ("Higher card", stake, higher)])

    def best(self, spot: Spot) -> Choice:
        deal, cards = self._locate(spot)
        return frozenset(cards[column] for column in _HOLDS[self._strategy(spot.stake)[deal]])

    def prospect(self, spot: Spot, choice: Choice) -> Odds:
        deal, cards = self._locate(spot)
        hold = sum(1 << column for column, card in enumerate(cards) if card in choice)
        return self._after(spot.stake, int(self.counts["holds"][deal, hold]))

    def choices_made(self, deal: Deal, hand: Hand) -> Iterator[tuple[Spot, Choice]]:
        yield Spot(hand.stake, hand.cards), frozenset(hand.held)

    @remembered
    def _after(self, stake: Pence, draw: int) -> Odds:
        return self._drawing(stake, self.counts["draws"][draw])

    def _strategy_at(self, stake: Pence) -> Array:
        ranking = self.engine.ranking
        return _best_holds(ranking, lowest_terms(self.engine.bet(stake, line).net for line in ranking.lines))

    def _locate(self, spot: Spot) -> tuple[int, list[str]]:
        """The deal that stands for these cards, and the cards in the order of its columns."""
        places = rename_suits(spot.cards)
        deal = int(self.counts["rows"].searchsorted(index_of(places)))
        return deal, [card for _, card in sorted(zip(places, spot.cards, strict=True))]

    def _drawing(self, stake: Pence, ways: Array) -> Odds:
        lines = zip(self.engine.ranking.lines, ways, strict=True)
        return Odds.of(stake, ((in_words(line), self.engine.bet(stake, line).net, number) for line, number in lines))
