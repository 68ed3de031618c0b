"""How soon a peek is named and a short deck flagged, and what a peek is worth."""

import random
from concurrent.futures import ProcessPoolExecutor
from statistics import median

import numpy as np

from benchmarks.bench import row
from games.cards import DECK
from reports.simulation.croupier import Croupier, Faults, Players
from reports.statistics import thresholds
from reports.surveillance.watches.peeks import WORTH
from tests.support.play import LET_IT_RIDE, STUD, THREE_CARD
from tests.support.statistics import hands_until_named, surprise_after

GAMES = (THREE_CARD, STUD, LET_IT_RIDE)
TRIALS = 30
PAIRED_ROUNDS = 60_000


def faults(case: tuple[int, bool]) -> tuple[object, ...]:
    paytable, muck = GAMES[case[0]], case[1]
    label, players = (
        f"{paytable.name}, folds {'unseen' if muck else 'seen'}",
        Players(7, careless=True, muck_folds=muck),
    )
    named = [hands_until_named(Croupier(paytable, players, Faults(peeking_seat=3), seed=n), 150) for n in range(TRIALS)]
    hands = median(each.get(3, float("inf")) for each in named)
    decks = [Faults(missing_cards=tuple(random.Random(n).sample(DECK, 4))) for n in range(TRIALS)]
    chances = [
        surprise_after(Croupier(paytable, players, deck, seed=n), 200).probability for n, deck in enumerate(decks)
    ]
    caught = sum(chance < thresholds.cards_threshold(10) for chance in chances)
    return (
        label,
        f"peek named after a median of {hands}",
        f"{sum(len(each.keys() - {3}) for each in named)} others named",
        f"short deck {caught} of {TRIALS}",
    )


def worth_of_a_peek(game: int) -> tuple[object, ...]:
    """The same cards, played with a peek and by best play."""
    both = [Croupier(GAMES[game], Players(side_bets=0), each, seed=1) for each in (Faults(peeking_seat=1), Faults())]
    nets = np.array([[each.engine.settle(each.play())[0].net / 10_00 for each in both] for _ in range(PAIRED_ROUNDS)])
    gains, taken = nets[:, 0] - nets[:, 1], WORTH[GAMES[game].game]
    return (
        f"{GAMES[game].name}, a peek adds",
        f"{gains.mean():.3f} ± {gains.std() / len(gains) ** 0.5:.3f}",
        f"taken as {taken}",
    )


def main() -> None:
    with ProcessPoolExecutor() as pool:
        worths = pool.map(worth_of_a_peek, range(len(GAMES)))
        for each in pool.map(faults, [(0, False), (0, True), (1, False), (1, True), (2, False)]):
            row(*each)
        for each in worths:
            row(*each)
