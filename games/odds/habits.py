"""How simulated players bet and choose."""

import random
from typing import TYPE_CHECKING, Any

from games.deals import Action, Bet, Deal, Hand

if TYPE_CHECKING:
    from games.odds.analyst import Analyst

CARELESS = 0.25  # how often a careless player chooses at random


class Habits:
    def __init__(self, analyst: "Analyst[Any]", chance: random.Random, side_bets: float, careless: bool) -> None:
        self.analyst, self.engine, self.chance = analyst, analyst.engine, chance
        self.side_bets, self.careless = side_bets, careless

    def hand(self, seat: int, stake: int) -> Hand:
        """A seat's bets. Each has this stake, unless the paytable fixes another."""
        engine, names = self.engine, self.main_bets()
        for name in engine.limited_wagers:
            if not engine.offered[name].is_main and self.chance.random() < self.side_bets:
                names.append(name)
        bets = tuple(Bet(name, self.analyst.stake_for(engine.wager_of(name), stake)) for name in names)
        hand: Hand = engine.tidied(Hand(seat, bets=bets))
        return hand

    def main_bets(self) -> list[str]:
        return [self.engine.wagers[0]]

    def choose(self, deal: Deal, hand: Hand, choices: tuple[str, ...]) -> Action:
        chance = self.chance
        if self.careless and chance.random() < CARELESS:
            choice, kept = chance.choice(choices), tuple(card for card in hand.cards if chance.random() < 0.5)
            return Action(choice, hand.seat, kept if choice == "hold" else ())
        return self.analyst.best_action(hand, deal.house_cards)
