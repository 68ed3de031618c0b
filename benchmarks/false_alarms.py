"""How often honest play looks unlikely, through the code that the jobs run."""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from itertools import product

import numpy as np

from benchmarks.bench import row
from games.catalogue import analyst_for
from games.paytables.files import shipped_paytables
from reports.simulation.croupier import Croupier, Players
from reports.statistics.hold import Hold
from reports.statistics.tally import Tally
from tests.support.statistics import simulated_holds

PAYTABLES = ("three-card-poker", "progressive-stud", "bonus-let-it-ride", "jacks-or-better")
BLOCKS = 3000  # of about 100 hands, for each way of playing
JUDGED_SINGLY = 250
DRAWN_PERIODS = 1000

Result = tuple[str, str, int, float, float]  # paytable, wager, hands, probability, and the textbook's


def dealt(case: tuple[str, int, bool, bool]) -> list[Result]:
    """Every card dealt and every choice made. Longer periods are sums of the shorter ones."""
    name, seats, mixed, careless = case
    stakes = (1_00, 2_00, 5_00) if name == "jacks-or-better" else (5_00, 10_00, 25_00, 100_00)
    croupier = Croupier(
        shipped_paytables()[name], Players(seats, stakes if mixed else stakes[-1:], careless=careless), seed=str(case)
    )
    blocks, results = [simulated_holds(croupier, 100 // seats) for _ in range(BLOCKS)], []
    for wager, size in product(croupier.engine.wagers, (1, 10, 100, 1000)):
        for start in range(0, BLOCKS if size > 1 else JUDGED_SINGLY, size):
            tally = Tally()
            for block in blocks[start : start + size]:
                tally.add(block[wager].tally if wager in block else Tally())
            hold = Hold(croupier.analyst, wager, tally)
            results.append((name, wager, 100 * size, hold.probability, hold.textbook_probability))
    return results


def drawn(name: str) -> list[Result]:
    """Long periods of one seat's best play, drawn from the exact odds, as dealing them would take hours."""
    analyst, chance, results = analyst_for(shipped_paytables()[name]), np.random.default_rng(1), []
    for wager, hands in product(analyst.engine.wagers, (10_000, 100_000)):
        odds = analyst.odds(wager, analyst.stake_for(wager))
        nets, chances = zip(*((net, ways / odds.ways) for _, net, ways in odds.outcomes), strict=True)
        for net in (chance.multinomial(hands, chances, DRAWN_PERIODS) @ nets).tolist():
            bets = {0: {odds.stake: hands}}
            hold = Hold(
                analyst,
                wager,
                Tally(hands, hands * odds.stake, -net, theoretical=Fraction(-hands * odds.mean), bets=bets),
            )
            results.append((name, wager, hands, hold.probability, hold.textbook_probability))
    return results


def tell(label: str, results: list[Result]) -> None:
    ours, textbook = np.array([result[3:] for result in results]).T
    row(
        label,
        f"{len(ours):,}",
        f"{(ours < 0.001).mean():.2%}",
        f"{(textbook < 0.001).mean():.2%}",
        f"{(ours < 0.05).mean():.1%}",
    )


def main() -> None:
    cases = [c for c in product(PAYTABLES, (1, 7), (False, True), (False, True)) if c[:2] != ("jacks-or-better", 7)]
    groups = defaultdict(list)
    with ProcessPoolExecutor() as pool:
        for (_, seats, mixed, careless), results in zip(cases, pool.map(dealt, cases), strict=True):
            for result in results:
                ways = (
                    f"2 seats: {seats}",
                    f"3 stakes: {'mixed' if mixed else 'flat'}",
                    f"4 play: {'careless' if careless else 'best'}",
                )
                for group in ("0 all dealt", f"1 {result[0]}: {result[1]}", *ways, f"5 hands: {result[2]:>7,}"):
                    groups[group].append(result)
        for results in pool.map(drawn, PAYTABLES):
            for result in results:
                groups[f"6 drawn, hands: {result[2]:>7,}"].append(result)
    for group, results in sorted(groups.items()):
        tell(" ".join(group.split()[1:]), results)
