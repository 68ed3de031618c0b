"""What players do where no terminal sees it: at a counted table, and at a metered machine."""

import random
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from math import sqrt
from typing import NamedTuple

from casino.money import Pence
from ledger.journal.events import Meters

BUY_INS = (20_00, 40_00, 50_00, 100_00, 100_00, 100_00, 200_00, 200_00, 300_00, 500_00)
BY_WEEKDAY = (0.7, 0.75, 0.85, 1, 1.35, 1.5, 0.85)
DROP_HOLD = 0.17
NOTED = 0.97  # the share of buy-ins that a pit boss sees
CHECKS_EVERY = timedelta(minutes=55)
AVERAGE_STAKE: Pence = 1_00


class Night(NamedTuple):
    drop: Pence
    win: Pence
    notes: list[tuple[datetime, str, Pence]]  # a float check's amount is what the float has gained


def buy_ins(
    chance: random.Random, day: date, start: datetime, end: datetime, an_hour: float
) -> Iterator[tuple[datetime, Pence]]:
    """They gather towards the small hours."""
    hours = (end - start) / timedelta(hours=1)
    for _ in range(round(hours * an_hour * BY_WEEKDAY[day.weekday()] * chance.uniform(0.7, 1.3))):
        yield start + (end - start) * chance.triangular(0, 1, 0.7), chance.choice(BUY_INS)


def night_at_a_table(chance: random.Random, day: date, start: datetime, end: datetime, an_hour: float) -> Night:
    """Most buy-ins are lost. Those that are not come back at about double."""
    notes: list[tuple[datetime, str, Pence]] = []
    drop, win, checked = 0, 0, start
    for at, amount in sorted(buy_ins(chance, day, start, end, an_hour)):
        if at - checked > CHECKS_EVERY * 2:
            checked = at
            notes.append((at - timedelta(seconds=1), "float_check", win - drop))
        taken_away = round(amount * chance.uniform(0.5, 3.5), -2) if chance.random() < (1 - DROP_HOLD) / 2 else 0
        drop, win = drop + amount, win + amount - int(taken_away)
        if chance.random() < NOTED or amount > 100_00:
            notes.append((at, "buy_in", amount))
    return Night(drop, win, notes)


def headcounts(
    chance: random.Random, day: date, start: datetime, end: datetime, an_hour: float
) -> Iterator[tuple[datetime, str, int]]:
    """Every other hour, as notes. The players come and go as their buy-ins do."""
    for hours in range(0, (end - start) // timedelta(hours=1), 2):
        along = timedelta(hours=hours + 0.5) / (end - start)
        heads = 3.5 * an_hour * BY_WEEKDAY[day.weekday()] * min(along / 0.7, (1 - along) / 0.3)
        yield (
            start + timedelta(hours=hours + 0.5),
            "headcount",
            min(9, round(heads * chance.uniform(0.7, 1.3))),
        )


def run_of_counts(
    chance: random.Random, first: date, days: int, skim: float = 0
) -> Iterator[tuple[date, Pence, Pence]]:
    """A busy table's days, drops and wins. On the last third of them, chips worth `skim` of the drop are taken."""
    for number in range(days):
        day = first + timedelta(days=number)
        start = datetime.combine(day, time(12))
        drop, win, _ = night_at_a_table(chance, day, start, start + timedelta(hours=16), an_hour=3)
        yield day, drop, win - int(round(drop * skim, -2)) * (3 * number >= 2 * days)


def day_at_a_machine(chance: random.Random, day: date, shown: Meters, pays_back: float, volatility: float) -> Meters:
    """Its meters a day later. Whatever is not played away leaves as tickets."""
    games = round(chance.randrange(2000, 4500) * BY_WEEKDAY[day.weekday()])
    staked = games * AVERAGE_STAKE
    win = min(staked // 2, round(chance.gauss(staked * (1 - pays_back), volatility * AVERAGE_STAKE * sqrt(games)), -1))
    cash_in, tickets_in = max(staked // 4, int(win)) // 20_00 * 20_00 + 20_00, staked // 10
    return Meters(
        staked=shown.staked + staked,
        won=shown.won + staked - int(win),
        cash_in=shown.cash_in + cash_in,
        tickets_in=shown.tickets_in + tickets_in,
        tickets_out=shown.tickets_out + cash_in + tickets_in - int(win),
    )
