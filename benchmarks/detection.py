"""How soon a planted fault is named, and whether an honest table is left alone under the schedule."""

import random
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from itertools import product
from statistics import median

from reports.statistics.advantage import Suspicion, is_in_order

from benchmarks.bench import row
from games.cards import DECK
from games.odds.peeking import fits
from reports.simulation.croupier import Croupier, Faults, Players
from reports.statistics import thresholds
from reports.statistics.cards import CardCounter, Seen, greatest_surprise
from reports.statistics.hold import Hold
from reports.statistics.tally import Tally
from tests.support.play import LET_IT_RIDE, STUD, THREE_CARD
from tests.support.statistics import hands_until_named, holds_of, surprise_after

GAMES = (THREE_CARD, STUD, LET_IT_RIDE)
TRIALS = 30
DAYS, HOURS, ROUNDS_AN_HOUR = 40, 8, 30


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


def honest_table(game: int) -> tuple[object, ...]:
    """Each hour looks at the day, the rolling period and the life. Gives how near any look came to its threshold."""
    croupier = Croupier(GAMES[game], Players(7, (5_00, 25_00), careless=True), seed="honest")
    analyst, days, suspicions = croupier.analyst, [], {seat: Suspicion() for seat in range(1, 8)}
    nearest = dict.fromkeys(("hold", "cards"), 0.0)
    for day, hour in product(range(DAYS), range(HOURS)):
        if hour == 0:
            days.append(({wager: Tally() for wager in analyst.engine.wagers}, Seen()))
        deals, counter = [croupier.play() for _ in range(ROUNDS_AN_HOUR)], CardCounter(analyst.engine)
        for deal in deals:
            counter.count(deal, analyst.engine.settle(deal))
            for hand in deal.hands:
                found, in_order = fits(analyst, deal, hand), is_in_order(deal.house_cards[-4:])
                suspicions[hand.seat].watch(found, date(2026, 1, 1) + timedelta(day), in_order)
        days[-1][1].add(counter.finish())
        for wager, hold in holds_of(analyst, deals).items():
            days[-1][0][wager].add(hold.tally)
        for period in (days[-1:], days[-thresholds.ROLLING_DAYS :], days):
            seen = Seen()
            for wager in analyst.engine.wagers:
                tally = Tally()
                for tallies, _ in period:
                    tally.add(tallies[wager])
                nearest["hold"] = max(
                    nearest["hold"], thresholds.hold_threshold(10) / Hold(analyst, wager, tally).probability
                )
            for _, cards in period:
                seen.add(cards)
            nearest["cards"] = max(
                nearest["cards"], thresholds.cards_threshold(10) / greatest_surprise(seen, analyst.engine).probability
            )
    nearest["advantage"] = max(each.peak for each in suspicions.values()) / thresholds.advantage_threshold(10, 7)
    flags = sum(ratio >= 1 for ratio in nearest.values())
    return (
        f"{GAMES[game].name}, honest, {DAYS} days",
        f"{flags} flags",
        *(f"{name} {ratio:.1e}" for name, ratio in nearest.items()),
    )


def main() -> None:
    with ProcessPoolExecutor() as pool:
        honest = pool.map(honest_table, range(len(GAMES)))
        for each in pool.map(faults, [(0, False), (0, True), (1, False), (1, True), (2, False)]):
            row(*each)
        for each in honest:
            row(*each)
