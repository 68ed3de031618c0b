"""How likely some seats are to lose together. They share the house's cards, so no seat's own odds can say."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from games.deals import Hand, HandResult
from games.odds.analyst import Analyst
from games.odds.enumeration import Array
from reports.simulation.croupier import Croupier, Players

ROUNDS = 800  # which puts a chance within two points, and only gross leanings are looked for
LEAST = 0.02


def chances_of(analyst: Analyst[Any], hands: Sequence[Hand], results: Sequence[HandResult]) -> tuple[float, float]:
    """That these hands' bets lose in all, and that they win."""
    if analyst.has_one_result:
        pairs = zip(hands, results, strict=True)
        nets = np.sum([each for pair in pairs for each in analyst.nets_by_fall(*pair) if each is not None], axis=0)
        lose, win = (float(np.average(fall, weights=analyst.fall_ways)) for fall in (nets < 0, nets > 0))
        return lose, win
    dealt, wagers, nets = _dealt(analyst), analyst.engine.limited_wagers, np.zeros(ROUNDS)
    for place, hand in enumerate(hands):
        for bet in analyst.engine.bets_of(hand):
            nets += bet.stake * dealt[:, place, wagers.index(bet.name)]
    return max(LEAST, float((nets < 0).mean())), max(LEAST, float((nets > 0).mean()))


@lru_cache(maxsize=32)
def _dealt(analyst: Analyst[Any]) -> Array:
    """By round, seat and wager, what a stake of 1 made in honest play."""
    engine = analyst.engine
    wagers, stake = engine.limited_wagers, (engine.fixed_stakes(engine.wagers[0]) or [analyst.usual_stake])[-1]
    players = Players(engine.seats, (stake,), side_bets=not engine.is_machine)
    croupier, jackpot = Croupier(engine.paytable, players, seed="chances"), engine.paytable.jackpot
    nets = np.zeros((ROUNDS, engine.seats, len(wagers)))
    for round in nets:
        for seat, result in zip(round, engine.settle(croupier.play(jackpot and jackpot.starts_at)), strict=True):
            for each in (each for each in result.wagers if each.wager in wagers):
                seat[wagers.index(each.wager)] = each.net / each.stake
    return nets
