"""The demo casino: a floor, its staff, and two weeks of days that were worked by the real procedures."""

import random
import secrets
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from django.contrib.auth.hashers import make_password
from msgspec.structs import replace as changed

from casino.approvals.procedures import sign
from casino.models import Casino, Staff
from casino.money import Pence
from casino.progress import Progress
from casino.staff.badges import set_badge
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
from ledger.handlogs.columns import PLAYERS
from ledger.jackpots.changes import add_pool
from ledger.models import KeptAs, PitNote, Table
from ledger.night.notes import hand_over, note, session_in_play, take_note
from ledger.rounds.play import play_whole_round, settle_whole_round
from ledger.tables.access import sign_in_dealer
from ledger.tables.locking import LockedTable, lock_table
from ledger.tables.players import empty_credit_box, put_in_credit_box
from ledger.tables.set_up import add_table, issue_terminal, put_on_the_floor, usual_limits
from reports.closing import close_day
from reports.simulation.croupier import HONEST, Croupier, Players
from reports.simulation.demo_cash import BackOffice
from reports.simulation.demo_floor import (
    COUNTED,
    FLOAT,
    FLOOR,
    METERED,
    STAFF,
    TILT,
    WITH_RESULTS,
    Pitch,
    in_chips,
    pit_of,
)
from reports.simulation.demo_players import a_few_hours_in, a_rating, members
from reports.simulation.trade import Night, headcounts, night_at_a_table

__all__ = ["FLOOR", "STAFF", "Demo", "Pitch"]

DAYS = 14
WHOLE_FLOOR_DAYS = 7  # before that, an earlier system kept the counted tables, the cage and the metered machines
ROUNDS_A_DAY, A_ROUND = 40, timedelta(minutes=2)
SPINS_A_DAY = 280
STAKES = (5_00, 10_00, 10_00, 15_00, 25_00, 25_00, 50_00)
SHORT_COUNT = ("LIR-1", 3, 500_00)  # the table, the days ago, and how much is missing
ROYAL = ("LIR-1", 1)
COLLECTIONS = {5: list(METERED), 1: list(METERED)[:4]}  # by the days ago
SHORT_BOXES: dict[int, dict[str, Pence]] = {1: {"SL-03": 240_00}}
LOW_FLOAT: Pence = 15_000_00  # how far it falls before a fill
OVERDUE = "BJ-5"


class Demo:
    def __init__(self, now: datetime) -> None:
        self.now, self.calendar = now, Casino.get().calendar
        self.today = self.calendar.day_of(now)
        self.chance = random.Random("demo")
        self.staff: dict[str, Staff] = {}
        self.tables: dict[str, Table] = {}
        self.floats: dict[str, Pence] = {}  # as each table last opened
        self.secrets: dict[str, Any] = {"staff": {}, "tables": {}}

    def furnish(self, progress: Progress) -> dict[str, Any]:
        """Returns the passwords and tokens, which are not kept anywhere else."""
        Casino.objects.update(name="Demo casino", is_demo=True)
        with ThreadPoolExecutor(2) as pool:  # a game's first odds take seconds, most of them inside NumPy
            list(pool.map(edges, {shipped_paytables()[pitch.paytable] for pitch in FLOOR.values()}))
        self._hire()
        self.back_office = BackOffice(self.staff, self.chance)
        self._lay_out_floor(self.calendar.start_of(self.today - timedelta(days=DAYS)))
        self._enrol_members()
        for days_ago in range(DAYS, 0, -1):
            day = self.today - timedelta(days=days_ago)
            if days_ago == WHOLE_FLOOR_DAYS:
                self._take_on_the_rest(day)
            self._work_day(day, days_ago)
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
        for number, (name, staff) in enumerate(self.staff.items(), start=101):
            badge = {"badge": str(number), "pin": "".join(map(str, secrets.SystemRandom().sample(range(1, 10, 2), 4)))}
            set_badge(
                staff, badge["badge"], badge["pin"], now=self.calendar.start_of(self.today - timedelta(days=DAYS))
            )
            self.secrets["staff"][name] |= badge

    def _lay_out_floor(self, now: datetime) -> None:
        by = self.staff["administrator"]
        pool = add_pool("stud", "Progressive stud", Paytable.objects.get(name="progressive-stud"), by=by, now=now)
        for code, pitch in FLOOR.items():
            paytable = Paytable.objects.get(name=pitch.paytable)
            engine = paytable.engine
            limits = usual_limits(paytable, 1_00, 5_00 if engine.is_machine else 500_00)
            its_pool = pool if engine.has_jackpot else None
            table = add_table(code, paytable, pitch.dealt_by, its_pool, limits, pit=pit_of(code), by=by, now=now)
            self.tables[code] = table
            self.secrets["tables"][code] = {"token": issue_terminal(table, "Terminal 1", by=by, now=now)[1]}
        switch_machine(self.tables["VP-1"], on=True, by=self.staff["pit_boss"], now=now)

    def _enrol_members(self) -> None:
        seats = ((table, seat) for table in self.tables.values() for seat in range(1, 2 if table.is_machine else 6))
        listed = members((_member(table.pk, seat) for table, seat in seats), self.today)
        self.back_office.import_rows("players", PLAYERS.columns, listed, self.now)

    def _take_on_the_rest(self, day: date) -> None:
        by, now = self.staff["administrator"], self.calendar.start_of(day)
        for code, pitch in COUNTED.items():
            paytable = None if pitch.edge else Paytable.objects.get(name=pitch.plays)
            stated = {"game": pitch.plays, "paytable": paytable, "stated_edge": pitch.edge, "pace": pitch.pace}
            table, limits = Table(code=code, kept_as=KeptAs.COUNTED, **stated), usual_limits(paytable, 1_00, 500_00)
            self.tables[code] = put_on_the_floor(table, limits, pit=pit_of(code), by=by, now=now)
        token = issue_terminal(self.tables[WITH_RESULTS], "Terminal 1", by=by, now=now)[1]
        self.secrets["tables"][WITH_RESULTS] = {"token": token}
        self.back_office.begin(day, now)

    def _work_day(self, day: date, days_ago: int) -> None:
        start = self.calendar.start_of(day)
        opens, closes, counts = (start + timedelta(hours=hours) for hours in (6, 22, 22.5))
        for table in self._rota(days_ago):
            self._open(table, opens)
            night = self._play(table, day, opens, closes - timedelta(minutes=5))
            if (table.code, days_ago) == ROYAL:
                royal = Hand(4, 25_00, 1_00, read_cards("10S JS QS"), ("ride", "ride"))
                settle_whole_round(table.pk, Deal((royal,), read_cards("KS AS")), now=closes - timedelta(minutes=2))
            if table.code in COUNTED and days_ago == WHOLE_FLOOR_DAYS:
                a_rating(table, [*COUNTED].index(table.code), by=self.staff["pit_boss"], opened=opens)
            if not table.is_machine:
                self._close_and_count(table, night, days_ago, closes, counts)
        if days_ago <= WHOLE_FLOOR_DAYS:
            self.back_office.read_machines(day, counts)
            if days_ago in COLLECTIONS:
                self.back_office.collect(COLLECTIONS[days_ago], SHORT_BOXES.get(days_ago, {}), counts)
            self.back_office.end_the_night(counts + timedelta(minutes=30))
        close_day(day, by=self.staff["shift_manager"], now=counts + timedelta(hours=1))

    def _rota(self, days_ago: int) -> Iterator[Table]:
        """Every table opened a week ago, to set today beside. On other nights they take turns."""
        for turn, (code, table) in enumerate(self.tables.items(), start=days_ago):
            is_planted = (code, days_ago) in (SHORT_COUNT[:2], ROYAL) or (
                code in FLOOR and days_ago in FLOOR[code].faulty_days
            )
            if days_ago == WHOLE_FLOOR_DAYS or is_planted or not turn % (2 if code in COUNTED else 3):
                yield table

    def _begin_today(self) -> None:
        start, pit_boss = self.calendar.start_of(self.today), self.staff["pit_boss"]
        opens = max(start, min(start + timedelta(hours=6), self.now - timedelta(hours=3)))
        for table in self.tables.values():
            self._open(table, opens)
            night = self._play(table, self.today, opens, self.now)
            if table.code in COUNTED.keys() - {OVERDUE}:
                in_float = round(self.floats[table.code] + night.win - night.drop, -4)
                note(table.pk, PitNote.What.FLOAT_CHECK, in_float, by=pit_boss, now=self.now)
        hand_over(
            self.tables[OVERDUE].pit, f"{OVERDUE} is short of green chips. Ask for a fill.", by=pit_boss, now=opens
        )
        Table.objects.update(seats={})
        a_few_hours_in(self.tables, self.staff, opens, self.now)
        poker = shipped_paytables()["jacks-or-better"]
        nine_six = {**poker.pays["bet"], "full_house": Pay(9, 1, False), "flush": Pay(6, 1, False)}
        propose_paytable(replace(poker, pays={**poker.pays, "bet": nine_six}), None, by=pit_boss, now=self.now)

    def _dealer_at(self, table: Table) -> Staff:
        return self.staff["dealer" if table.code.endswith("1") else "second_dealer"]

    def _open(self, table: Table, now: datetime) -> None:
        if not table.is_machine:
            chips = last_closer(table.pk) or FLOAT
            sign(ask_to_open(table, chips, by=self.staff["pit_boss"], now=now), by=self._dealer_at(table), now=now)
            self.floats[table.code] = value_of(chips)
            if table.code in self.secrets["tables"]:
                sign_in_dealer(table.pk, self._dealer_at(table), now=now)

    def _play(self, table: Table, day: date, start: datetime, end: datetime) -> Night:
        counted, days_ago = COUNTED.get(table.code), (self.today - day).days
        night = night_at_a_table(self.chance, day, start, end, counted.buy_ins_an_hour if counted else 0.8)
        with lock_table(table.pk, now=start, by=self.staff["pit_boss"]) as locked:
            if counted:
                heads = headcounts(random.Random(f"{table} {days_ago}"), day, start, end, counted.buy_ins_an_hour)
                self._note(locked, sorted([*night.notes, *heads]))
            elif not table.is_machine:
                self._note(locked, [each for each in night.notes if each[1] == PitNote.What.BUY_IN])
            locked.batch.by = ""
            if not counted:
                self._deal(locked, days_ago, start, end)
            elif table.code == WITH_RESULTS:
                self._spin(locked, days_ago, start, end)
        return night

    def _spin(self, table: LockedTable, days_ago: int, start: datetime, end: datetime) -> None:
        croupier = Croupier(shipped_paytables()["roulette"], Players(), TILT, seed=days_ago)
        spins = SPINS_A_DAY if days_ago else ROUNDS_A_DAY
        for number in range(spins):
            table.batch.now = now = start + (end - start) * number / spins
            play_whole_round(table, Deal((), outcome=croupier.play().outcome), now=now)

    def _note(self, table: LockedTable, notes: list[tuple[datetime, str, Pence]]) -> None:
        session, rows = session_in_play(table), []
        for table.batch.now, what, amount in notes:
            in_float = round(session.opener_value + amount, -4)
            rows.append(take_note(table, session, what, in_float if what == PitNote.What.FLOAT_CHECK else amount))
        PitNote.objects.bulk_create(rows)

    def _deal(self, table: LockedTable, days_ago: int, start: datetime, end: datetime) -> None:
        pitch, is_machine = FLOOR[table.state.code], table.state.is_machine
        faults = pitch.faults if days_ago in pitch.faulty_days else HONEST
        rounds = ROUNDS_A_DAY if days_ago else ROUNDS_A_DAY // 2
        if is_machine:
            players, rounds = Players(1, (1_00, 5_00, 5_00), side_bets=0.3, careless=True), 3 * rounds
            put_in_credit_box(table, 5_00 * rounds, _member(table.state.id, 1))
        else:
            stakes = STAKES[-3:] if faults.counting_seat else STAKES
            players = Players(5, stakes, side_bets=0.6, careless=pitch.dealt_by == "hand")
        croupier = Croupier(shipped_paytables()[pitch.paytable], players, faults, seed=f"{table.state.code} {days_ago}")
        a_round = min(A_ROUND, (end - start) / rounds)
        sit_down = start + (end - start - rounds * a_round) * 0.65  # in the evening
        for number in range(rounds):
            table.batch.now = now = sit_down + number * a_round
            shoe = Shoe(source=croupier.chance, pack=croupier.engine.pack)
            deal = croupier.play_from(shoe) if table.state.server_deals else croupier.play()
            named = tuple(changed(hand, player=_member(table.state.id, hand.seat)) for hand in deal.hands)
            play_whole_round(table, changed(deal, hands=named), now=now, decks=shoe.written)
        if is_machine:
            empty_credit_box(table)

    def _close_and_count(self, table: Table, night: Night, days_ago: int, closes: datetime, counts: datetime) -> None:
        pit_boss, dealer = self.staff["pit_boss"], self._dealer_at(table)
        session = table.sessions.get(closed_at=None)
        # Players buy their chips for cash, which is the drop, and take what they have left to the cage.
        on_table = session.opener_value - night.drop + (night.win if table.code in COUNTED else recorded_play(session))
        if (low_by := value_of(FLOAT) - on_table) > LOW_FLOAT:
            fill = {"10000": low_by // 100_00}
            slip = sign(
                ask_for_slip(table, "fill", fill, by=pit_boss, now=closes), by=dealer, now=closes, by_badge=True
            )
            sign(slip, by=self.staff["cashier"], now=closes)
            on_table += value_of(fill)
        if SHORT_COUNT[:2] == (table.code, days_ago):
            on_table -= SHORT_COUNT[2]
        closer = in_chips(on_table)
        sign(ask_to_close(table, closer, by=pit_boss, now=closes), by=dealer, now=closes)
        for cashier in ("cashier", "second_cashier"):
            count_drop(session, night.drop + on_table - value_of(closer), by=self.staff[cashier], now=counts)


def _member(table_id: int, seat: int) -> str:
    return f"M{table_id}0{seat}"
