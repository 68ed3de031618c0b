"""How soon each watch finds its fault, and what a day's checks cost."""

import json
import random
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from itertools import count
from statistics import median, quantiles

import numpy as np
from msgspec import Raw

from benchmarks.bench import bench, row
from games.deals import Deal
from games.paytables.files import shipped_paytables
from ledger.journal.events import HandsVoided
from reports.simulation.croupier import Croupier, Faults, Players
from reports.simulation.trade import run_of_counts
from reports.surveillance.grounds import Weighed
from reports.surveillance.notebook import Notebook, Staffed
from reports.surveillance.records import Record
from reports.surveillance.subjects import Role, Subject
from reports.surveillance.watch import Policy
from reports.surveillance.watches import WATCHES
from reports.surveillance.watches.drop import ranked
from reports.surveillance.weighing import alarm_over
from tests.support.statistics import NOON, Eye, as_settled, hands_until_named

TRIALS = 60
NEVER = 1e9
SPINS_AN_HOUR, HOURS = 40, 10
POKER = ("three-card-poker", "progressive-stud", "bonus-let-it-ride")
RUN = """
import json, time
from django.utils.timezone import now
from ledger.models import Table
from reports.checks import books, registry
from reports.checks.runs import reconcile_table
import scipy.special  # as a worker that has been up for a while has
registry.TABLE_CHECKS.remove(books.check)  # it also replays 5,000 old entries, however much has been played
started = time.perf_counter()
runs = [reconcile_table(table, now()) for table in Table.objects.filter(code__startswith="SIM")]
assert not any(run.failure for run in runs)
print(json.dumps(time.perf_counter() - started))
"""


def croupier(name: str, seats: int, seed: int, side_bets: float = 1, **faults: object) -> Croupier:
    return Croupier(
        shipped_paytables()[name], Players(seats, side_bets=side_bets, careless=True), Faults(**faults), seed=seed
    )


def best_of_seven(seed: int, name: str) -> float:
    """Every move is to a table that has not seen them."""
    dealing = croupier(name, 7, seed, favoured_seat=3)
    return hands_until_named(dealing, 200, watch="good_cards", moves_every=10).get(3, NEVER)


def voids(seed: int, name: str, seats: int, share: float | None, side_bets: float) -> float:
    """With no `share` of the lost rounds, the voids are too seldom to be many, and only their direction can tell."""
    dealing, eye, voided = croupier(name, seats, seed, side_bets), Eye(), 0
    while voided < 100:
        results = dealing.engine.settle(deal := dealing.play())
        if share:
            eye.see(dealing.analyst, [deal])
        if sum(result.net for result in results) < 0 and dealing.chance.random() < (share or 1):
            round, notebook, voided = as_settled(deal, dealer="D1"), Notebook(), voided + 1
            about = {name: getattr(round, name) for name in ("table", "round", "paytable", "till")}
            void = HandsVoided(**about, corrects=Raw(), seats=tuple(range(1, seats + 1)), reason="")
            notebook.take_void(0, void, round, dealing.analyst, results, Staffed("D1", "pit_boss"))
            eye.file(notebook)
            if eye.alarms("voids"):
                return voided
    return NEVER


def counter(seed: int, seats: int, sloppily: bool) -> float:
    dealing = croupier("blackjack", seats, seed, counting_seat=1, counts_sloppily=sloppily)
    return dealing.shoes if 1 in hands_until_named(dealing, 3000 // seats, watch="counters") else NEVER


def tilt(seed: int, lift: float) -> float:
    dealing, eye = croupier("roulette", 1, seed, tilt=lift), Eye()
    for hour in range(1, 1000):
        spins = [Deal((), outcome=dealing.play().outcome) for _ in range(SPINS_AN_HOUR)]
        eye.see(dealing.analyst, spins, at=NOON + timedelta(days=(hour - 1) // HOURS))
        if eye.alarms("wheels"):
            return hour * SPINS_AN_HOUR
    return NEVER


def skim(seed: int, share: float) -> float:
    """After a year of honest counts."""
    counts = list(run_of_counts(random.Random(seed), date(2025, 1, 1), 548, share))
    watch, sittings = WATCHES["drop_hold"], []
    places, facts = map(np.array, zip(*ranked(counts), strict=True))
    for place, trials in watch.try_out(places, places, facts):
        sittings.append(Weighed(1, counts[place][0], Subject(Role.BOX), 1, Record(trials={watch.name: trials})))
    alarms = (day for day in range(1, 183) if alarm_over(watch, sittings[: day - 182 or None], Policy()))
    return next(alarms, NEVER)


def cases() -> Iterator[tuple[str, Callable[..., float], tuple[object, ...]]]:
    for name in POKER:
        yield f"best of seven, {name}: rounds", best_of_seven, (name,)
    for name in (*POKER, "blackjack", "punto-banco", "roulette"):
        for seats in (1, 7):
            label = f"voids, {name}, {seats} seats"
            yield f"{label}, a quarter of the losses", voids, (name, seats, 0.25, 1)
            yield f"{label}, by direction alone", voids, (name, seats, None, 0)
            yield f"{label}, by direction alone, with every side bet", voids, (name, seats, None, 1)
    for seats in (1, 3, 7):
        yield f"counter, {seats} seats: shoes", counter, (seats, False)
        yield f"sloppy counter, {seats} seats: shoes", counter, (seats, True)
    for lift in (1.25, 1.5):
        yield f"five pockets at {lift}: spins", tilt, (lift,)
    for share in (0.1, 0.2):
        yield f"skim of {share:.0%} of the drop: counts", skim, (share,)


def trials_of(case: tuple[str, Callable[..., float], tuple[object, ...]]) -> tuple[object, ...]:
    label, trial, arguments = case
    found = [trial(seed, *arguments) for seed in range(TRIALS)]
    return (
        label,
        f"median {median(found):g}",
        f"nine in ten {quantiles(found, n=10)[-1]:.0f}",
        f"{found.count(NEVER)} missed",
    )


def days_checks() -> None:
    """Four tables and the same seven players, with a day of 100 rounds and then of 800, after ever more such days."""
    with bench("--only=web") as casino:
        seeds, day = count(1), date(2024, 1, 1)

        def play(days: int, rounds: int) -> float:
            nonlocal day
            log = casino.home / "log.csv"
            casino.run("simulate", f"--rounds={rounds}", "--across=4", f"--seed={next(seeds)}", f"--output={log}")
            header, *lines = log.read_text().splitlines(keepends=True)
            with log.open("w") as file:
                file.write(header)
                for number, line in enumerate(lines):
                    reference, _, rest = line.split(",", 2)
                    file.write(f"{reference},{day + timedelta(days=number // 7 * days // rounds)}T20:00Z,{rest}")
            casino.run("import", log, "--add-tables")
            day += timedelta(days=days)
            return float(json.loads(casino.python(RUN)))

        for more in (10, 100, 300):
            play(more, 100 * more)
            before = (day - date(2024, 1, 1)).days
            times = [median(play(1, rounds) for _ in range(3)) for rounds in (100, 800)]
            row(f"after {before} days", *(f"{seconds:.2f} s" for seconds in times))


def main() -> None:
    with ProcessPoolExecutor() as pool:
        for each in pool.map(trials_of, cases()):
            row(*each)
    days_checks()
