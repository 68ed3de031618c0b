"""Years of honest play, with every statistical check looking on. Each casino has its own thousands of players.

Dealing it would take days. So results, hands, cards and pockets are drawn from their exact odds, and only what a peek
or a counter is judged by comes from dealt rounds. What is drawn goes through the watches and tests that the jobs run.
"""

import random
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from fractions import Fraction
from functools import cache
from math import comb

import numpy as np

from benchmarks.bench import row
from games.cards import DECK
from games.catalogue import analyst_for
from games.odds.analyst import Analyst
from games.odds.lookout import poker_standings
from games.odds.peeking import fits, knows_a_peek
from games.paytables.files import shipped_paytables
from reports.simulation.croupier import Croupier, Players
from reports.simulation.staking import MOST_UNITS, STAKING
from reports.simulation.trade import run_of_counts
from reports.statistics import thresholds
from reports.statistics.cards import GROUPS, Seen, greatest_surprise
from reports.statistics.hold import Hold
from reports.statistics.tally import LONG_SHOT, Tally
from reports.surveillance.grounds import Weighed
from reports.surveillance.notebook import POINTED_OUT
from reports.surveillance.records import Record
from reports.surveillance.subjects import Role, Subject
from reports.surveillance.watch import Policy
from reports.surveillance.watches import WATCHES
from reports.surveillance.watches.counters import ShoeCount
from reports.surveillance.watches.drop import SHORTEST_PAST, ranked
from reports.surveillance.watches.peeks import Peeks, is_in_order
from reports.surveillance.weighing import alarm_over

CASINOS, COUNTED = 12, 3
RECORDED = (*("three-card-poker", "progressive-stud", "blackjack", "roulette") * 2, "bonus-let-it-ride", "punto-banco")
DAYS, HOURS, ROUNDS_AN_HOUR, SEATS = 365, 10, 40, 5
PLAYERS, DEALERS, PIT_BOSSES = 3000, 30, 6
STAY, STINT = 2 * ROUNDS_AN_HOUR, 5 * ROUNDS_AN_HOUR  # a player's rounds at a table, and a dealer's
ROUNDS, UNIT = DAYS * HOURS * ROUNDS_AN_HOUR, 1_00
VOIDED, LATE, CORRECTED = 100, 200, 25  # one round in so many
LEANINGS = (1, 1, 1.25, 1.25)  # by casino, in turn: how much likelier a round is to be voided if the players lost it
FIRST = date(2025, 1, 1)
TO_THE_PLAYERS = 0.7  # of honest corrections


@cache
def dealt(name: str, staking: str) -> tuple[np.ndarray, np.ndarray]:
    """By stay and then round, one seat's facts for a peek or a counter. Then the standings of every hand."""
    croupier = Croupier(
        shipped_paytables()[name], Players(SEATS, (UNIT, 2 * UNIT, 8 * UNIT), 0, True, staking=staking), seed=staking
    )
    analyst, shoes, facts, standings = croupier.analyst, defaultdict(ShoeCount), [], []
    for _ in range(150 * STAY):
        deal = croupier.play()
        if deal.shoe:
            facts.append([each for _, each in shoes[deal.shoe].take(deal, analyst.engine.settle(deal), 312, 0)])
            standings += [analyst.lookout.standing(hand, ()) for hand in deal.hands]
        else:
            about = is_in_order(deal.house_cards[-4:]), analyst.engine.paytable.game
            facts.append([Peeks.facts_of(fits(analyst, deal, hand), *about, hand.stake) for hand in deal.hands])
    stays = np.array(facts, float).transpose(1, 0, 2)
    return stays.reshape(-1, STAY, stays.shape[-1]), np.unique(standings, axis=0)


class Casino:
    """A year of it."""

    def __init__(self, seed: int) -> None:
        self.seed, self.chance = seed, np.random.default_rng(seed)
        self.sittings: defaultdict[tuple[Subject, int], dict[tuple[int, int], Weighed]] = defaultdict(dict)
        self.flags: Counter[str] = Counter()

    def play(self, table: int, analyst: Analyst) -> None:
        chance, engine, name = self.chance, analyst.engine, analyst.engine.paytable.name
        rounds = np.arange(ROUNDS)
        # Some come most days, and most seldom. Hands run by seat, and then by round.
        stays = (PLAYERS * chance.random((SEATS, ROUNDS // STAY)) ** 2).astype(int)
        players, dealers = stays.repeat(STAY, axis=1), chance.integers(DEALERS, size=ROUNDS // STINT).repeat(STINT)
        seats, turns = np.arange(SEATS).repeat(ROUNDS), np.tile(rounds, SEATS)
        roles = {Role.PLAYER: players.ravel(), Role.SEAT: seats, Role.PAIR: (players * DEALERS + dealers).ravel()}
        nets, chances = nets_of(analyst, engine.wagers[0])
        won = chance.choice(nets, (SEATS, ROUNDS), p=chances)
        luck = (won - nets @ chances).reshape(-1, 1) / engine.most_lost(engine.plain_hand(1, UNIT))
        self.watch("luck", table, roles, turns, luck)
        if knows_a_peek(analyst) or name == "blackjack":
            pool = np.concatenate([dealt(name, each)[0] for each in (STAKING if name == "blackjack" else STAKING[:1])])
            facts = pool[chance.integers(len(pool), size=stays.size)].reshape(players.size, -1)
            self.watch("counters" if engine.has_shoe else "peeks", table, {Role.PLAYER: players.ravel()}, turns, facts)
            every = (
                dealt(name, "whim")[1]
                if engine.has_shoe
                else np.array([*poker_standings(3 if "three" in name else 5, True).values()])
            )
            self.watch(
                "good_cards",
                table,
                roles,
                turns,
                every[every[:, 1].searchsorted(chance.random(players.size)).clip(0, len(every) - 1)],
            )
        if engine.has_wheel:
            pockets = chance.integers(len(engine.outcomes), size=(ROUNDS, 1))
            self.watch("wheels", table, {Role.WHEEL: rounds * 0}, rounds, pockets, hourly=True)
        self.meddle(table, players[0], dealers, won[0], chances @ (nets < 0), chances @ (nets > 0))
        self.flags["hold"] += sum(
            self.hold(analyst, wager, won if wager == engine.wagers[0] else None, stays) for wager in engine.wagers
        )
        self.flags["cards"] += not engine.has_wheel and self.cards(analyst)

    def meddle(
        self, table: int, players: np.ndarray, dealers: np.ndarray, won: np.ndarray, lose: float, win: float
    ) -> None:
        """Honestly, with the first seat's hands."""
        chance, ones = self.chance, np.ones(ROUNDS)
        helped = chance.random(ROUNDS) < TO_THE_PLAYERS
        signers = chance.integers(PIT_BOSSES, size=DAYS).repeat(ROUNDS // DAYS)
        people = {Role.PLAYER: players, Role.DEALER: dealers, Role.STAFF: signers}
        corrections = CORRECTED * ones, (helped, POINTED_OUT * ones, ~helped, POINTED_OUT * ones)
        for name, (one_in, falls) in {
            "voids": (
                VOIDED / np.where(won < 0, LEANINGS[self.seed % len(LEANINGS)], 1),
                (won < 0, lose * ones, won > 0, win * ones),
            ),
            "late_rounds": (LATE * ones, (won > 0, win * ones, won < 0, lose * ones)),
            "corrections": corrections,
            "corrections_for_one": corrections,
        }.items():
            (rounds,) = np.nonzero(chance.random(ROUNDS) * one_in < 1)
            roles = {role: people[role][rounds] for role in WATCHES[name].roles}
            self.watch(name, table, roles, rounds, np.column_stack([*falls, 0 * ones, ones])[rounds])
        for day, dealer in enumerate(dealers[::STINT].tolist()):
            self.sitting(table, day * STINT * DAYS // ROUNDS, Subject(Role.DEALER, str(dealer))).record.rounds += STINT

    def count(self, table: int) -> None:
        """A table's first year, when its past is shortest and its ranks least sure."""
        counts = list(run_of_counts(random.Random(f"{self.seed} {table}"), FIRST, SHORTEST_PAST + DAYS))
        facts, days = np.array([each for _, each in ranked(counts)]), np.arange(DAYS)
        roles = {Role.BOX: days * 0, Role.CREW: self.chance.integers(DEALERS, size=DAYS)}
        self.watch("drop_hold", table, roles, days * ROUNDS // DAYS, facts)

    def watch(
        self,
        name: str,
        table: int,
        roles: dict[Role, np.ndarray],
        rounds: np.ndarray,
        facts: np.ndarray,
        hourly: bool = False,
    ) -> None:
        """A watch that keeps no peaks is looked at hourly by making each hour a sitting, with its part of the stake."""
        order, parts = np.argsort(rounds, kind="stable"), DAYS * (HOURS if hourly else 1)
        for role, who in roles.items():
            sittings = who * parts + rounds * parts // ROUNDS
            for number, trials in WATCHES[name].try_out(sittings[order], rounds[order], facts[order].astype(float)):
                person, part = divmod(number, parts)
                is_named = role not in (Role.SEAT, Role.WHEEL, Role.BOX)
                subject = Subject(role, str(person)) if is_named else Subject(role, detail=str(person + 1))
                record = self.sitting(table, part, subject).record
                record.trials[name] = trials
                if role is Role.PLAYER and name == "luck":
                    record.rounds = trials.number

    def sitting(self, table: int, part: int, subject: Subject) -> Weighed:
        theirs = self.sittings[subject, 0 if subject.name else table]
        if (part, table) not in theirs:
            theirs[part, table] = Weighed(table, FIRST + timedelta(days=part), subject, 0, Record())
        return theirs[part, table]

    def follow(self) -> None:
        """No flag is let explain another, so this counts more than the jobs would raise."""
        crowds = Counter((place, subject.role) for (subject, _), theirs in self.sittings.items() for place in theirs)
        for (subject, _), theirs in self.sittings.items():
            for place, sitting in theirs.items():
                sitting.crowd = HOURS if subject.role is Role.WHEEL else crowds[place, subject.role]
            in_order = [theirs[place] for place in sorted(theirs)]
            for watch in (watch for watch in WATCHES.values() if subject.role in watch.roles):
                self.flags[watch.name] += alarm_over(watch, in_order, Policy()) is not None

    def hold(self, analyst: Analyst, wager: str, won: np.ndarray | None, stays: np.ndarray) -> bool:
        """A third of the players stake by each system on the main wager. Side bets are flat."""
        nets, chances = nets_of(analyst, wager)
        unit, units = analyst.stake_for(wager, UNIT), np.ones((SEATS, ROUNDS), int)
        if won is None:
            won = self.chance.choice(nets, units.shape, p=chances)
        else:
            systems = [
                1 << self.chance.integers(4, size=won.shape),
                run_up(won < 0, won > 0, "doubling"),
                run_up(won > 0, won < 0, "pressing"),
            ]
            units = np.choose((stays % 3).repeat(STAY, axis=1), systems)
        sizes, short = np.unique(units), nets.clip(None, LONG_SHOT * unit)
        columns = [units * won, units * won.clip(None, LONG_SHOT * unit), *(units == size for size in sizes)]
        seen = looks(np.column_stack([each.reshape(SEATS, -1, ROUNDS_AN_HOUR).sum(axis=(0, 2)) for each in columns]))
        staked, squares = seen[:, 2:] @ sizes, seen[:, 2:] @ sizes**2
        far = [
            abs(seen[:, n] - staked * (each @ chances)) / np.sqrt(squares * ((each - each @ chances) ** 2 @ chances))
            for n, each in enumerate((nets, short))
        ]
        threshold = thresholds.hold_threshold(10, len(analyst.engine.wagers) + analyst.has_one_result)
        # Only a look that is three and a half deviations out, with or without its long shots, is worth the exact test.
        for net, _, *numbers in seen[np.maximum(*far) > 3.5].tolist():
            bets = {size * unit: number for size, number in zip(sizes.tolist(), numbers, strict=True) if number}
            mean = sum(number * analyst.mean(wager, stake) for stake, number in bets.items())
            tally = Tally(
                sum(numbers), sum(map(int.__mul__, bets, bets.values())), -net, 0, Fraction(-mean), bets={0: bets}
            )
            self.flags["exact tests"] += 1
            if Hold(analyst, wager, tally).probability < threshold:
                return True
        return False

    def cards(self, analyst: Analyst) -> bool:
        lookout, engine, hours = analyst.lookout, analyst.engine, DAYS * HOURS
        hands = ROUNDS_AN_HOUR * SEATS * bool(lookout.player_chances)
        kinds = [
            (dict.fromkeys(DECK, 1 / len(DECK)), hands * engine.hand_size + ROUNDS_AN_HOUR * 3),
            (lookout.player_chances, hands),
            (lookout.house_chances, ROUNDS_AN_HOUR),
        ]
        lengths, seen, is_far = looks(np.ones((hours, 1), int)), [], np.zeros(3 * hours, bool)
        for chances, an_hour in kinds:
            shares = np.array([*chances.values()] or [1.0])
            seen.append(counts := looks(self.chance.multinomial(an_hour, shares / shares.sum(), hours)))
            due = np.maximum(lengths * an_hour * shares, 1e-9)
            is_far |= (counts * np.log(np.maximum(counts, 1) / due) - counts + due).max(axis=1) > 10
        spread = np.sort(seen[0] - seen[0].mean(axis=1, keepdims=True)) / np.sqrt(seen[0].mean(axis=1, keepdims=True))
        for size in GROUPS:
            ends = np.maximum(-spread[:, :size].sum(axis=1), spread[:, -size:].sum(axis=1))
            is_far |= ends**2 / size / (1 - size / len(DECK)) / 2 > np.log(comb(len(DECK), size)) + 8
        for look in np.flatnonzero(is_far):
            cards, players, house = (
                dict(zip(kind, each[look].tolist(), strict=False)) for (kind, _), each in zip(kinds, seen, strict=True)
            )
            hours = int(lengths[look, 0])
            all_seen = Seen(hours * ROUNDS_AN_HOUR, hours * hands, 0, cards, {}, house, players)
            self.flags["exact tests"] += 1
            if greatest_surprise(all_seen, engine).probability < thresholds.cards_threshold(10):
                return True
        return False


def nets_of(analyst: Analyst, wager: str) -> tuple[np.ndarray, np.ndarray]:
    odds = analyst.odds(wager, analyst.stake_for(wager, UNIT))
    nets, ways = zip(*((net, ways / odds.ways) for _, net, ways in odds.outcomes), strict=True)
    return np.array(nets), np.array(ways) / sum(ways)


def run_up(goes_on: np.ndarray, ends: np.ndarray, system: str) -> np.ndarray:
    """The units staked by one who doubles after each such result, until another or the table's limit."""
    so_far = np.cumsum(goes_on, axis=1)
    run = np.roll(so_far - np.maximum.accumulate(so_far * ends, axis=1), 1, axis=1)
    return 1 << run % MOST_UNITS[system].bit_length()


def looks(hourly: np.ndarray) -> np.ndarray:
    """After each hour: the day so far, the rolling days, and the whole life."""
    sums, hours = np.vstack([hourly[:1] * 0, hourly.cumsum(axis=0)]), np.arange(len(hourly))
    starts = [(hours // HOURS - back + 1).clip(0) * HOURS for back in (1, thresholds.ROLLING_DAYS, DAYS)]
    return np.vstack([sums[hours + 1] - sums[start] for start in starts])


def a_year(seed: int) -> Counter[str]:
    casino = Casino(seed)
    for table, name in enumerate(RECORDED, start=1):
        casino.play(table, analyst_for(shipped_paytables()[name]))
    for table in range(COUNTED):
        casino.count(100 + table)
    casino.follow()
    casino.flags["players"] = sum(subject.role is Role.PLAYER for subject, _ in casino.sittings)
    return casino.flags


def main() -> None:
    flags: Counter[str] = Counter()
    with ProcessPoolExecutor() as pool:
        for seed, year in enumerate(pool.map(a_year, range(CASINOS))):
            year[f"voids that lean {LEANINGS[seed % len(LEANINGS)]} to 1"] = year.pop("voids")
            flags.update(year)
    row("table-years", f"{CASINOS * len(RECORDED)} recorded", f"{CASINOS * COUNTED} counted")
    for name, number in flags.items():
        row(name, f"{number:,}")
