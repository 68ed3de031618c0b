"""The demo's cage and metered machines, and the past that it imported."""

import csv
import random
from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import astuple

from casino.approvals.procedures import sign
from casino.models import Casino, Staff
from casino.money import Pence, plain
from ledger.cage.counts import count_cage
from ledger.cage.holdings import holdings
from ledger.cage.window import Order, place
from ledger.chips.models import Box
from ledger.handlogs.reader import Conventions
from ledger.history.kinds import import_file, open_file
from ledger.journal.events import Meters
from ledger.machines.categories import add_metered_machine
from ledger.machines.collecting import count_cash_boxes, pull_boxes
from ledger.machines.models import METERS
from ledger.machines.readings import read_meters
from ledger.models import Cage, Table
from reports.simulation.demo_floor import COUNTED, METERED
from reports.simulation.demo_players import REGULARS
from reports.simulation.trade import day_at_a_machine, night_at_a_table

PAST_DAYS = 35
CASH: Pence = 150_000_00
CHIPS: Pence = 1_200_000_00
WITH_PLAYERS: Pence = 4_000_00
VOLATILITY = 5


class BackOffice:
    def __init__(self, staff: Mapping[str, Staff], chance: random.Random) -> None:
        self.staff, self.chance, self.calendar = staff, chance, Casino.get().calendar
        self.cashiers = staff["cashier"], staff["second_cashier"]
        self.meters: dict[Table, Meters] = {}

    def begin(self, day: date, now: datetime) -> None:
        by = self.staff["administrator"]
        for code, pays_back in METERED.items():
            stated = {"stated_return": pays_back, "volatility": VOLATILITY}
            self.meters[add_metered_machine(code, "slots", stated, by=by, now=now)] = Meters()
        counts, readings = [], []
        for past in (day - timedelta(days=days) for days in range(PAST_DAYS, 0, -1)):
            start = self.calendar.start_of(past)
            for code, pitch in COUNTED.items():
                night = night_at_a_table(self.chance, past, start, start + timedelta(hours=16), pitch.buy_ins_an_hour)
                counts.append((past, code, pitch.plays, plain(night.drop), plain(night.win)))
            for machine, shown in self._a_day_later(past).items():
                readings.append((start + timedelta(hours=22), machine, *map(plain, astuple(shown))))
        self.import_rows("counts", ("gaming_day", "table", "game", "drop", "win"), counts, now)
        self.import_rows("meters", ("read_at", "machine", *METERS), readings, now)
        for cashier in self.cashiers:
            count_cage(Box(CASH, chips=CHIPS, with_players=WITH_PLAYERS), by=cashier, now=now)

    def read_machines(self, day: date, now: datetime) -> None:
        before, after = dict(self.meters), self._a_day_later(day)
        read_meters({machine: (shown, "") for machine, shown in after.items()}, by=self.cashiers[0], now=now)
        owed = [sum(each.tickets_out - each.tickets_in for each in meters.values()) for meters in (before, after)]
        self._pay("redeem_tickets", owed[1] - owed[0], now)

    def collect(self, codes: Iterable[str], short: Mapping[str, Pence], now: datetime) -> None:
        pulled = pull_boxes((machine for machine in self.meters if machine.code in codes), by=self.cashiers[0], now=now)
        boxes = {box: Box(box.expected - short.get(box.table.code, 0)) for box in pulled}
        for cashier in self.cashiers:
            count_cash_boxes(boxes, by=cashier, now=now)

    def end_the_night(self, now: datetime) -> None:
        """Players bring back their chips, the takings go to the bank, and the cage is counted."""
        self._pay("redeem_chips", holdings(Cage.objects.get()).owed_in_chips - WITH_PLAYERS, now)
        held = holdings(Cage.objects.get())
        if banked := max(0, held.cash - CASH) // 1_000_00 * 1_000_00:
            self._order(Order("bank", banked), now)
        for cashier in self.cashiers:
            count_cage(Box(held.cash - banked, chips=held.chips), by=cashier, now=now)

    def _pay(self, errand: str, amount: Pence, now: datetime) -> None:
        """In a few large sums, to keep the demo quick."""
        while amount > 0:
            part = min(amount, self.chance.randrange(3_000, 5_000) * 1_00)
            self._order(Order(errand, part, player=self.chance.choice(REGULARS)), now)
            amount -= part

    def _order(self, order: Order, now: datetime) -> None:
        if approval := place(order, by=self.cashiers[0], now=now):
            sign(approval, by=self.cashiers[1], now=now, by_badge=True)

    def _a_day_later(self, day: date) -> dict[Table, Meters]:
        for machine, shown in self.meters.items():
            self.meters[machine] = day_at_a_machine(self.chance, day, shown, float(METERED[machine.code]), VOLATILITY)
        return self.meters

    def import_rows(self, kind: str, header: Iterable[str], rows: Iterable[Iterable[object]], now: datetime) -> None:
        with TemporaryDirectory() as folder:
            with (path := Path(folder) / f"{kind}.csv").open("w", newline="") as file:
                csv.writer(file).writerows([header, *rows])
            figures = open_file(path, kind, Conventions(self.calendar), path.name)
            import_file(figures, add_tables=False, dry_run=False, by=self.staff["shift_manager"], now=now)
