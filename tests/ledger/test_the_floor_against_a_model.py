"""Random nights of chips, cash, jackpots and payouts over the cap, against a model that keeps books of its own.

The model knows where every chip and note is, as the people in the room would. Pitbook is told only what they would
tell it, and its accounts must then say what the model does.
"""

from collections import Counter
from dataclasses import dataclass, field

from django.db import transaction
from django.utils.timezone import now
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from casino.models import Casino
from ledger.cage.debts import debts
from ledger.cage.holdings import holdings
from ledger.cage.taking_back import ask_to_take_back
from ledger.chips.corrections import ask_to_correct_drop
from ledger.chips.models import Box
from ledger.chips.sessions import ask_to_open
from ledger.models import Cage, Pool, Slip
from ledger.rounds.voids import ask_to_void
from ledger.tables.access import sign_in_dealer
from tests.support.floor import faults, refused, report
from tests.support.play import deal, hand

CAP, CASH, CHIPS, FLOAT = 50_000_00, 300_000_00, 900_000_00, 10_000_00
SEED, FEED = 50_000_00, 30  # the jackpot's start, and what each £1 bet adds to it
STUD, DICE = "STUD-1", "DICE-1"
# Against a pair of twos, with £5 ante, £10 raise and £1 on the jackpot: the cards, the table's win, and the prize.
DEALER = "2S 2D 9C 7H 4S"
HANDS = {
    "loses": ("AH KD 8C 6H 3S", 16_00, lambda meter: 0),
    "pair": ("KH KD 8C 6H 3S", -14_00, lambda meter: 0),
    "straight flush": ("5D 6D 7D 8D 9D", -504_00, lambda meter: meter // 10),
    "royal": ("10H JH QH KH AH", -2_004_00, lambda meter: meter),
}
sums, tables = st.integers(1, 60).map(lambda n: n * 25_00), st.sampled_from([STUD, DICE])


@dataclass
class Table:
    tray: int = FLOAT
    box: int = 0
    is_open: bool = True
    plain_rounds: list = field(default_factory=list)


def in_pence(amount):
    return {"1": amount}


def test_the_books_say_where_the_chips_and_the_cash_are(floor):
    floor[STUD], floor.counted(DICE), floor.start_cage(CASH, CHIPS)
    assert (Casino.get().cap, Pool.objects.get().meter) == (CAP, SEED)
    taken = Counter()

    class Night(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.savepoint = transaction.savepoint()
            self.tables, self.cash, self.chips, self.pockets = {STUD: Table(), DICE: Table()}, CASH, CHIPS, 0
            self.meter, self.held, self.prizes, self.owing, self.sales = SEED, [], [], [], []
            self.counted_win = self.night_at_dice = self.missing = self.over_cap = 0

        def teardown(self):
            try:
                assert not faults()
                assert [flag["kind"] for flag in report("flags")].count("over_cap") == self.over_cap
            finally:
                transaction.savepoint_rollback(self.savepoint)

        @initialize(names=st.lists(st.sampled_from(["loses", "pair"]), min_size=2, max_size=3))
        def begin_with_plain_rounds(self, names):
            for name in names:
                self.play_stud(name)

        def did(self, what):
            taken[what] += 1

        @rule(code=tables, amount=sums)
        def buy_in(self, code, amount):
            if not (table := self.tables[code]).is_open:
                with refused("table_closed"):
                    floor.note(code, "buy_in", amount)
            elif amount < table.tray:
                floor.note(code, "buy_in", amount)
                table.box, table.tray, self.pockets = table.box + amount, table.tray - amount, self.pockets + amount

        @precondition(lambda self: self.tables[DICE].is_open)
        @rule(win=st.integers(-900_00, 900_00))
        def shoot_dice(self, win):
            win = max(win, -self.tables[DICE].tray)
            self.pass_chips(DICE, win)
            self.night_at_dice += win

        def pass_chips(self, code, to_the_table):
            self.tables[code].tray += to_the_table
            self.pockets -= to_the_table

        @precondition(lambda self: self.tables[STUD].is_open and self.tables[STUD].tray > 2_500_00)
        @rule(name=st.sampled_from(list(HANDS)))
        def play_stud(self, name):
            cards, win, prize_of = HANDS[name]
            round = floor.settle(STUD, deal(DEALER, hand(cards, "raise", 5, 1)))
            prize = prize_of(self.meter + FEED)
            self.meter = max(SEED, self.meter + FEED - prize)
            if prize - win > CAP:  # all that it won waits, and its stakes stay with the player
                self.pass_chips(STUD, 1_00)
                self.held.append((round, prize - win + 1_00))
                self.over_cap += 1
                return
            self.pass_chips(STUD, win)
            if prize:
                self.prizes.append(prize)
            else:
                self.tables[STUD].plain_rounds.append((round, win))

        @precondition(lambda self: self.held)
        @rule()
        def release(self):
            round, amount = self.held.pop()
            floor.approve(round.large_payouts.get().approval, floor.shift_manager)
            self.prizes.append(amount), self.did("release")

        @precondition(lambda self: self.prizes)
        @rule()
        def hand_over(self):
            amount = self.prizes[0]
            serial = Slip.objects.filter(is_owed=True, amount=amount).last().serial
            if amount > self.cash:
                with refused("cage_short"):
                    floor.order("payout", amount, serial=serial)
                return
            floor.order("payout", amount, serial=serial)
            self.cash -= self.prizes.pop(0)
            self.did("hand over")

        @precondition(lambda self: self.tables[STUD].plain_rounds and self.meter >= SEED + FEED)
        @rule(too_late=st.booleans())
        def void(self, too_late):
            round, win = (table := self.tables[STUD]).plain_rounds.pop()
            if too_late and table.is_open:
                self.close_or_open(STUD, miskeyed=False, stolen=0)
            floor.approve(ask_to_void(round, "Why", by=floor.pit_boss, now=now()), floor.second_pit_boss)
            self.meter -= FEED
            self.pass_chips(STUD, -win) if table.is_open else self.owing.append(-win)
            self.did("void")

        @precondition(lambda self: self.owing)
        @rule()
        def settle_up(self):
            debt = debts()[-1]
            floor.order("collect" if self.owing[-1] > 0 else "repay", abs(self.owing[-1]), void=debt.void.pk)
            self.cash += self.owing.pop()
            self.did("settle")

        @rule(code=tables, amount=sums, is_fill=st.booleans())
        def slip(self, code, amount, is_fill):
            table, more = self.tables[code], amount if is_fill else -amount
            if table.is_open and table.tray + more >= 0:
                floor.slip(code, "fill" if is_fill else "credit", in_pence(amount))
                table.tray, self.chips = table.tray + more, self.chips - more

        @rule(amount=sums, is_sale=st.booleans())
        def window(self, amount, is_sale):
            if is_sale or amount <= self.cash:
                entry = floor.order("sell_chips" if is_sale else "redeem_chips", amount)
                self.sales.append((entry, amount if is_sale else -amount))
                self.exchange(self.sales[-1][1])

        def exchange(self, cash_in):
            self.cash, self.chips, self.pockets = self.cash + cash_in, self.chips - cash_in, self.pockets + cash_in

        @precondition(lambda self: self.sales)
        @rule()
        def take_back(self):
            entry, amount = self.sales.pop()
            floor.approve(ask_to_take_back(entry, "Why", by=floor.cashier, now=now()), floor.pit_boss)
            self.exchange(-amount)

        @rule(code=tables, miskeyed=st.booleans(), stolen=st.sampled_from([0, 0, 25_00]))
        def close_or_open(self, code, miskeyed, stolen):
            table = self.tables[code]
            if table.is_open:
                session = floor.count(floor.close(code, in_pence(table.tray)), table.box + 100_00 * miskeyed)
                if miskeyed:
                    asked = ask_to_correct_drop(session, Box(table.box), "Why", by=floor.cashier, now=now())
                    floor.approve(asked, floor.pit_boss), self.did("correction")
                self.cash, table.box = self.cash + table.box, 0
                if code == DICE:
                    self.counted_win, self.night_at_dice = self.counted_win + self.night_at_dice, 0
            else:
                stolen = min(stolen, table.tray)
                self.pass_chips(code, -stolen)
                self.missing, table.plain_rounds = self.missing + stolen, []
                opener = ask_to_open(floor[code], in_pence(table.tray), as_found=True, by=floor.pit_boss, now=now())
                floor.approve(opener, floor.dealer), sign_in_dealer(floor[code].pk, floor.dealer, now=now())
            table.is_open = not table.is_open

        @rule(stolen=st.sampled_from([0, 20_00]))
        def count_the_cage(self, stolen):
            if stolen <= self.cash:
                self.cash, self.missing = self.cash - stolen, self.missing + stolen
                floor.start_cage(self.cash, self.chips)
                self.sales = [] if stolen else self.sales  # taking one back might pass for the cause of the loss

        @invariant()
        def the_books_agree(self):
            cage, stud, dice = (Counter(floor.balances(book)) for book in ("cage", f"table/{STUD}", f"table/{DICE}"))
            assert (cage["cash"], cage["cage_chips"], -cage["payouts_due"]) == (self.cash, self.chips, sum(self.prizes))
            assert cage["tables"] + stud["cage"] + dice["cage"] == 0
            assert stud["chips"] == self.tables[STUD].tray + self.tables[STUD].box
            assert dice["chips"] == self.tables[DICE].tray + self.tables[DICE].box - self.night_at_dice
            assert (-stud["held"], stud["players"]) == (sum(amount for _, amount in self.held), sum(self.owing))
            assert (-dice["win:counted"], Pool.objects.get().meter) == (self.counted_win, self.meter)
            assert cage["over_short"] + stud["over_short"] + dice["over_short"] == self.missing
            if not any(table.is_open for table in self.tables.values()):
                assert holdings(Cage.objects.get()).owed_in_chips == self.pockets

    run_state_machine_as_test(
        Night, settings=settings(max_examples=25, stateful_step_count=40, phases=[Phase.generate])
    )
    assert taken.keys() == {"release", "hand over", "void", "settle", "correction"}
