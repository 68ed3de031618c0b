"""Best play under one set of rules, and what it is worth for each unit of stake."""

from collections import Counter
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from games.blackjack import splits
from games.blackjack.counts import (
    ACE,
    NATURAL,
    ONE,
    ONE_CARD,
    PLAY_ON,
    SHOWDOWN,
    STAND,
    every_hand,
    fates,
    full_shoe,
    natural,
    next_card,
)
from games.blackjack.hands import DOUBLES
from games.odds.analyst import spread
from games.odds.enumeration import Array
from games.paytables.terms import Rules

ORDER = ("stand", "hit", "double", "surrender", "split")  # a later move is made only if it is worth more
_STAND, _HIT, _DOUBLE, _SURRENDER, _SPLIT = range(5)
_CARDS = np.arange(10)


class End(NamedTuple):
    """One way for a seat's main bet to end."""

    kind: str  # the first move, "blackjack", or "cut_short" by the dealer's
    won: int = 0  # stakes
    lost: int = 0


class Strategy:
    def __init__(self, rules: Rules, win: Fraction) -> None:
        self.rules, self.win, self.hands = rules, float(win), every_hand()
        self.shoe, self.counts = full_shoe(rules.decks), fates(rules.decks, rules.hits_soft_17, win)
        self.natural = natural(self.shoe - self.hands.cards)  # by hand and up card
        self.pairs = self.hands.of_two[_CARDS, _CARDS]
        self.has_blackjack = self.hands.total[self.hands.of_two] == 21

    @cached_property
    def worths(self) -> Array:
        """By move, hand and up card, before any look at the hole card. A move that is not open is worth least."""
        hands, rules, unsplit, cut_short = self.hands, self.rules, self.counts["unsplit"], self._cut_short
        worths = np.full((len(ORDER), *self.natural.shape), -np.inf)
        may_move = hands.total < 21
        has_two = may_move & (hands.cards.sum(axis=1) == 2)
        may_double = has_two & np.isin(hands.total, DOUBLES[rules.double_on])
        worths[_STAND] = self._worth(unsplit[STAND])
        worths[_HIT, may_move] = self._worth(self.counts["hit"][may_move])
        worths[_DOUBLE, may_double] = 2 * self._worth(unsplit[ONE_CARD, may_double]) + cut_short[may_double]
        if rules.surrender:
            worths[_SURRENDER, has_two] = -(1 + cut_short[has_two]) / 2
        if rules.split_to > 1:
            worths[_SPLIT, self.pairs] = self._split_worth(self._finishes(worths), self._limits)
        return worths

    @cached_property
    def starts(self) -> Array:
        """The chance of each first card, second card and up card."""
        shoe = self.shoe
        first, second = next_card(shoe).T, next_card(shoe - ONE).transpose(0, 2, 1)
        chances: Array = shoe / shoe.sum() * first[:, None] * second
        return chances

    @cached_property
    def first_moves(self) -> Array:
        moves: Array = self.worths[:, self.hands.of_two].argmax(axis=0)
        return moves

    def edge(self, blackjack_pays: float) -> float:
        of_two = self.hands.of_two
        played, paid = self.worths[:, of_two].max(axis=0), blackjack_pays * (1 - self.natural[of_two])
        return -float((self.starts * np.where(self.has_blackjack[..., None], paid, played)).sum())

    def best(self, hand: int, up: int, options: tuple[str, ...]) -> str:
        return max(
            (move for move in ORDER if move in options), key=lambda move: self.worths[ORDER.index(move), hand, up]
        )

    @cached_property
    def ends(self) -> Counter[End]:
        """The chance of each, off the top. Only the spread of a split is approximate."""
        of_two, found = self.hands.of_two, Counter[End]()
        naturals = self.starts * self.has_blackjack[..., None]
        both = (naturals * self.natural[of_two]).sum()
        found.update({End("blackjack", 1): naturals.sum() - both, End("blackjack"): both})
        for move in range(len(ORDER)):
            chances = (self.starts - naturals) * (self.first_moves == move)
            if chances.any():
                found.update(self._ends_of(move, of_two.ravel(), chances.reshape(100, 10)))
        return found

    def ends_after(self, move: str, hand: int, up: int) -> dict[End, float]:
        """The chance of each, once the dealer has looked at any hole card."""
        ends = self._ends_of(ORDER.index(move), np.array([hand]), ONE[None, up] / (1 - self._cut_short[hand, up]))
        return {end: chance for end, chance in ends.items() if end.kind != "cut_short"}

    @cached_property
    def seat_covariance(self) -> float:
        """The variance, over the dealer's up card and end, of what one seat can expect against them."""
        nets, moves = np.array([-2, -1, 0, self.win, 2 * self.win]), self.first_moves[..., None]
        played, doubled = (self._against_ends(way) @ nets for way in (PLAY_ON, ONE_CARD))
        split = 2 * (self._one_split_hand @ nets)[:, None]
        mean = np.select([moves == _DOUBLE, moves == _SURRENDER, moves == _SPLIT], [doubled, -0.5, split], played)
        if self.rules.hole_card:
            mean[..., NATURAL] = -1
        mean[self.has_blackjack] = 1.5 * (np.arange(7) != NATURAL)
        ups = self.starts.sum(axis=(0, 1))[:, None]
        return spread((self.starts[..., None] * mean).sum(axis=(0, 1)) / ups, ups * self.counts["dealer"])

    def _worth(self, fate: Array) -> Array:
        worth: Array = fate @ np.array([1 + self.win, 1]) - 1
        return worth

    @cached_property
    def _cut_short(self) -> Array:
        """The chance that the round ends at the hole card, and so takes only the first stake."""
        chances: Array = self.natural * self.rules.hole_card
        return chances

    def _ends_of(self, move: int, hands: Array, chances: Array) -> dict[End, float]:
        """`chances` run by these hands and the up card."""
        kind, cut_short = ORDER[move], float((chances * self._cut_short[hands]).sum())
        played, ends = chances.sum() - cut_short, {End("cut_short", lost=1): cut_short}
        if move == _SURRENDER:
            return ends | {End(kind): played}
        if move == _SPLIT:
            of_pairs = (hands == self.pairs[:, None]) @ chances
            return ends | {End(kind, *units): played * chance for units, chance in self._split_ends(of_pairs).items()}
        unsplit = self.counts["unsplit"]
        fate = {_STAND: unsplit[STAND], _HIT: self.counts["hit"], _DOUBLE: unsplit[ONE_CARD]}[move][hands]
        (wins, pushes), units = np.tensordot(chances, fate), 2 if move == _DOUBLE else 1
        return ends | {End(kind, won=units): wins, End(kind): pushes, End(kind, lost=units): played - wins - pushes}

    # Splits

    @cached_property
    def _limits(self) -> Array:
        limits: Array = np.where(_CARDS == ACE, 2, self.rules.split_to)
        return limits

    def _finishes(self, worths: Array) -> Array:
        """How a split hand is finished, by pair, second card and up card: as the same cards would be unsplit."""
        doubles = (worths[:_SURRENDER, self.hands.of_two].argmax(axis=0) == _DOUBLE) & self.rules.double_after_split
        finishes: Array = np.where(doubles, ONE_CARD, PLAY_ON)
        finishes[ACE] = STAND
        return finishes

    def _split_worth(self, finishes: Array, limits: Array) -> Array:
        """By pair and up card."""
        _, seconds, left = splits.second_cards(self.shoe)
        ways = finishes[:, :, None]
        fate = np.take_along_axis(self.counts["split"], ways[None, ..., None], axis=0)[0]
        each = seconds * (1 + (ways == ONE_CARD)) * (self._worth(fate) + natural(left) * self.rules.hole_card)
        any_second, paired = (np.array(some) for some in zip(*(splits.weights(n)[:2] for n in limits), strict=True))
        worth: Array = np.einsum("pn,psnu->pu", any_second, each) + np.einsum("pn,ppnu->pu", paired, each)
        return worth - self._cut_short[self.pairs]

    @cached_property
    def _splits(self) -> tuple[Array, Array]:
        """By pair and up card, its worth and its spread. A pair that should not be split is split only once."""
        worths = self.worths[:, self.pairs]
        again = worths[_SPLIT] > worths[:_SURRENDER].max(axis=0)
        once = self._split_worth(self._finishes(self.worths), np.full(10, 2))
        named = splits.second_cards(self.shoe)[0]
        hands = np.einsum("phn,pnu->puh", [splits.weights(limit).hands for limit in self._limits], named)
        hands = np.where(again[..., None], hands, np.arange(hands.shape[-1]) == 2)
        ends = self.counts["dealer"] * ((np.arange(7) != NATURAL) | (not self.rules.hole_card))
        chances = splits.spread(self._one_split_hand, ends / ends.sum(axis=1, keepdims=True), hands)
        return np.where(again, worths[_SPLIT], once), chances

    def _split_ends(self, chances: Array) -> dict[tuple[int, int], float]:
        (worths, spreads), cut_short = self._splits, self._cut_short[self.pairs]
        played = chances * (1 - cut_short)
        won, lost = np.indices(spreads.shape[2:])
        mean = (chances * (worths + cut_short)).sum() / played.sum()
        found = splits.with_mean(np.tensordot(played, spreads), np.asarray(self.win * won - lost), mean)
        return {(int(won), int(lost)): float(found[won, lost]) for won, lost in np.argwhere(found)}

    def _against_ends(self, way: int) -> Array:
        """By two cards, up card and dealer's end: roughly, the chance of each number of units from -2 to 2."""
        units = 2 if way == ONE_CARD else 1
        chances: Array = np.tensordot(self.counts["finals"][way], SHOWDOWN[..., None] * units == np.arange(-2, 3), 1)
        chances[..., 2 - units] += 1 - chances.sum(axis=-1)  # a bust
        return chances

    @cached_property
    def _one_split_hand(self) -> Array:
        """The same, by pair."""
        ways = np.array([self._against_ends(way) for way in (STAND, PLAY_ON, ONE_CARD)])
        chosen = np.take_along_axis(ways, self._finishes(self.worths)[None, ..., None, None], axis=0)[0]
        chances: Array = np.tensordot(self.shoe / self.shoe.sum(), chosen, (0, 1))
        return chances


@lru_cache(maxsize=32)
def strategy_for(rules: Rules, win: Fraction) -> Strategy:
    return Strategy(rules, win)
