import pytest
from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import sign, waiting
from casino.models import Casino
from ledger.cage.counts import AT_ODDS, count_cage
from ledger.cage.debts import debts
from ledger.cage.holdings import holdings, last_count
from ledger.cage.taking_back import ask_to_take_back
from ledger.cage.window import Order, WriteOff, place
from ledger.chips.models import Box
from ledger.models import Cage, Slip
from ledger.rounds.voids import ask_to_void
from reports.closing import close_day
from tests.support.floor import FLOAT, behind_the_triggers, faults, race, refused, report, run
from tests.support.forms import everything_stored, submit, words_on
from tests.support.play import PAIR_OF_SEVENS, ROYAL_RIDE, STUD_DEALER, deal, hand

JACKPOT = deal(STUD_DEALER, hand("5D 6D 7D 8D 9D", "raise", 5, 1))


@pytest.fixture
def cage(floor):
    floor.start_cage()
    return floor


def held():
    return holdings(Cage.objects.get())


def void(floor, round):
    floor.approve(ask_to_void(round, "Mistake", by=floor.pit_boss, now=now()), floor.second_pit_boss)


def take_back(floor, entry):
    floor.approve(ask_to_take_back(entry, "Mistake", by=floor.cashier, now=now()), floor.pit_boss)


def test_a_casino_with_a_past_starts_it_with_a_count_and_the_two_sides_then_agree(floor):
    floor.slip("TCP-1", "fill", {"10000": 5}), floor.count(floor.close("TCP-1"), 500_00), floor["TCP-2"]
    with refused("no_cage"):
        floor.order("sell_chips", 10_00)
    floor.start_cage(with_players=700_00)
    floor.slip("TCP-2", "credit", {"500": 100}), floor.count(floor.close("TCP-2"), Box(80_00, chips=20_00))
    sides = [row for row in report("trial-balance") if row["account"] in ("cage", "tables")]
    assert ([row["book"] for row in sides], sum(float(row["closing"]) for row in sides)) == (
        ["cage", "table/TCP-1", "table/TCP-2"],
        0,
    )
    assert (held().cash, held().chips, faults()) == (100_080_00, 500_520_00, [])


def test_chips_that_are_neither_in_it_nor_in_a_float_are_owed_to_players(cage):
    cage.counted(), cage.order("sell_chips", 300_00)
    cage.count(cage.close("DICE-1", FLOAT | {"10000": 85}), 1_000_00)
    assert (held().owed_in_chips, held().is_estimate) == (800_00, False)
    cage.order("redeem_chips", 750_00)
    assert (held().owed_in_chips, held().cash) == (50_00, 100_550_00)


def test_it_pays_nothing_that_it_does_not_have(floor):
    floor.start_cage(cash=100_00, chips=15_000_00), floor["TCP-1"]
    browser = floor.browser("cashier")
    before = everything_stored()
    page = submit(browser, url("errand", "redeem_chips"), amount="100.01")
    assert ("£100.01 is more than the cage has in cash" in words_on(page), everything_stored()) == (True, before)
    with refused("cage_short", "in chips"):
        floor.slip("TCP-1", "fill", {"10000": 51})


def test_two_cashiers_cannot_both_pay_out_the_last_of_its_cash(live_floor):
    live_floor.start_cage(cash=100_00)
    cashiers = live_floor.cashier, live_floor.second_cashier
    outcomes = race(*(lambda by=by: place(Order("redeem_chips", 60_00), by=by, now=now()) for by in cashiers))
    assert (sorted(map(bool, outcomes)), held().cash, faults()) == ([False, True], 40_00, [])


def test_tables_that_move_chips_at_one_instant_all_reach_its_book(live_floor):
    live_floor.start_cage()
    sessions = [live_floor.close(code) for code in ("TCP-1", "TCP-2", "LIR-1", "LIR-2")]
    race(*(lambda session=session: live_floor.count(session, 25_00) for session in sessions))
    assert (held().cash, faults()) == (100_100_00, [])


@pytest.mark.parametrize(("amount", "waits"), [(5_000_00, False), (5_000_01, True)])
def test_a_payment_over_the_signing_limit_waits_for_a_second_person(cage, amount, waits):
    approval = place(Order("redeem_chips", amount), by=cage.cashier, now=now())
    assert (bool(approval), held().cash == 100_000_00) == (waits, waits)


def test_a_sum_ten_times_the_usual_is_questioned(cage):
    page = submit(cage.browser("cashier"), url("errand", "sell_chips"), amount="2000")
    assert ("at least ten times the usual" in words_on(page), held().cash) == (True, 100_000_00)


def test_a_jackpot_is_handed_over_once_on_two_signatures_and_its_terminal_is_not_told_that_it_is_held(cage):
    round = cage.settle("STUD-1", JACKPOT)
    assert cage.terminal("STUD-1").get(f"/rounds/{round.reference}/").json()["hands"][0]["held"] in (
        False,
        None,
        "0.00",
    )
    prize = Slip.objects.get(is_owed=True)
    order = Order("payout", prize.amount, serial=prize.serial)
    approval = place(order, by=cage.cashier, now=now())
    assert (held().payouts_due, held().cash) == (5_000_03, 100_000_00)
    cage.approve(approval, cage.pit_boss)
    with refused("not_owed"):
        place(order, by=cage.second_cashier, now=now())
    assert (held().payouts_due, held().cash, faults()) == (0, 94_999_97, [])
    (row,) = report("slips")
    assert (row["cashier"], row["witness"], row["to_table"]) == ("cashier", "pit_boss", "5000.03")


def test_a_payout_over_the_cap_falls_due_only_when_it_is_released(cage):
    round = cage.settle("LIR-1", ROYAL_RIDE)
    assert held().payouts_due == 0
    cage.approve(round.large_payouts.get().approval, cage.shift_manager)
    assert (held().payouts_due, faults()) == (80_000_00, [])


def test_a_void_cancels_a_prize_that_has_not_been_handed_over(cage):
    round = cage.settle("STUD-1", JACKPOT)
    place(Order("payout", 5_000_03, serial=Slip.objects.get().serial), by=cage.cashier, now=now())
    void(cage, round)
    assert (held().payouts_due, debts(), waiting().count(), faults()) == (0, [], 0, [])


def test_what_a_void_left_owing_is_collected_in_part_and_the_rest_written_off(cage):
    round = cage.settle("TCP-1", PAIR_OF_SEVENS)
    cage.close("TCP-1"), void(cage, round)
    (debt,) = debts()
    cage.order("collect", 15_00, void=debt.void)
    for code, errand, amount in (("bad_amount", "collect", 5_01), ("bad_order", "repay", 5_00)):
        with refused(code):
            cage.order(errand, amount, void=debt.void)
    write_off = place(WriteOff("write_off", 5_00, reason="Gone abroad", void=debt.void), by=cage.cashier, now=now())
    with refused("not_your_role"):
        sign(write_off, by=cage.pit_boss, now=now())
    cage.approve(write_off, cage.shift_manager)
    books = cage.balances("table/TCP-1")
    assert ("players" in books, books["written_off"], held().cash, debts(), faults()) == (
        False,
        5_00,
        100_015_00,
        [],
        [],
    )
    assert [report("exceptions", "--table=TCP-1")[-1][name] for name in ("kind", "amount")] == ["write_off", "5.00"]


def test_a_count_that_differs_from_the_book_is_booked_flagged_and_can_be_taken_back(cage):
    assert cage.start_cage(cash=99_900_00, chips=500_025_00) == AT_ODDS
    (flag,) = report("flags")
    assert (flag["kind"], "£100.00 short in cash and £25.00 over in chips" in flag["reason"]) == ("cage", True)
    take_back(cage, last_count())
    assert (held().cash, report("flags")[0]["reason"].endswith("explained."), faults()) == (100_000_00, True, [])


def test_two_counts_with_a_sale_between_them_are_no_pair(cage):
    count_cage(Box(100_000_00, chips=500_000_00), by=cage.cashier, now=now())
    cage.order("sell_chips", 10_00)
    assert "first count is in" in count_cage(Box(100_000_00, chips=500_000_00), by=cage.second_cashier, now=now())


def test_a_sale_is_taken_back_once(cage):
    sale = cage.order("sell_chips", 500_00)
    take_back(cage, sale)
    with refused("already_reversed"):
        take_back(cage, sale)
    assert (held().cash, held().chips, faults()) == (100_000_00, 500_000_00, [])


def test_a_hand_pay_over_the_cap_is_flagged(cage):
    cage.order("hand_pay", 50_000_01, table=cage.metered().pk)
    assert [(flag["kind"], flag["amount"]) for flag in report("flags")] == [("over_cap", "50000.01")]


def test_its_day_closes_once_it_is_counted_and_the_next_begins_with_what_it_ended_with(cage):
    today = Casino.get().calendar.day_of(now())
    cage.order("sell_chips", 40_00), cage.order("bank", 20_000_00)
    with pytest.MonkeyPatch.context() as patch, refused("cage_uncounted"):
        patch.setattr("ledger.cage.holdings.EARLY", now() - now())
        close_day(today, by=cage.shift_manager, now=now())
    cage.start_cage(80_040_00, 499_960_00), close_day(today, by=cage.shift_manager, now=now())
    cage.order("redeem_chips", 15_00)
    assert [row["what"] for row in report("cage", f"--to={today}")] == [
        "First count",
        "Sell chips",
        "Bank cash",
        "Count",
    ]
    rows = report("cage", f"--from={today.fromordinal(today.toordinal() + 1)}")
    assert [(row["what"], row["cash"]) for row in rows] == [("Brought forward", "80040.00"), ("Redeem chips", "-15.00")]


def test_its_book_is_in_the_evidence_pack_and_a_change_to_its_holdings_is_caught(cage, tmp_path):
    cage.slip("TCP-1", "fill", {"500": 20}), cage.order("sell_chips", 10_00), cage.read("SL-1")
    for options in ((), ("--table=TCP-1",), ("--period=today",)):
        run("export", "evidence", f"--output={tmp_path / 'pack.zip'}", *options)
        assert run("verify", tmp_path / "pack.zip").startswith("Sound")
    behind_the_triggers("""UPDATE ledger_cage SET balances = balances || '{"cash": 1}'""")
    run("reconcile")
    assert "the cage's holdings do not equal its entries" in report("flags")[0]["reason"]
