"""Baccarat: every way to deal six cards from the shoe, though a coup may use only four."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product

import numpy as np

from games.baccarat.engine import ENDS, Baccarat, Fall, end_of
from games.baccarat.tableau import banker_draws, is_natural, player_draws
from games.odds.cache import Counts, kept
from games.odds.enumeration import Array
from games.odds.habits import Habits
from games.odds.one_result import OneResultAnalyst

_POINTS = np.array([*range(1, 10), 0, 0, 0, 0])  # by rank, from the ace


def baccarat_coups(decks: int) -> Counts:
    """The ways by end, player's pair and banker's pair."""
    ranks = np.indices((13,) * 4).reshape(4, -1)  # player, banker, player, banker
    points = _POINTS[ranks]
    first_four = np.prod([4 * decks - (ranks[:n] == ranks[n]).sum(axis=0) for n in range(4)], axis=0)
    left = 4 * decks * np.bincount(_POINTS) - (points[:, :, None] == np.arange(10)).sum(axis=0)
    ends = _ends()[(points[0] + points[2]) % 10, (points[1] + points[3]) % 10]
    last_two = left[:, :, None] * (left[:, None, :] - np.eye(10, dtype=int))
    ways = np.zeros((len(ENDS), 2, 2), dtype=np.int64)
    pairs = (ranks[0] == ranks[2]).astype(int), (ranks[1] == ranks[3]).astype(int)
    for end in range(len(ENDS)):
        np.add.at(ways[end], pairs, first_four * last_two.sum(axis=(1, 2), where=ends == end))
    return {"ways": ways}


def _ends() -> Array:
    """By the player's total, the banker's, and the points of the next two cards."""

    def end(player: int, banker: int, fifth: int, sixth: int) -> int:
        if not is_natural(player, banker):
            third, bankers = (fifth, sixth) if player_draws(player) else (None, fifth)
            player, banker = player + (third or 0), banker + bankers * banker_draws(banker, third)
        return ENDS.index(end_of(player % 10, banker % 10))

    return np.array([end(*each) for each in product(range(10), repeat=4)], dtype=np.int8).reshape((10,) * 4)


class TakingSides(Habits):
    def main_bets(self) -> list[str]:
        side = self.chance.choice(("player", "banker"))
        return [side, "tie"] if "tie" in self.engine.offered and self.chance.random() < self.side_bets else [side]


class BaccaratAnalyst(OneResultAnalyst[Baccarat]):
    habits_class = TakingSides

    @cached_property
    def fall_ways(self) -> Sequence[int]:
        decks = self.engine.rules.decks
        ways: list[int] = kept(f"baccarat-{decks}", lambda: baccarat_coups(decks))["ways"].ravel().tolist()
        return ways

    def class_of(self, fall: Fall) -> str:
        return "a_tie" if fall.end == "tie" else f"a_{fall.end.removesuffix('_on_six')}'s_win"
