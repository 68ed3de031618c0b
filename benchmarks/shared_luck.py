"""False alarms at roulette, baccarat and blackjack, whose seats share a ball, a coup, a dealer and a shoe."""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np

from benchmarks.bench import row
from benchmarks.false_alarms import tell
from games.paytables.files import shipped_paytables
from reports.simulation.croupier import Croupier, Players
from reports.statistics.cards import CardCounter, greatest_surprise
from reports.statistics.hold import ALL_BETS
from reports.statistics.tally import Tallier
from reports.statistics.totals import Totals

STAKES = (5_00, 7_35, 10_00, 25_00, 100_00)
BLOCKS, ROUNDS = 1000, 100  # for each way of playing
CASES = [
    *(("roulette", seats, False) for seats in (1, 10)),
    *(("punto-banco", seats, False) for seats in (1, 9)),
    *product(("blackjack", "hole-card-blackjack"), (1, 7), (False, True)),
]


def block_of(croupier: Croupier) -> Totals:
    tallier, cards, shoe = Tallier(croupier.analyst), CardCounter(croupier.engine), None
    for _ in range(ROUNDS):
        results = croupier.engine.settle(deal := croupier.play())
        tallier.count(deal, results)
        cards.count(deal, results, deal.shoe == shoe != "")
        shoe = deal.shoe
    return Totals(tallier.finish(), cards.finish(), tallier.all_bets)


def dealt(case: tuple[str, int, bool]) -> tuple[list[tuple[str, str, int, float, float]], list[float]]:
    """Each period's probabilities for hold, and for the cards. Longer periods are sums of the shorter ones."""
    name, seats, careless = case
    croupier = Croupier(shipped_paytables()[name], Players(seats, STAKES, 0.5, careless), seed=str(case))
    blocks, holds, cards = [block_of(croupier) for _ in range(BLOCKS)], [], []
    for size in (1, 10, 100):
        for start in range(0, BLOCKS, size):
            totals = Totals.sum(blocks[start : start + size])
            if surprise := greatest_surprise(totals.seen, croupier.engine):
                cards.append(surprise.probability)
            for wager in (ALL_BETS, *croupier.engine.wagers):
                if hold := totals.hold_of(croupier.analyst, wager):
                    holds.append((name, wager, ROUNDS * size, hold.probability, hold.textbook_probability))
    return holds, cards


def main() -> None:
    groups, cards = defaultdict(list), []
    with ProcessPoolExecutor() as pool:
        for (name, seats, careless), (holds, surprises) in zip(CASES, pool.map(dealt, CASES), strict=True):
            cards += surprises
            game = shipped_paytables()[name].game
            for result in holds:
                _, wager, rounds, *_ = result
                way = f"{seats} seats{', careless' * careless}"
                main = f"{game}, {'main bet' if wager == 'bet' else 'every wager'}"
                groups[game, 0, "all"].append(result)
                if game != "blackjack" or wager == "bet":
                    groups[main, 1, way].append(result)
                    groups[main, 2, f"{rounds:,} rounds"].append(result)
                groups[game, 3, wager].append(result)
    for (game, _, part), results in sorted(groups.items()):
        tell(f"{game}: {part}", results)
    row("the cards check", f"{len(cards):,}", *(f"{(np.array(cards) < bar).mean():.2%}" for bar in (0.001, 0.05)))
