"""The rows of `false_alarms` that are too few to settle: long periods of careless play, and the playoff.

A long period is made of dealt blocks, drawn again and again. No pool is large enough to hold its long shots in their
true shares, so those are taken out of the blocks and drawn at their exact rates.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
from msgspec.structs import replace

from benchmarks.bench import row
from games.paytables.files import shipped_paytables
from reports.simulation.croupier import Croupier, Players
from reports.statistics.hold import Hold
from reports.statistics.tally import LONG_SHOT, Tally
from tests.support.statistics import holds_of, simulated_holds

TABLES = ("three-card-poker", "progressive-stud", "bonus-let-it-ride")
BLOCKS, PERIODS = 3000, 50_000  # a block is about 100 hands
PLAYOFF_BLOCKS = 6000  # for each way of playing
CHANCES = (0.001, 0.05)

Result = tuple[str, str, np.ndarray]  # the row, any case within it, and the shares below each chance


def careless(case: tuple[str, int]) -> list[Result]:
    """For each wager and length, the shares of periods that fall below each chance."""
    name, seats = case
    stakes = (1_00, 2_00, 5_00) if name == "jacks-or-better" else (5_00, 10_00, 25_00, 100_00)
    croupier = Croupier(shipped_paytables()[name], Players(seats, stakes, careless=True), seed=f"long {case}")
    analyst, chance, found = croupier.analyst, np.random.default_rng(1), []
    wagers = analyst.engine.wagers[: 1 if analyst.engine.is_machine else 2]
    tallies, ordinary = defaultdict(list), defaultdict(list)
    for _ in range(BLOCKS):
        deals, long_shots = [croupier.play() for _ in range(100 // seats)], Counter()
        for deal in deals:
            for hand, result in zip(deal.hands, analyst.engine.settle(deal), strict=True):
                # A side bet's prize that was folded away is a cost of the decision, and still came as luck.
                folded = {each.wager: each.cost for each in analyst.misplays(deal, hand) if each.taken is None}
                for each in result.wagers:
                    net = int(each.net + folded.get(each.wager, 0))
                    long_shots[each.wager] += net * (net >= LONG_SHOT * each.stake)
        for wager, hold in holds_of(analyst, deals).items():
            tallies[wager].append(hold.tally)
            ordinary[wager].append(hold.luck + long_shots[wager])
    for wager, size in product(wagers, (100, 1000)):
        tally, rates = Tally(), Counter()
        for block in tallies[wager][:size]:
            tally.add(block)
        rates.update(tally.long_shots)
        for stake, bets in tally.bets[0].items():
            odds = analyst.odds(wager, stake)
            for _, net, ways in (outcome for outcome in odds.outcomes if outcome.net >= LONG_SHOT * stake):
                rates[net] += bets * ways / odds.ways
        nets, rate = np.array([*rates], float), np.array([*rates.values()]).clip(0)
        blocks = np.array(ordinary[wager]) - np.mean(ordinary[wager])
        luck = (
            chance.choice(blocks, (PERIODS, size)).sum(axis=1)
            - (chance.poisson(rate, (PERIODS, len(rate))) - rate) @ nets
        )
        found.append(
            (
                f"careless, {100 * size:,} hands",
                f"{name}, {wager}, {seats}",
                shares_below(Hold(analyst, wager, tally), np.sort(luck)),
            )
        )
    return found


def shares_below(fair: Hold, lucks: np.ndarray) -> np.ndarray:
    """The probability falls away on each side of the middle, so only the edges have to be found."""

    def probability(luck: float) -> float:
        tally = replace(fair.tally, win=fair.tally.win - fair.luck + round(luck))
        return Hold(fair.analyst, fair.wager, tally).probability

    halves = lucks[: len(lucks) // 2], lucks[: len(lucks) // 2 - 1 : -1]
    return np.array([sum(bisect_left(half, chance, key=probability) for half in halves) for chance in CHANCES]) / len(
        lucks
    )


def playoffs(case: tuple[bool, bool]) -> list[Result]:
    """Every card of them dealt."""
    mixed, is_careless = case
    players = Players(1, (1_00, 2_00, 5_00) if mixed else (5_00,), careless=is_careless)
    croupier, found = Croupier(shipped_paytables()["jacks-or-better"], players, seed=f"playoff {case}"), []
    blocks = [simulated_holds(croupier, 100)["playoff"].tally for _ in range(PLAYOFF_BLOCKS)]
    for size in (1, 10):
        for start in range(0, PLAYOFF_BLOCKS, size):
            tally = Tally()
            for block in blocks[start : start + size]:
                tally.add(block)
            found.append(
                (
                    f"playoff, {100 * size:,} hands",
                    "",
                    Hold(croupier.analyst, "playoff", tally).probability < np.array(CHANCES),
                )
            )
    return found


def main() -> None:
    cases = [*product(TABLES, (1, 7)), ("jacks-or-better", 1)]
    with ProcessPoolExecutor() as pool:
        long, short = pool.map(careless, cases), pool.map(playoffs, product((False, True), repeat=2))
        rows = defaultdict(list)
        for label, case, shares in (each for result in (*long, *short) for each in result):
            rows[label, bool(case)].append(shares)
            if case:
                row(label, case, *(f"{share:.2%}" for share in shares))
    for (label, is_drawn), shares in rows.items():
        row(
            label,
            f"{len(shares) * (PERIODS if is_drawn else 1):,}",
            *(f"{each:.2%}" for each in np.mean(shares, axis=0)),
        )
