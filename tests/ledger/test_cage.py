from datetime import timedelta
from time import sleep
from unittest import mock

import pytest
from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import sign, waiting
from casino.models import Casino
from ledger.cage.counts import AT_ODDS, count_cage, doubts_about
from ledger.cage.debts import debts
from ledger.cage.holdings import last_count
from ledger.cage.window import Order, WriteOff, place
from ledger.chips import counts
from ledger.chips.models import Box
from ledger.chips.sessions import ask_to_close
from ledger.models import Slip
from ledger.rounds.voids import ask_to_void
from reports.closing import close_day
from reports.flags.casework import close_flag
from reports.models import Flag
from tests.support.cage import held, take_back
from tests.support.floor import FLOAT, behind_the_triggers, faults, race, refused, report, run
from tests.support.forms import everything_stored, filled_in, submit, words_on
from tests.support.play import PAIR_OF_SEVENS, ROYAL_RIDE, STUD_DEALER, deal, hand

JACKPOT = deal(STUD_DEALER, hand("5D 6D 7D 8D 9D", "raise", 5, 1))


def void(floor, round):
    floor.approve(ask_to_void(round, "Mistake", by=floor.pit_boss, now=now()), floor.second_pit_boss)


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
    approval = place(Order("redeem_chips", amount, player=cage.verified), by=cage.cashier, now=now())
    assert (bool(approval), held().cash == 100_000_00) == (waits, waits)


def test_a_sum_ten_times_the_usual_is_questioned(cage):
    page = submit(cage.browser("cashier"), url("errand", "sell_chips"), amount="2000")
    assert ("at least ten times the usual" in words_on(page), held().cash) == (True, 100_000_00)


@pytest.mark.parametrize(("amount", "is_questioned"), [("12.37", True), ("12", False)])
def test_a_sale_that_no_chips_make_is_questioned(cage, amount, is_questioned):
    page = submit(cage.browser("cashier"), url("errand", "sell_chips"), amount=amount)
    assert ("cannot be made of" in words_on(page), held().cash == 100_000_00) == (is_questioned, is_questioned)


def test_a_player_who_must_first_be_checked_is_one_tap_away(cage):
    browser, address, player = cage.browser("cashier"), url("errand", "redeem_chips"), cage.enrol("M1")
    page = submit(browser, address, amount="2500", player="m1")
    page = browser.post(address, filled_in(page, sure=page.context["doubted"]))
    assert "Check their identity first" in words_on(page)
    assert [button.url for button in page.context["buttons"]] == [url("player", player.pk)]


def test_a_count_of_a_chip_that_has_since_been_dropped_is_refused_and_not_cut_short(cage):
    browser, address = cage.browser("cashier"), url("count_cage")
    sent = filled_in(browser.get(address), amount="100000", plaques="495000", **{"2500": "200"})
    Casino.objects.update(chips=[1_00, 20_00])
    before, page = everything_stored(), browser.post(address, sent)
    assert ("is no longer one of the casino's" in words_on(page), everything_stored()) == (True, before)


def test_a_jackpot_is_handed_over_once_on_two_signatures_and_its_terminal_is_not_told_that_it_is_held(cage):
    round = cage.settle("STUD-1", JACKPOT)
    assert cage.terminal("STUD-1").get(f"/rounds/{round.reference}/").json()["hands"][0]["held"] in (
        False,
        None,
        "0.00",
    )
    prize = Slip.objects.get(is_owed=True)
    order = Order("payout", prize.amount, player=cage.verified, serial=prize.serial)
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


@pytest.mark.parametrize("is_counted", [False, True])
def test_a_void_cancels_a_prize_that_has_not_been_handed_over_and_it_is_no_fill(cage, is_counted):
    round, as_paid = cage.settle("STUD-1", JACKPOT), FLOAT | {"10000": 84, "100": 96}  # the table paid £504
    place(Order("payout", 5_000_03, player=cage.verified, serial=Slip.objects.get().serial), by=cage.cashier, now=now())
    if is_counted:
        cage.count(cage.close("STUD-1", as_paid), 0), void(cage, round)
    else:
        void(cage, round), cage.count(cage.close("STUD-1"), 0)
    ((count,), (slip,)) = report("master-games"), report("slips")
    assert (count["fills"], count["over_short"], slip["state"]) == ("0.00", "0.00", "void")
    assert [debt.amount for debt in debts()] == [504_00] * is_counted
    assert (held().payouts_due, waiting().count(), faults()) == (0, 0, [])


def test_a_prize_is_handed_over_while_its_table_is_counted(live_floor):
    live_floor.start_cage(), live_floor.settle("STUD-1", JACKPOT)
    payout = place(
        Order("payout", 5_000_03, player=live_floor.verified, serial=Slip.objects.get().serial),
        by=live_floor.cashier,
        now=now(),
    )
    session, take_up = live_floor.close("STUD-1"), counts._take_up_payouts
    counts.count_drop(session, 100_00, by=live_floor.cashier, now=now())
    with mock.patch.object(counts, "_take_up_payouts", lambda session: (take_up(session), sleep(0.4))):
        race(
            lambda: counts.count_drop(session, 100_00, by=live_floor.second_cashier, now=now()),
            lambda: (sleep(0.2), sign(payout, by=live_floor.pit_boss, now=now())),
        )
    assert (held().cash, faults()) == (95_099_97, [])


def test_verify_catches_a_prize_that_is_marked_as_owed_again(cage):
    cage.settle("STUD-1", JACKPOT), cage.order("payout", 5_000_03, serial=Slip.objects.get().serial)
    behind_the_triggers("UPDATE ledger_slip SET is_owed = true")
    assert "prizes to hand over" in faults()[0]


def test_each_hand_of_a_void_has_its_own_debt(cage):
    hands = hand("KH 7D 3S", "play", seat=1), hand("JH 6D 2S", "play", seat=2)
    round = cage.settle("TCP-1", deal("QS 9D 4C", *hands))
    cage.close("TCP-1"), void(cage, round)
    assert [(debt.void.seat, debt.amount) for debt in debts()] == [(1, 20_00), (2, -20_00)]
    cage.order("repay", 20_00, void=debts()[1].void.pk)
    assert ([debt.amount for debt in debts()], held().cash, faults()) == ([20_00], 99_980_00, [])


def test_a_void_from_before_a_table_played_on_leaves_a_debt_and_not_a_short_float(cage):
    round, after = cage.settle("TCP-1", PAIR_OF_SEVENS), FLOAT | {"500": 196}
    cage.approve(ask_to_close(cage["TCP-1"], after, plays_on=True, by=cage.pit_boss, now=now()), cage.dealer)
    void(cage, round)
    assert (cage.count(cage.close("TCP-1", after), 0).over, [debt.amount for debt in debts()]) == (0, [20_00])


def test_what_a_void_left_owing_is_collected_in_part_and_the_rest_written_off(cage):
    round = cage.settle("TCP-1", PAIR_OF_SEVENS)
    cage.close("TCP-1"), void(cage, round)
    (debt,) = debts()
    cage.order("collect", 15_00, void=debt.void.pk)
    for code, errand, amount in (("bad_amount", "collect", 5_01), ("bad_order", "repay", 5_00)):
        with refused(code):
            cage.order(errand, amount, void=debt.void.pk)
    write_off = place(WriteOff("write_off", 5_00, reason="Gone abroad", void=debt.void.pk), by=cage.cashier, now=now())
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


def test_a_pack_that_begins_after_its_first_count_still_misses_a_side(floor, tmp_path):
    for cashier in (floor.cashier, floor.second_cashier):
        count_cage(Box(chips=500_000_00), by=cashier, now=now() - timedelta(days=1))
    floor["TCP-1"]
    with mock.patch("ledger.tables.locking.LockedCage.lock", return_value=None):
        floor.slip("TCP-1", "fill", {"10000": 5})
    run("export", "evidence", f"--output={tmp_path / 'pack.zip'}", "--period=today")
    with pytest.raises(SystemExit, match="1"):
        run("verify", tmp_path / "pack.zip")


def test_its_report_names_everyone_who_counted_or_signed(cage):
    cage.slip("TCP-1", "fill", {"500": 20}), cage.count(cage.close("TCP-1"), 100_00)
    take_back(cage, cage.order("sell_chips", 10_00))
    assert [(row["what"], row["by"], row["witness"]) for row in report("cage")] == [
        ("First count", "second_cashier", "cashier"),
        ("First float", "dealer", "pit_boss"),
        ("Fill", "cashier", "dealer, pit_boss"),
        ("Drop", "second_cashier", "cashier"),
        ("Sell chips", "cashier", None),
        ("Taken back", "cashier", "pit_boss"),
    ]


def test_a_refill_names_its_witness_and_calls_for_a_count(cage):
    cage.order("refill", 100_00, table=cage["VP-1"].pk)
    assert report("cage")[-1]["witness"] == "second_cashier"
    with mock.patch("ledger.cage.holdings.EARLY", timedelta()), refused("cage_uncounted"):
        close_day(Casino.get().calendar.day_of(now()), by=cage.shift_manager, now=now())


def test_a_sale_whose_cash_has_been_banked_is_not_taken_back(floor):
    floor.start_cage(cash=0)
    sale = floor.order("sell_chips", 500_00)
    floor.order("bank", 500_00)
    with refused("cage_short"):
        take_back(floor, sale)


def test_a_cashier_cannot_find_out_what_the_count_should_be(floor):
    floor.start_cage(), floor.start_cage(cash=87_654_32)
    is_questioned = [bool(doubts_about(Box(cash, chips=500_000_00))) for cash in (40_000_00, 40_000_01, 179_999_99)]
    assert is_questioned == [True, False, False]
    assert "87,654" not in words_on(floor.browser("cashier").get(url("take_back_at_cage", last_count().pk)))


class TestTickets:
    def test_none_is_redeemed_where_none_is_printed(self, cage):
        with refused("no_tickets"):
            cage.order("redeem_tickets", 10_00)

    def test_more_than_the_meters_printed_is_flagged_once_they_have_been_read(self, cage):
        cage.read("SL-1"), cage.order("redeem_tickets", 4_000_00), cage.start_cage(96_000_00)
        assert report("flags") == []
        cage.read("SL-1", cash_in=2500, tickets_out=2500), cage.start_cage(96_000_00)
        assert [(flag["kind"], flag["amount"]) for flag in report("flags")] == [("cage", "1500.00")]
        close_flag(Flag.objects.get(), "From before the first reading", by=cage.pit_boss, now=now())
        cage.start_cage(96_000_00)
        assert len(report("flags")) == 1
        cage.order("redeem_tickets", 2_000_00), cage.read("SL-1", cash_in=2500, tickets_out=2500)
        cage.start_cage(94_000_00)
        assert sorted(flag["amount"] for flag in report("flags")) == ["1500.00", "3500.00"]
