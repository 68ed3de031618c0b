"""Roulette: each pocket is as likely as any other."""

from collections.abc import Sequence
from functools import cached_property

from games.odds.habits import Habits
from games.odds.one_result import OneResultAnalyst
from games.roulette.engine import Roulette


class SpreadingChips(Habits):
    """One to four bets, of any kind."""

    def main_bets(self) -> list[str]:
        chance = self.chance
        return [*dict.fromkeys(chance.choice(chance.choice(self._bets)) for _ in range(chance.randint(1, 4)))]

    @cached_property
    def _bets(self) -> list[list[str]]:
        places = self.engine.places
        return [[name for name in places if places[name].line == wager] for wager in self.engine.wagers]


class RouletteAnalyst(OneResultAnalyst[Roulette]):
    habits_class = SpreadingChips

    @property
    def fall_ways(self) -> Sequence[int]:
        return [1] * len(self.engine.falls)

    def class_of(self, fall: str) -> str:
        return f"pocket_{fall}"
