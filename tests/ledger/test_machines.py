import pytest
from django.utils.timezone import now
from scipy.stats import binom

from casino.admin.pages import url
from casino.approvals.procedures import waiting
from casino.models import Casino
from ledger.chips.models import Box
from ledger.machines import collecting, readings
from ledger.machines.categories import category_warnings, describe_machine
from ledger.machines.models import METERS
from ledger.models import Collection
from reports.closing import close_day
from reports.statistics.meters import chance_of_win
from tests.support.floor import faults, refused, report, run
from tests.support.forms import everything_stored, filled_in, submit, words_on

A_NIGHT = {"staked": 5000, "won": 4100, "hand_pays": 500, "cash_in": 1200, "tickets_in": 300, "tickets_out": 600}


@pytest.fixture
def slots(floor):
    """SL-1's meters start from nothing, and its box is empty."""
    floor.start_cage(), floor.read("SL-1"), floor.collect("SL-1", 0)
    return floor


def flags():
    run("reconcile")
    return [(flag["kind"], flag["reason"]) for flag in report("flags")]


def test_the_win_is_staked_less_won_and_hand_pays_and_tickets_are_owed(slots):
    slots.read("SL-1", **A_NIGHT), slots.collect("SL-1", 1_200_00)
    assert slots.balances("table/SL-1") == {
        "cage": 1_200_00,
        "tickets": -300_00,
        "hand_pays": -500_00,
        "win:metered": -400_00,
    }
    slots.order("redeem_tickets", 300_00), slots.order("hand_pay", 500_00, table=slots["SL-1"].pk)
    owed = [row for row in report("trial-balance") if row["account"] in ("tickets", "hand_pays")]
    assert (sum(float(row["closing"]) for row in owed), slots.balances("cage")["cash"]) == (0, 100_400_00)
    (row,) = report("machines")
    assert [row[name] for name in ("win", "hold", "expected_hold", "collected")] == ["400.00", 0.08, 0.08, "1200.00"]
    assert (flags(), faults()) == ([], [])


def test_a_first_reading_only_says_where_the_meters_start(floor):
    floor.read("SL-1", **A_NIGHT), floor.collect("SL-1", 700_00)
    assert (floor.balances("table/SL-1"), flags()) == ({"cage": 700_00, "earlier_system": -700_00}, [])


@pytest.mark.parametrize(("restart", "staked"), [("rolled_over", 130_00), ("reset", 30_00)])
def test_a_meter_runs_backwards_only_if_it_rolled_over_or_was_reset(floor, restart, staked):
    floor.read("SL-1", staked=999_900)
    with refused("meter_backwards", "SL-1: Staked has run backwards, from 999,900.00 to 30.00."):
        floor.read("SL-1", staked=30)
    assert (floor.read("SL-1", restart, staked=30).staked, faults()) == (staked, [])
    with refused("bad_restart"):
        floor.read("SL-1", restart, staked=40)


def test_one_bad_row_books_none_of_the_sheet(slots):
    other = slots.read("SL-2", staked=100).table
    typed = {f"{machine.pk}-{meter}": "20" for machine in (slots["SL-1"], other) for meter in METERS}
    browser = slots.browser("cashier")
    before = everything_stored()
    assert "SL-2: Staked has run backwards" in words_on(submit(browser, url("read_meters"), **typed))
    assert everything_stored() == before


def test_a_nought_too_many_is_questioned_then_flagged_and_can_be_taken_back(slots):
    typed = {f"{slots['SL-1'].pk}-{meter}": shows for meter, shows in (A_NIGHT | {"staked": 50_000}).items()}
    assert "£45,000.00 apart" in words_on(submit(slots.browser("cashier"), url("read_meters"), **typed))
    wrong = slots.read("SL-1", **A_NIGHT | {"staked": 50_000})
    assert ["£45,000.00 apart" in reason or "stated return is 92.0%" in reason for _, reason in flags()] == [True, True]
    slots.approve(readings.ask_to_take_back_reading(wrong, "Typo", by=slots.cashier, now=now()), slots.pit_boss)
    assert slots.read("SL-1", **A_NIGHT).run.win == 400_00
    assert ([reason.endswith("explained.") for _, reason in flags()], faults()) == ([True, True], [])


def test_a_reading_that_a_box_was_set_against_stands(slots):
    reading = slots.read("SL-1", **A_NIGHT)
    slots.collect("SL-1", 1_200_00)
    with refused("not_the_last"):
        readings.ask_to_take_back_reading(reading, "Typo", by=slots.cashier, now=now())


def test_a_short_box_is_flagged_and_can_be_counted_again(slots):
    slots.read("SL-1", **A_NIGHT)
    short = slots.collect("SL-1", 1_020_00)
    assert "£180.00 short" in flags()[0][1]
    slots.approve(collecting.ask_to_count_again(short, "Miskeyed", by=slots.cashier, now=now()), slots.pit_boss)
    with refused("boxes_uncounted", "SL-1"):
        close_day(Casino.get().calendar.day_of(now()), by=slots.shift_manager, now=now())
    for name in ("cashier", "second_cashier"):
        submit(
            slots.browser(name), url("count_machines"), **{f"{Collection.objects.get(entry=None).pk}-note2000": "60"}
        )
    assert (slots.balances("cage")["cash"], report("machines")[0]["over_short"], faults()) == (101_200_00, "0.00", [])


def test_pitbooks_own_machine_is_set_against_what_went_in_before_its_box_was_pulled(slots):
    terminal = slots.terminal("VP-1")
    terminal.ok("credit/", amount="50"), terminal.ok("cash-out/"), terminal.ok("credit/", amount="20")
    collecting.pull_boxes([slots["VP-1"]], by=slots.cashier, now=now())
    collecting.put_back(slots["VP-1"], by=slots.cashier, now=now())
    assert slots.collect("VP-1", 20_00).over == 0
    terminal.ok("credit/", amount="10")
    assert (slots.collect("VP-1", 5_00).over, "machine_cash" in slots.balances("table/VP-1")) == (-5_00, False)
    assert (len(flags()), faults()) == (1, [])


def test_a_paytable_or_playoff_that_can_pass_the_category_is_warned_of(floor):
    machine = floor["VP-1"]
    describe_machine(machine, {"top_stake": 2_00, "top_prize": 500_00}, by=floor.administrator, now=now())
    stake, prize = category_warnings(floor["VP-1"], now())
    assert ("top stake is £2.00, but takes £5.00" in stake, "top prize is £500.00" in prize) == (True, True)


def test_a_machine_that_pays_far_over_its_stated_return_is_flagged(slots):
    slots.read("SL-1", staked=2_000_000, won=2_200_000, tickets_out=200_000)
    assert [(kind, "paid back 110.0%" in reason) for kind, reason in flags()] == [("machine", True)]


def test_the_chance_that_is_given_for_a_win_is_never_less_than_the_true_one():
    """A game of 5.00 pays 460.00 one time in a hundred, so the number of prizes is binomial."""
    games, volatility = 20_000, 92 * (0.01 * 0.99) ** 0.5
    for prizes in range(100, 400, 10):
        true = min(binom.cdf(prizes, games, 0.01), binom.sf(prizes - 1, games, 0.01))
        given = chance_of_win(games * 5_00, games * 5_00 - prizes * 460_00, 0.92, volatility, 5_00, 460_00)
        assert true <= given <= max(true**0.5 * 4, true * 100), prizes


def test_a_count_of_a_box_that_has_been_put_back_since_is_refused_and_not_dropped(slots):
    slots.read("SL-1", **A_NIGHT)
    kept, gone = collecting.pull_boxes([slots["SL-1"], slots["VP-1"]], by=slots.pit_boss, now=now())
    browser, address = slots.browser("cashier"), url("count_machines")
    sheet = filled_in(browser.get(address), **{f"{kept.pk}-amount": "1200", f"{gone.pk}-amount": "20"})
    collecting.put_back(slots["VP-1"], by=slots.pit_boss, now=now())
    before = everything_stored()
    page = browser.post(address, sheet, follow=True)
    assert ("is no longer on this sheet" in words_on(page), everything_stored()) == (True, before)
    assert "SL-1: the first count is in" in words_on(browser.post(address, filled_in(page), follow=True))


def test_taking_a_reading_back_is_offered_until_a_box_is_set_against_it(slots):
    browser, address = slots.browser("cashier"), url("machine", slots["SL-1"].pk)
    link = url("take_back_reading", slots.read("SL-1", **A_NIGHT).pk)
    assert link in browser.get(address).text
    slots.collect("SL-1", 1_200_00)
    assert link not in browser.get(address).text


def test_a_box_that_anyone_has_counted_is_not_put_back(slots):
    slots.read("SL-1", **A_NIGHT)
    box = slots.collect("SL-1", 400_00)
    slots.approve(collecting.ask_to_count_again(box, "Why", by=slots.cashier, now=now()), slots.pit_boss)
    with refused("not_the_last"):
        collecting.put_back(slots["SL-1"], by=slots.cashier, now=now())


def test_a_box_that_is_counted_again_explains_what_the_cage_found(slots):
    slots.read("SL-1", **A_NIGHT)
    box = slots.collect("SL-1", 120_00)
    slots.start_cage(101_200_00)
    slots.approve(collecting.ask_to_count_again(box, "Why", by=slots.cashier, now=now()), slots.pit_boss)
    for cashier in (slots.cashier, slots.second_cashier):
        collecting.count_cash_boxes({Collection.objects.get(entry=None): Box(1_200_00)}, by=cashier, now=now())
    cage = slots.balances("cage")
    assert (cage["cash"], "over_short" in cage, faults()) == (101_200_00, False, [])


def test_a_cashier_is_not_shown_what_went_into_a_box(floor):
    floor.read("SL-1", staked=100, cash_in=100), floor.read("SL-1", staked=1334, cash_in=1334)
    pages = (words_on(floor.browser(who).get(url("machine", floor["SL-1"].pk))) for who in ("cashier", "pit_boss"))
    assert ["1,234.00" in page for page in pages] == [False, True]


def test_an_imported_hand_is_no_part_of_a_machines_win(floor, tmp_path):
    floor["VP-1"]
    row = "R1,2026-09-14 20:02,VP-1,jacks-or-better,1,2H 5D 7S 9C KD,hold 2H 5D 7S 9C KD"
    (tmp_path / "log.csv").write_text(f"round,played_at,table,paytable,stake,cards,decisions\n{row}\n")
    run("import", tmp_path / "log.csv")
    assert (len(report("hold")), report("machines")) == (1, [])


@pytest.mark.parametrize("is_counted", [False, True])
def test_a_misread_meter_is_corrected_and_its_box_is_set_against_the_new_figure(slots, is_counted):
    wrong = slots.read("SL-1", **A_NIGHT | {"cash_in": 2100})
    (box,) = collecting.pull_boxes([slots["SL-1"]], by=slots.cashier, now=now())

    def count():
        for cashier in (slots.cashier, slots.second_cashier):
            collecting.count_cash_boxes({Collection.objects.get(pk=box.pk): Box(1_200_00)}, by=cashier, now=now())

    def correct():
        submit(slots.browser("cashier"), url("correct_reading", wrong.pk), **A_NIGHT, reason="Two digits swapped")
        slots.approve(waiting().get(), slots.pit_boss)

    for step in (count, correct) if is_counted else (correct, count):
        step()
    slots.read("SL-1", **A_NIGHT | {"staked": 5100, "cash_in": 1300}), slots.collect("SL-1", 100_00)
    ((row,), books) = report("machines"), slots.balances("table/SL-1")
    assert (row["cash_in"], row["collected"], row["over_short"]) == ("1300.00", "1300.00", "0.00")
    assert (books.keys() & {"machine_cash", "over_short"}, slots.balances("cage")["cash"], faults()) == (
        set(),
        101_300_00,
        [],
    )
