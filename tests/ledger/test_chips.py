import pytest
from django.utils.timezone import now

from casino.approvals.procedures import refuse, sign
from ledger.chips.counts import count_drop
from ledger.chips.sessions import ask_to_close, ask_to_open
from ledger.chips.slips import ask_for_slip, ask_to_void_slip, in_stacks
from ledger.models import Slip
from ledger.rounds.play import enter_late_round
from ledger.rounds.voids import ask_to_void
from ledger.tables.access import sign_in_dealer
from tests.support.floor import FLOAT, behind_the_triggers, faults, race, refused, report, run
from tests.support.play import PAIR_OF_SEVENS, ROYAL_RIDE, STUD_DEALER, deal, hand

LOSES_100 = deal("JS 9D 4C", hand("", "fold", stake=100))


def void(floor, ask, thing):
    sign(ask(thing, "Mistake", by=floor.pit_boss, now=now()), by=floor.second_pit_boss, now=now())


def test_counted_win_is_closer_plus_credits_plus_drop_less_opener_and_fills(floor):
    floor.slip("TCP-1", "fill", {"10000": 20})
    floor.slip("TCP-1", "credit", {"500": 100})
    floor.settle("TCP-1", LOSES_100)
    floor.count(floor.close("TCP-1", {"500": 120, "10000": 100}), drop=1_000_00)
    (row,) = report("master-games")
    figures = [row[name] for name in ("opener", "fills", "credits", "drop", "closer", "win", "drop_hold", "over_short")]
    assert figures == ["10000.00", "2000.00", "500.00", "1000.00", "10600.00", "100.00", 0.1, "0.00"]
    assert (floor.balances("table/TCP-1"), faults()) == (
        {"chips": 10_600_00, "cage": -10_500_00, "win:ante": -100_00},
        [],
    )


def test_a_count_books_only_its_difference_from_the_rounds_and_is_flagged(floor):
    floor.settle("TCP-1", LOSES_100)
    floor.count(floor.close("TCP-1"), drop=75_00)
    assert floor.balances("table/TCP-1")["over_short"] == 25_00
    run("reconcile")
    (flag,) = report("flags")
    assert (flag["kind"], flag["amount"]) == ("chips", "-25.00")
    assert "£25.00 short: a win of £75.00, where its hands give £100.00" in flag["reason"]


def test_a_released_payout_is_written_as_a_fill(floor):
    round = floor.settle("LIR-1", ROYAL_RIDE)
    session = floor.close("LIR-1")
    sign(round.large_payouts.get().approval, by=floor.shift_manager, now=now())
    floor.count(session, drop=1_00)
    assert (session.fills, session.counted_win, session.over) == (80_000_00, -79_999_00, 0)
    assert [(row["state"], row["decided_by"], row["clipped"]) for row in report("large-payouts")] == [
        ("released", "shift_manager", "25000.00")
    ]


def test_refusing_a_payout_voids_that_seat_alone_and_returns_its_stakes(floor):
    round = floor.settle("LIR-1", deal("KS AS", *ROYAL_RIDE.hands, hand("2D 5C 9H", "pull pull", seat=2)))
    with refused("payout_held"):
        ask_to_void(round, "All of it", by=floor.pit_boss, now=now())
    refuse(round.large_payouts.get().approval, "Switched card", by=floor.shift_manager, now=now())
    assert floor.balances("table/LIR-1") == {"chips": 10_010_00, "cage": -10_000_00, "win:bet": -10_00}
    assert [(row["wager"], row["hands"], row["win"]) for row in report("hold")] == [("bet", 1, "10.00")]
    void(floor, ask_to_void, round)
    assert (report("hold"), faults()) == ([], [])


def test_a_void_reverses_once_and_erases_nothing(floor):
    round = floor.settle("TCP-1", PAIR_OF_SEVENS)
    void(floor, ask_to_void, round)
    with refused("already_void"):
        ask_to_void(round, "Again", by=floor.pit_boss, now=now())
    assert [(row["net"], row["source"]) for row in report("wagers")] == [("10.00", "live")] * 2 + [
        ("-10.00", "void")
    ] * 2
    assert floor.balances("table/TCP-1") == {"chips": 10_000_00, "cage": -10_000_00}


def test_a_void_after_the_table_has_closed_is_due_from_the_player(floor):
    round = floor.settle("TCP-1", PAIR_OF_SEVENS)
    session = floor.close("TCP-1", {"500": 196, "10000": 90})
    void(floor, ask_to_void, round)
    assert (floor.count(session, 0).over, floor.balances("table/TCP-1")["players"], faults()) == (0, 20_00, [])


def test_the_opener_must_agree_with_the_last_closer(floor):
    floor.close("TCP-1")
    with refused("opener_differs", "last closer had 200"):
        ask_to_open(floor["TCP-1"], FLOAT | {"500": 199}, by=floor.pit_boss, now=now())


def test_a_closer_does_not_stand_if_chips_move_before_it_is_signed(floor):
    closer = ask_to_close(floor["TCP-1"], FLOAT, by=floor.pit_boss, now=now())
    floor.settle("TCP-1", PAIR_OF_SEVENS)
    with refused("float_changed"):
        sign(closer, by=floor.dealer, now=now())


def test_a_slip_needs_three_people_and_holds_the_table_open(floor):
    approval = ask_for_slip(floor["TCP-1"], "fill", {"500": 10}, by=floor.administrator, now=now())
    with refused("second_person"):
        sign(approval, by=floor.administrator, now=now())
    sign(approval, by=floor.dealer, now=now())
    assert Slip.objects.get().state == "waiting"
    with refused("slip_waiting"):
        floor.close("TCP-1")


def test_a_dealer_asks_only_at_their_own_table(floor):
    with refused("not_your_table"):
        ask_for_slip(floor["TCP-1"], "fill", {"500": 10}, by=floor.second_dealer, now=now())


@pytest.mark.parametrize("is_counted", [False, True])
def test_a_voided_slip_keeps_its_number_and_leaves_the_float_right(floor, is_counted):
    never_delivered = floor.slip("TCP-1", "fill", {"10000": 5})
    session = floor.close("TCP-1")
    steps = [lambda: void(floor, ask_to_void_slip, never_delivered), lambda: floor.count(session, 0)]
    for step in reversed(steps) if is_counted else steps:
        step()
    assert list(Slip.objects.values_list("serial", "state")) == [(1, "void")]
    assert (floor.balances("table/TCP-1"), faults()) == ({"chips": 10_000_00, "cage": -10_000_00}, [])


def test_slips_asked_for_at_once_have_unbroken_serial_numbers(live_floor):
    tables = [live_floor[code] for code in ("TCP-1", "TCP-2", "LIR-1", "LIR-2")]
    race(*(lambda t=table: ask_for_slip(t, "fill", {"500": 1}, by=live_floor.pit_boss, now=now()) for table in tables))
    assert sorted(Slip.objects.values_list("serial", flat=True)) == [1, 2, 3, 4]


def test_the_second_count_is_blind_by_another_person_and_must_agree(floor):
    session = floor.close("TCP-1")
    count_drop(session, 1_234_56, by=floor.cashier, now=now())
    browser = floor.browser("administrator")
    for path in (f"counts/{session.pk}/", f"counts/{session.pk}/drop/", "ledger/session/", "casino/trailentry/", ""):
        assert b"234.56" not in browser.get(f"/admin/{path}").content
    with refused("second_person"):
        count_drop(session, 1_234_56, by=floor.cashier, now=now())
    assert "differ" in count_drop(session, 1_234_00, by=floor.second_cashier, now=now())
    assert floor.count(session, 1_234_00).drop == 1_234_00


def test_only_the_tables_own_dealer_signs_its_slip(floor):
    approval = ask_for_slip(floor["TCP-1"], "fill", {"500": 10}, by=floor.pit_boss, now=now())
    with refused("not_your_role", "signed in at its table"):
        sign(approval, by=floor.second_dealer, now=now())


def test_a_jackpot_is_a_fill_for_the_session_that_won_it_whichever_is_counted_first(floor):
    floor.settle("STUD-1", deal(STUD_DEALER, hand("5D 6D 7D 8D 9D", "raise", 5, 1)))
    first = floor.close("STUD-1")
    floor.open(floor["STUD-1"], now())
    assert (floor.count(floor.close("STUD-1"), 0).fills, floor.count(first, 0).fills) == (0, 5_000_03)


@pytest.mark.parametrize(("is_counted", "over"), [(False, 0), (True, 100_00)])
def test_a_late_round_belongs_to_the_session_in_which_it_was_played(floor, is_counted, over):
    table, played_at = floor["TCP-1"], now()
    first = floor.close("TCP-1")
    if is_counted:
        floor.count(first, 100_00)
    floor.open(table, now())
    sign_in_dealer(table.pk, floor.second_dealer, now=now())
    assert enter_late_round(table.pk, LOSES_100, played_at, now=now()).dealer == "dealer"
    sign_in_dealer(table.pk, floor.dealer, now=now())
    assert (first if is_counted else floor.count(first, 100_00)).over == over
    assert floor.count(floor.close("TCP-1"), 0).over == 0
    assert (floor.balances("table/TCP-1"), faults()) == (
        {"chips": 10_000_00, "cage": -9_900_00, "win:ante": -100_00},
        [],
    )


def test_a_count_that_is_changed_behind_the_triggers_is_caught(floor):
    floor.count(floor.close("TCP-1"), 500_00)
    behind_the_triggers("UPDATE ledger_session SET fills = 1")
    assert faults() == ["table/TCP-1, entry 2: its count is not the one on record for the table."]


@pytest.mark.parametrize(
    ("amount", "chips"),
    [
        (2_030_00, {"10000": 20, "2500": 1, "500": 1}),
        (503_00, {"2500": 20, "100": 3}),
        (501_50, {"2500": 19, "500": 4, "250": 1, "100": 4}),
        (7_50, {"500": 1, "250": 1}),
    ],
)
def test_a_fill_by_its_amount_is_made_up_whenever_the_chips_allow(amount, chips):
    assert in_stacks(amount, [1_00, 2_50, 5_00, 25_00, 100_00, 500_00]) == chips


@pytest.mark.parametrize("amount", [1_50, 1_000_000_25])
def test_and_is_refused_when_they_do_not(db, amount):
    with refused("bad_chips"):
        in_stacks(amount, [1_00, 2_50, 5_00, 25_00, 100_00, 500_00])
