"""Revenue, the master games report, the trial balance and the general ledger agree, after any mix of days.

Each seed takes a casino at random through the end of a month, a quarter and a duty period.
"""

import random
from collections import Counter
from datetime import date, timedelta

from django.db import transaction
from django.utils import timezone

from casino.approvals.procedures import refuse
from casino.days.calendar import ONE_DAY
from casino.models import Casino, ClosedDay
from casino.money import plain, pounds
from games.deals import Action
from ledger.cage.debts import debts
from ledger.chips import corrections
from ledger.chips.models import Box
from ledger.chips.sessions import ask_to_close, ask_to_open
from ledger.chips.slips import ask_to_void_slip
from ledger.history.undoing import ask_to_take_back_import
from ledger.journal.events import Meters
from ledger.machines.corrections import ask_to_correct_reading
from ledger.machines.readings import last_reading
from ledger.models import Cage, Intake, LargePayout, Round, Session, Slip, Wager
from ledger.rounds import play
from ledger.rounds.voids import ask_to_void
from ledger.tables.access import sign_in_dealer
from ledger.tables.players import add_credit
from reports.closing import close_day, next_day_to_close
from reports.rollups.proof import disagreements, forget_roll_ups
from tests.support.accounts import added_up, close_month, figures, within
from tests.support.floor import FLOAT, report, run, stacked
from tests.support.logs import import_figures
from tests.support.play import STUD_DEALER, WORKED, deal, hand

SEEDS, STEPS = range(4), 110
STUD, DICE, POKER, SLOT = "STUD-1", "DICE-1", "VP-1", "SL-1"
MARCH, END_OF_MARCH, APRIL = date(2025, 3, 1), date(2025, 3, 31), date(2025, 4, 1)
PLAIN, JACKPOTS = ["AH KD 8C 6H 3S", "KH KD 8C 6H 3S"], ["5D 6D 7D 8D 9D", "10H JH QH KH AH"]
ODDS = {
    "play_stud": 6,
    "enter_a_late_round": 2,
    "play_the_machine": 2,
    "void": 4,
    "decide_a_payout": 2,
    "slip": 2,
    "void_a_slip": 1,
    "close_or_open": 5,
    "count_the_drop": 2,
    "correct_a_count": 3,
    "count_the_cage": 1,
    "settle_up": 2,
    "read_the_meters": 2,
    "import_a_count": 2,
    "wait": 1,
    "end_the_day": 2,
}


def test_after_any_mix_of_play_voids_corrections_imports_and_jackpots(clock, floor, tmp_path):
    floor[STUD], floor.counted(DICE), floor[POKER], floor.read(SLOT), floor.counted("OLD-1", is_open=False)
    run("import", WORKED, "--add-tables")
    began, done = clock.moment, set()
    for seed in SEEDS:
        with transaction.atomic():
            clock.moment = began
            days = Days(floor, clock, tmp_path, seed)
            for step in days.chance.choices(list(ODDS), list(ODDS.values()), k=STEPS):
                getattr(days, step)()
            days.check()
            done |= days.done
            transaction.set_rollback(True)
    assert done == {
        *("void", "late void", "machine void", "prize cancelled", "release", "refusal", "debt", "late round"),
        *("correction", "later correction", "slip void", "variance", "plays on", "reading corrected"),
        *("import taken back", "day closed early", "day closed", "month closed"),
    }


class Days:
    def __init__(self, floor, clock, folder, seed):
        self.floor, self.clock, self.folder, self.chance = floor, clock, folder, random.Random(seed)
        self.began, self.calendar, self.seed = clock.moment, Casino.get().calendar, seed
        self.staked = self.won = 0
        self.done, self.ledgers, self.march, self.last_import = set(), {}, None, date(2025, 3, 29)

    def by(self, name):
        return {"by": getattr(self.floor, name), "now": timezone.now()}

    def some_money(self):
        return self.chance.randint(1, 40) * 25_00

    def toss(self):
        return self.chance.random() < 0.5

    def one_of(self, rows):
        return self.chance.choice(list(rows.order_by("pk")) or [None])

    def a_stud_hand(self):
        cards = self.chance.choice(PLAIN + JACKPOTS)
        return deal(STUD_DEALER, hand(cards, "raise", 5, 1, result=5_00 if cards in PLAIN and self.toss() else None))

    # Play

    def play_stud(self):
        if self.floor[STUD].is_open:
            self.floor.settle(STUD, self.a_stud_hand())

    def enter_a_late_round(self):
        played_at = self.began + (self.clock.moment - self.began) * self.chance.random()
        play.enter_late_round(self.floor[STUD].pk, self.a_stud_hand(), played_at, now=timezone.now())
        self.done.add("late round")

    def play_the_machine(self):
        machine = self.floor[POKER].pk
        add_credit(machine, 5_00, now=timezone.now())
        with stacked(self.chance.choice(["KS KH 9D 9C 2S", "KS QH 9D 4C 2S"])):
            round = play.open_round(machine, [hand(stake=5)], now=timezone.now())
        play.act(machine, round.reference, Action("hold", 1, round.deal.hands[0].cards), now=timezone.now())
        play.settle_if_abandoned(machine, idle_since=timezone.now(), now=timezone.now())

    def void(self):
        rounds = Round.objects.filter(voids=None).exclude(large_payouts__approval__state="waiting")
        counted_prizes = rounds.filter(slips__is_owed=True, slips__session__isnull=False)
        latest = Round.objects.filter(pk__in=rounds.filter(table__code=STUD, source="live").order_by("-pk")[:1])
        if round := self.one_of(self.chance.choice([counted_prizes, latest, rounds.exclude(source="imported")])):
            self.done |= {"prize cancelled"} if round in counted_prizes else set()
            self.floor.approve(ask_to_void(round, "Why", **self.by("pit_boss")), self.floor.second_pit_boss)
            self.done.add(
                "machine void" if round.table.is_machine else "late void" if round.voids.get().owing else "void"
            )

    def decide_a_payout(self):
        if (payout := self.one_of(LargePayout.objects.filter(approval__state="waiting"))) and self.toss():
            self.floor.approve(payout.approval, self.floor.shift_manager), self.done.add("release")
        elif payout:
            refuse(payout.approval, "Why", **self.by("shift_manager")), self.done.add("refusal")

    # Chips and cash

    def slip(self):
        if self.floor[code := self.chance.choice([STUD, DICE])].is_open:
            self.floor.slip(code, self.chance.choice(["fill", "credit"]), {"1": self.some_money()})

    def void_a_slip(self):
        if slip := self.one_of(Slip.objects.filter(state="booked").exclude(kind="payout")):
            self.floor.approve(ask_to_void_slip(slip, "Why", **self.by("pit_boss")), self.floor.second_pit_boss)
            self.done.add("slip void")

    def close_or_open(self, code=None):
        table, tray = self.floor[code or self.chance.choice([STUD, DICE])], FLOAT | {"1": self.some_money()}
        if table.is_open:
            plays_on = self.toss() and table.sessions.first().gaming_day <= self.calendar.day_of(self.clock.moment)
            asked = ask_to_close(table, tray, plays_on=plays_on, **self.by("pit_boss"))
            self.done |= {"plays on"} if plays_on else set()
        else:
            asked = ask_to_open(table, tray, as_found=True, **self.by("pit_boss"))
            self.done |= {"variance"} if asked.terms["variance"] else set()
        self.floor.approve(asked, self.floor.dealer)
        if self.floor[table.code].is_open:
            sign_in_dealer(table.pk, self.floor.dealer, now=timezone.now())

    def count_the_drop(self):
        for session in Session.objects.filter(counted_at=None).exclude(closed_at=None).order_by("pk"):
            self.floor.count(session, self.some_money())

    def correct_a_count(self):
        if (session := self.one_of(Session.objects.exclude(counted_at=None))) is None:
            return
        if self.toss():
            chips = FLOAT | {"1": session.closer["1"] + self.some_money()}
            asked = corrections.ask_to_correct_closer(session, chips, "Why", **self.by("pit_boss"))
        elif self.toss() and session.kept_as == "recorded":
            asked = corrections.ask_to_keep_as(session, "counted", "Why", **self.by("pit_boss"))
        else:
            box = Box(session.drop + self.some_money())
            asked = corrections.ask_to_correct_drop(session, box, "Why", **self.by("cashier"))
        self.floor.approve(asked, self.floor.second_pit_boss)
        self.done.add("later correction" if ClosedDay.objects.filter(day=session.gaming_day) else "correction")

    def count_the_cage(self):
        self.floor.start_cage(900_000_00, 900_000_00)

    def settle_up(self):
        for debt in debts()[: Cage.objects.count()]:
            self.floor.order("collect" if debt.amount > 0 else "repay", debt.size, void=debt.void.pk)
            self.done.add("debt")
        if slip := self.one_of(Slip.objects.filter(is_owed=True)):
            self.floor.order("payout", slip.amount, serial=slip.serial, paid_by="bank")

    # Meters and history

    def read_the_meters(self):
        self.won += self.some_money()
        if self.toss() and (wrong := last_reading(self.floor[SLOT])).previous:
            asked = ask_to_correct_reading(wrong, Meters(self.staked, self.won), "", "Why", **self.by("cashier"))
            self.floor.approve(asked, self.floor.pit_boss), self.done.add("reading corrected")
        else:
            self.staked += self.some_money()
            self.floor.read(SLOT, staked=plain(self.staked), won=plain(self.won))

    def import_a_count(self):
        if self.toss() and (intake := self.one_of(Intake.objects.filter(taken_back_at=None))):
            self.floor.approve(ask_to_take_back_import(intake, "Why", **self.by("shift_manager")), self.floor.pit_boss)
            self.done.add("import taken back")
        else:
            self.last_import -= timedelta(days=self.chance.randint(1, 9))
            import_figures(self.folder, "counts", f"{self.last_import},OLD-1,craps,2000,{plain(self.some_money())}")

    # Time

    def wait(self):
        self.clock.moment += timedelta(hours=self.chance.choice([5, 11]))

    def end_the_day(self):
        """Play goes on past its end, unless it is closed before that."""
        if self.chance.random() < 0.7:
            self.clock.moment = self.calendar.start_of(self.calendar.day_of(self.clock.moment) + ONE_DAY)
            self.play_stud()
        if (day := next_day_to_close(timezone.now())) is None:
            return
        for session in Session.objects.filter(closed_at=None, gaming_day__lte=day):
            self.close_or_open(session.table.code)
        self.count_the_drop()
        if Cage.objects.exists():
            self.count_the_cage()
        close_day(day, **self.by("shift_manager"))
        self.done.add("day closed" if day < self.calendar.day_of(self.clock.moment) else "day closed early")
        self.ledgers[day] = report("general-ledger", *within(day, day))
        if day >= END_OF_MARCH and not self.march:
            close_month(self.floor, MARCH), self.done.add("month closed")
            self.march = self.of_march()

    def of_march(self):
        month = figures(MARCH)
        return month.games, month.lines

    def check(self):
        revenue, counts = report("revenue"), report("master-games")
        at_tables = [row for row in revenue if row["game"] not in ("video_poker", "slots")]
        assert [added_up(at_tables, name) for name in ("drop", "win")] == [added_up(counts, n) for n in ("drop", "win")]
        paid = Wager.objects.filter(round__table__code=POKER, round__source="live").values_list("net", flat=True)
        assert added_up(revenue, "win") - added_up(at_tables, "win") == self.staked - self.won - sum(paid)

        by_code = Counter()
        for row in report("trial-balance"):
            assert bool(row["code"]) != row["book"].startswith("history/")
            by_code[row["code"]] += pounds(row["closing"])
        lines = {line["AccountCode"]: pounds(line["Amount"]) for line in report("general-ledger")}
        assert (lines, sum(lines.values())) == ({code: sum for code, sum in by_code.items() if code and sum}, 0)

        # The ties take revenue to the journal's income, for any days at all.
        for days in [(MARCH,), (APRIL,), (END_OF_MARCH - ONE_DAY,) * 2, (END_OF_MARCH, APRIL + ONE_DAY)]:
            assert figures(*days).differences == [], self.seed
        assert list(disagreements()) == []

        forget_roll_ups()
        assert self.march in (None, self.of_march())
        assert {day: report("general-ledger", *within(day, day)) for day in self.ledgers} == self.ledgers
