"""The demo casino: a floor, its staff, and two weeks of days that were worked by the real procedures."""

import random
import secrets
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from django.contrib.auth.hashers import make_password
from msgspec.structs import replace as changed

from casino.approvals.procedures import sign
from casino.models import Casino, Staff
from casino.money import Pence
from casino.progress import Progress
from casino.staff.roles import Role
from casino.tokens import new_token
from games.cards import read_cards
from games.deals import Deal, Hand
from games.models import Paytable
from games.paytables.changes import propose_paytable
from games.paytables.files import shipped_paytables
from games.paytables.review import edges
from games.paytables.terms import Pay
from games.shoe import Shoe
from ledger.chips.counts import count_drop, recorded_play
from ledger.chips.models import value_of
from ledger.chips.sessions import ask_to_close, ask_to_open, last_closer, switch_machine
from ledger.chips.slips import ask_for_slip
from ledger.jackpots.changes import add_pool
from ledger.models import Table
from ledger.rounds.play import play_whole_round, settle_whole_round
from ledger.tables.access import sign_in_dealer
from ledger.tables.locking import lock_table
from ledger.tables.players import empty_credit_box, put_in_credit_box
from ledger.tables.set_up import add_table, issue_terminal, usual_limits
from reports.closing import close_day
from reports.simulation.croupier import HONEST, Croupier, Faults, Players

DAYS = 14
ROUNDS_A_DAY = 40
FLOAT = {"100": 300, "500": 400, "2500": 200, "10000": 100, "50000": 40}
STAKES = (5_00, 10_00, 10_00, 15_00, 25_00, 25_00, 50_00)

# Nobody here is anybody: each is named for the job.
STAFF = {
    "administrator": None,
    "pit_boss": Role.PIT_BOSS,
    "shift_manager": Role.SHIFT_MANAGER,
    "auditor": Role.AUDITOR,
    "cashier": Role.CASHIER,
    "second_cashier": Role.CASHIER,
    "dealer": Role.DEALER,
    "second_dealer": Role.DEALER,
}


class Pitch(NamedTuple):
    paytable: str
    dealt_by: str
    faults: Faults = HONEST
    faulty_days: range = range(0)  # counted back from today


FLOOR = {
    "TCP-1": Pitch("three-card-poker", "hand", Faults(peeking_seat=3), range(1, 5)),
    "LIR-1": Pitch("bonus-let-it-ride", "hand"),
    "STUD-1": Pitch("progressive-stud", "hand", Faults(overpays=0.03), range(2, 3)),
    "STUD-2": Pitch("progressive-stud", "hand", Faults(missing_cards=read_cards("AS AH AD AC")), range(6, 8)),
    "TCP-2": Pitch("three-card-poker-online", "server"),
    "LIR-2": Pitch("bonus-let-it-ride", "server"),
    "STUD-3": Pitch("progressive-stud", "server"),
    "VP-1": Pitch("jacks-or-better", "server"),
    "AR-1": Pitch("roulette", "hand"),
    "PB-1": Pitch("punto-banco", "hand"),
    "BJ-1": Pitch("blackjack", "hand"),
    "BJ-2": Pitch("blackjack", "server"),
}
SHORT_COUNT = ("LIR-1", 3, 500_00)  # the table, the days ago, and how much is missing


class Demo:
    def __init__(self, now: datetime) -> None:
        self.now, self.calendar = now, Casino.get().calendar
        self.today = self.calendar.day_of(now)
        self.chance = random.Random("demo")
        self.staff: dict[str, Staff] = {}
        self.tables: dict[str, Table] = {}
        self.secrets: dict[str, Any] = {"staff": {}, "tables": {}}

    def furnish(self, progress: Progress) -> dict[str, Any]:
        """Returns the passwords and tokens, which are not kept anywhere else."""
        Casino.objects.update(name="Demo casino", is_demo=True)
        with ThreadPoolExecutor(2) as pool:  # a game's first odds take seconds, most of them inside NumPy
            list(pool.map(edges, {shipped_paytables()[pitch.paytable] for pitch in FLOOR.values()}))
        self._hire()
        self._lay_out_floor(self.calendar.start_of(self.today - timedelta(days=DAYS)))
        for days_ago in range(DAYS, 0, -1):
            self._work_day(self.today - timedelta(days=days_ago))
            progress(DAYS - days_ago + 1, DAYS)
        self._begin_today()
        return self.secrets

    def _hire(self) -> None:
        passwords = [secrets.token_urlsafe(12) for _ in STAFF]
        with ThreadPoolExecutor() as pool:  # hashing is slow on purpose, and lets other threads run
            hashes = list(pool.map(make_password, passwords))
        for (name, role), password, hashed in zip(STAFF.items(), passwords, hashes, strict=True):
            self.secrets["staff"][name] = {"username": name, "password": password}
            self.staff[name] = Staff(
                username=name, password=hashed, roles=[role] if role else [], is_superuser=not role
            )
        self.secrets["staff"]["auditor"]["token"], self.staff["auditor"].token_digest = new_token()
        Staff.objects.bulk_create(self.staff.values())

    def _lay_out_floor(self, now: datetime) -> None:
        by = self.staff["administrator"]
        pool = add_pool("stud", "Progressive stud", Paytable.objects.get(name="progressive-stud"), by=by, now=now)
        for code, pitch in FLOOR.items():
            paytable = Paytable.objects.get(name=pitch.paytable)
            engine = paytable.engine
            limits = usual_limits(paytable, 1_00, 5_00 if engine.is_machine else 500_00)
            table = add_table(
                code, paytable, pitch.dealt_by, pool if engine.has_jackpot else None, limits, by=by, now=now
            )
            self.tables[code] = table
            self.secrets["tables"][code] = {"token": issue_terminal(table, "Terminal 1", by=by, now=now)[1]}
        switch_machine(self.tables["VP-1"], on=True, by=self.staff["pit_boss"], now=now)

    def _work_day(self, day: date) -> None:
        start = self.calendar.start_of(day)
        opens, closes, counts = (start + timedelta(hours=hours) for hours in (12, 21, 22))
        for table in self.tables.values():
            self._open(table, opens)
            self._play(table, day, opens, closes - timedelta(minutes=5), ROUNDS_A_DAY)
            if not table.is_machine:
                self._close_and_count(table, day, closes, counts)
        close_day(day, by=self.staff["shift_manager"], now=counts + timedelta(minutes=30))

    def _begin_today(self) -> None:
        opens = max(self.calendar.start_of(self.today), self.now - timedelta(hours=1))
        for table in self.tables.values():
            self._open(table, opens)
            self._play(table, self.today, opens, self.now, ROUNDS_A_DAY // 2)
        royal = Hand(4, 25_00, 1_00, read_cards("10S JS QS"), ("ride", "ride"))
        settle_whole_round(self.tables["LIR-1"].pk, Deal((royal,), read_cards("KS AS")), now=self.now)
        Table.objects.update(seats={})
        poker = shipped_paytables()["jacks-or-better"]
        nine_six = {**poker.pays["bet"], "full_house": Pay(9, 1, False), "flush": Pay(6, 1, False)}
        propose_paytable(
            replace(poker, pays={**poker.pays, "bet": nine_six}), None, by=self.staff["pit_boss"], now=self.now
        )

    def _dealer_at(self, table: Table) -> Staff:
        return self.staff["dealer" if table.code.endswith("1") else "second_dealer"]

    def _open(self, table: Table, now: datetime) -> None:
        if not table.is_machine:
            opener = ask_to_open(table, last_closer(table.pk) or FLOAT, by=self.staff["pit_boss"], now=now)
            sign(opener, by=self._dealer_at(table), now=now)
            sign_in_dealer(table.pk, self._dealer_at(table), now=now)

    def _play(self, table: Table, day: date, start: datetime, end: datetime, rounds: int) -> None:
        pitch = FLOOR[table.code]
        faults = pitch.faults if (self.today - day).days in pitch.faulty_days else HONEST
        if table.is_machine:
            players, rounds = Players(1, (1_00, 5_00, 5_00), side_bets=0.3, careless=True), 3 * rounds
        else:
            players = Players(5, STAKES, side_bets=0.6, careless=pitch.dealt_by == "hand")
        seed = f"{table.code} {(self.today - day).days}"
        croupier = Croupier(shipped_paytables()[pitch.paytable], players, faults, seed=seed)
        with lock_table(table.pk, now=start) as locked:
            if table.is_machine:
                put_in_credit_box(locked, 5_00 * rounds)
            for number in range(rounds):
                locked.batch.now = now = start + (end - start) * number / rounds
                shoe = Shoe(source=croupier.chance, pack=croupier.engine.pack)
                deal = croupier.play_from(shoe) if locked.state.server_deals else croupier.play()
                named = tuple(changed(hand, player=f"M{table.pk}0{hand.seat}") for hand in deal.hands)
                play_whole_round(locked, changed(deal, hands=named), now=now, decks=shoe.written)
            if table.is_machine:
                empty_credit_box(locked)

    def _close_and_count(self, table: Table, day: date, closes: datetime, counts: datetime) -> None:
        pit_boss, dealer = self.staff["pit_boss"], self._dealer_at(table)
        session = table.sessions.get(closed_at=None)
        # Players buy their chips for cash, which is the drop, and take what they have left to the cage.
        win = recorded_play(session)
        drop = max(0, win // 20_00 + 1) * 20_00 + self.chance.randrange(100, 250) * 20_00
        on_table = session.opener_value + win - drop
        if (low_by := value_of(FLOAT) - on_table) > 15_000_00:
            fill = {"10000": low_by // 100_00}
            slip = ask_for_slip(table, "fill", fill, by=dealer, now=closes)
            sign(sign(slip, by=pit_boss, now=closes), by=self.staff["cashier"], now=closes)
            on_table += value_of(fill)
        if SHORT_COUNT[:2] == (table.code, (self.today - day).days):
            on_table -= SHORT_COUNT[2]
        closer = in_chips(on_table)
        sign(ask_to_close(table, closer, by=pit_boss, now=closes), by=dealer, now=closes)
        for cashier in ("cashier", "second_cashier"):
            count_drop(session, drop + on_table - value_of(closer), by=self.staff[cashier], now=counts)


def in_chips(amount: Pence) -> dict[str, int]:
    """As a float would hold it: the usual small chips, and the rest in the largest that fit."""
    chips = {denomination: FLOAT[denomination] for denomination in ("100", "500", "2500")}
    amount -= value_of(chips)
    for denomination in reversed(FLOAT):
        more, amount = divmod(amount, int(denomination))
        chips[denomination] = chips.get(denomination, 0) + more
    return chips
