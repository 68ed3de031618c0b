"""Simulated play, through the same counting code that the jobs run."""

from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from games.blackjack.engine import Blackjack
from ledger.journal.events import RoundSettled, Version
from reports.statistics.cards import CardCounter, greatest_surprise
from reports.statistics.hold import Hold
from reports.statistics.tally import Tallier
from reports.surveillance.grounds import Weighed
from reports.surveillance.notebook import Notebook
from reports.surveillance.records import Record
from reports.surveillance.subjects import Role
from reports.surveillance.watch import Policy
from reports.surveillance.watches import WATCHES
from reports.surveillance.watches.counters import ShoeCount
from reports.surveillance.weighing import alarm_over

NOON = datetime(2026, 1, 5, 12, tzinfo=UTC)


def holds_of(analyst, deals):
    tallier = Tallier(analyst)
    for deal in deals:
        tallier.count(deal, analyst.engine.settle(deal))
    return {wager: Hold(analyst, wager, tally) for wager, tally in tallier.finish().items()}


def simulated_holds(croupier, rounds):
    return holds_of(croupier.analyst, (croupier.play() for _ in range(rounds)))


def surprise_after(croupier, rounds, shoes_are_named=True):
    counter, shoe = CardCounter(croupier.engine), None
    for _ in range(rounds):
        deal = croupier.play()
        counter.count(deal, croupier.engine.settle(deal), shoes_are_named and deal.shoe == shoe != "")
        shoe = deal.shoe
    return greatest_surprise(counter.finish(), croupier.engine)


def as_settled(deal, at=NOON, **more):
    hands = tuple(replace(hand, player=hand.player or f"P{hand.seat}") for hand in deal.hands)
    facts = {"table": "T", "round": "", "paytable": Version("", 1, ""), "till": "", "cap": 0, "source": "live"}
    return RoundSettled(played_at=at, played_on=at.date(), deal=replace(deal, hands=hands), **facts | more)


class Eye:
    """The sittings of a casino with no database. Seat 1's player is P1, and so on."""

    def __init__(self):
        self.records, self.shoes = defaultdict(Record), defaultdict(ShoeCount)

    def see(self, analyst, deals, table=1, at=NOON, dealer="D1"):
        notebook, tallier, engine = Notebook(), Tallier(analyst), analyst.engine
        for deal in deals:
            round, results = as_settled(deal, at, dealer=dealer), engine.settle(deal)
            shoe = self.shoes[deal.shoe] if isinstance(engine, Blackjack) else None
            notebook.take_round(0, round, analyst, results, tallier.count(deal, results), shoe)
        self.file(notebook, table)

    def file(self, notebook, table=1):
        for (day, subject), record in notebook.finish().items():
            self.records[day, table, subject].add(record)

    def alarms(self, *watches):
        """Each watch, with each subject for which it would raise a flag."""
        crowds = Counter((day, table, subject.role) for day, table, subject in self.records)
        sittings = defaultdict(list)
        for (day, table, subject), record in self.records.items():
            sitting = Weighed(table, day, subject, crowds[day, table, subject.role], record)
            sittings[subject, None if subject.name else table].append(sitting)
        return {
            (watch.name, subject)
            for watch in (map(WATCHES.get, watches) if watches else WATCHES.values())
            for (subject, _), theirs in sittings.items()
            if subject.role in watch.roles and alarm_over(watch, theirs, Policy())
        }


def hands_until_named(croupier, rounds, written=lambda deal: deal, watch="peeks", moves_every=None, step=1):
    """For each seat whose player is named by the time that a cheat is, after how many rounds."""
    eye, named = Eye(), {}
    for number in range(step, rounds + 1, step):
        table = (number - 1) // moves_every if moves_every else 1
        eye.see(
            croupier.analyst, [written(croupier.play()) for _ in range(step)], table, NOON + timedelta(seconds=number)
        )
        for _, subject in eye.alarms(watch):
            if subject.role is Role.PLAYER:
                named.setdefault(int(subject.name[1:]), number)
        if named.keys() & set(croupier.faults.seats):
            break
    return named
