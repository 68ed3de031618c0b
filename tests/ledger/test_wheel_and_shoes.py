"""Roulette, baccarat and blackjack at their tables, from the request to the books."""

from contextlib import nullcontext
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import refuse, sign, waiting
from games.cards import DECK
from games.models import Paytable
from games.paytables.changes import propose_paytable
from ledger.models import Entry, LargeWin, Round, Wager
from ledger.rounds.play import settle_if_abandoned
from ledger.rounds.voids import ask_to_void, void_open_round
from ledger.tables.set_up import set_limit
from reports.rollups.proof import disagreements
from tests.support.floor import faults, refused, report, run, stacked
from tests.support.forms import submit, words_on
from tests.support.play import BACCARAT, HOLE_CARD, ROULETTE, SIX_CARD, STUD, THREE_CARD, varied, without

SPIN = {"outcome": "17", "hands": [{"seat": 10, "bets": {"straight 17": "5", "split 20 17": 2, "split 1 2": 1}}]}
SPLIT = {"seat": 1, "stake": 10, "cards": "8S 8D 3H 9D KC", "decisions": ["split", "double", "stand"]}


def problem(response):
    return response.status_code, response.json()["code"], response.json().get("field")


def test_a_whole_spin_is_booked_by_wager_and_kept_by_bet(floor):
    answer = floor.terminal("AR-1").ok("rounds/", **SPIN)
    (seat,) = answer["hands"]
    assert (answer["state"], answer["outcome"], seat["net"], seat["payout"]) == ("settled", "17", "208.00", "209.00")
    assert seat["bets"] == {"straight 17": "5.00", "split 1 2": "1.00", "split 17 20": "2.00"}
    assert [(each["wager"], each["bet_on"], each["net"]) for each in seat["wagers"]][1:] == [
        ("split", "split 1 2", "-1.00"),
        ("split", "split 17 20", "34.00"),
    ]
    assert floor.balances("table/AR-1").items() >= {"win:straight": 175_00, "win:split": 33_00}.items()
    assert [(row["bet_on"], row["outcome"]) for row in report("wagers")] == [
        (bet, "17") for bet in sorted(seat["bets"])
    ]
    assert faults() == []


def test_a_spin_step_by_step_waits_for_a_true_pocket(floor):
    terminal = floor.terminal("AR-1")
    assert terminal.bet({"bets": {"red": 10}})["outcome_due"]
    assert floor.balances("table/AR-1")["stakes"] == -10_00
    for wrong in ({"outcome": "00"}, {"outcome": 37}, {}):
        assert problem(terminal.try_to("show", None, **wrong)) == (422, "bad_outcome", "outcome")
    assert terminal.act("show", None, outcome=0)["hands"][0]["net"] == "-5.00"
    assert faults() == []


def test_baccarat_step_by_step_says_when_a_third_card_is_due(floor):
    terminal = floor.terminal("PB-1")
    terminal.round = terminal.ok("rounds/", hands=[{"seat": 9, "bets": {"player": 10}}], shoe="S1")
    due = [terminal.round["house_cards_due"]]
    assert problem(terminal.try_to("show", None, cards="2S 4D 3H 5C 9D")) == (422, "wrong_card_count", "house_cards")
    due += [terminal.act("show", None, cards=cards)["house_cards_due"] for cards in ("AS 10D AS KC", "7H", "4H")]
    assert (due, terminal.round["hands"][0]["net"], terminal.round["shoe"]) == ([4, 1, 1, 0], "10.00", "S1")
    assert faults() == []


def test_blackjack_keyed_in_card_by_card_is_the_round_that_is_sent_whole(floor):
    terminal = floor.terminal("BJ-1")
    whole = terminal.ok("rounds/", hands=[SPLIT], house_cards="7H QS")
    assert terminal.bet({"stake": 10})["hands"][0]["cards_due"] == 2
    terminal.act("show", cards="8S 8D"), terminal.act("show", None, cards="7H"), terminal.act("split")
    assert problem(terminal.try_to("double")) == (409, "out_of_turn", "action")
    terminal.act("show", cards="3H"), terminal.act("double", cards="9D"), terminal.act("show", cards="KC")
    assert terminal.act("stand")["house_cards_due"] == 1
    assert terminal.act("show", None, cards="QS")["hands"] == whole["hands"]
    assert (floor.balances("table/BJ-1")["win:bet"], faults()) == (60_00, [])


@pytest.mark.parametrize(("paytable", "bet", "size"), [(ROULETTE, "red", 37), (BACCARAT, "banker", 416)])
def test_the_server_seals_a_whole_shoe_or_wheel_and_settles_at_once(floor, paytable, bet, size):
    terminal = floor.furnish("E-1", paytable, "server")
    assert terminal.bet({"bets": {bet: 10}})["state"] == "settled"
    bets, settled = (entry.parsed.event for entry in Entry.objects.filter(kind__in=("bets", "round")).order_by("id"))
    assert (len(bets.seal), len(settled.decks[0].split()), faults()) == (64, size, [])
    for told in ({"outcome": "17"}, {"house_cards": "2S 4D 3H 5C"}):
        assert problem(terminal.post("rounds/", **told))[:2] == (422, "server_deals")


def test_at_a_servers_blackjack_no_terminal_names_a_card_and_an_abandoned_hand_stands(floor):
    terminal = floor.terminal("BJ-2")
    assert problem(terminal.post("rounds/", hands=[{"stake": 10}], shoe="S1")) == (422, "server_deals", "shoe")
    with stacked("10S AH 2D 8C", pack=DECK * 6):
        assert terminal.bet({"stake": 10})["house_cards"] == ["AH"]
    assert terminal.act("insure")["hands"][0]["choices"] == ["hit", "stand", "double"]
    assert problem(terminal.try_to("hit", cards="9C"))[:2] == (422, "server_deals")
    recall = settle_if_abandoned(floor["BJ-2"].pk, idle_since=now(), now=now())
    assert (recall.deal.house_cards, recall.results[0].net, faults()) == (("AH", "8C"), -15_00, [])


@pytest.mark.parametrize(("code", "result"), [("AR-1", {"outcome": "0"}), ("PB-1", {"house_cards": "2S 4D 3H 5C"})])
def test_a_result_with_no_bets_is_recorded_and_moves_no_money(floor, code, result):
    terminal, before = floor.terminal(code), floor.balances(f"table/{code}")
    answer = terminal.ok("rounds/", **result)
    assert (answer["state"], answer["hands"], floor.balances(f"table/{code}")) == ("settled", [], before)
    assert terminal.get(f"/rounds/{answer['id']}/").json() == answer
    page = words_on(floor.browser("pit_boss").get(url("round", Round.objects.get().pk)))
    assert ("A result with no bets" in page, "Void this round" in page) == (True, False)
    with refused("no_bets"):
        ask_to_void(Round.objects.get(), "Wrong number", by=floor.pit_boss, now=now())
    assert faults() == []


@pytest.mark.parametrize(
    ("code", "body", "expected"),
    [
        ("AR-1", {"outcome": "17", "hands": [{"bets": {"split 3 4": 5}}]}, (422, "bad_bet", "bets")),
        ("AR-1", {"hands": [{"bets": {"red": "500.01"}}]}, (422, "outside_limits", "bets")),
        ("AR-1", {"hands": [{"bets": {"red": -5}}]}, (422, "bad_stake", "bets")),
        ("AR-1", {"hands": [{"bets": {"red": "five"}}]}, (400, "bad_amount", None)),
        ("AR-1", {"hands": [{"bets": ["red"]}]}, (400, "invalid", None)),
        ("AR-1", {"hands": [{"bets": {"red": 0}}]}, (422, "no_wager", "stake")),
        ("AR-1", {"hands": [{"bets": {"red\0": 5}}]}, (422, "bad_bet", "bets")),
        ("AR-1", {"hands": [{"bets": {"red": 5}, "result": 5}]}, (422, "bad_result", "result")),
        ("AR-1", {"outcome": "17", "shoe": "S1"}, (422, "bad_shoe", "shoe")),
        ("AR-1", {"outcome": True}, (400, "invalid", None)),
        ("AR-1", {}, (400, "invalid", None)),
        ("PB-1", {"hands": [{"bets": {"dragon": 5}}]}, (422, "bad_bet", "bets")),
        ("PB-1", {"hands": [{"seat": 10, "bets": {"tie": 5}}]}, (422, "bad_seat", "seat")),
        ("BJ-1", {"house_cards": "7H QS"}, (422, "no_wager", "hands")),
        ("BJ-1", {"house_cards": "7H", "hands": [SPLIT]}, (422, "wrong_card_count", "house_cards")),
        ("TCP-1", {"outcome": "17", "hands": [{"stake": 5}]}, (422, "bad_outcome", "outcome")),
        ("TCP-1", {"hands": [{"stake": 5, "bets": {"six_card_bonus": 5}}]}, (422, "bad_bet", "bets")),
    ],
)
def test_a_bad_round_gets_its_place_and_writes_nothing(floor, code, body, expected):
    terminal = floor.terminal(code)
    entries = Entry.objects.count()
    assert problem(terminal.post("rounds/", **body)) == expected
    assert (Entry.objects.count(), terminal.get().json()["seats"]) == (entries, [])


def test_each_wager_has_its_own_limits_and_a_late_round_outside_them_is_flagged(floor):
    terminal = floor.terminal("AR-1")
    set_limit(floor["AR-1"], "straight", 1_00, 4_00, None, by=floor.pit_boss, now=now())
    assert "Straight 17 of 5.00 is outside the limits" in terminal.post("rounds/", **SPIN).json()["detail"]
    terminal.ok("rounds/", outcome="2", hands=[{"bets": {"straight 17": 4, "straight 18": 4, "red": 500}}])
    assert terminal.ok("rounds/", **SPIN, played_at=now().isoformat())["late"]
    assert [(flag["kind"], flag["seat"], flag["amount"]) for flag in run("reconcile") and report("flags")] == [
        ("outside_limits", 10, "5.00")
    ]


def test_a_side_bet_that_a_new_version_brings_has_the_main_bets_limits_until_it_is_given_its_own(floor):
    terminal, bonus = floor.terminal("TCP-1"), {"stake": 5, "bets": {"six_card_bonus": 501}}
    change = propose_paytable(replace(SIX_CARD, name="three-card-poker"), None, by=floor.pit_boss, now=now())
    sign(change, by=floor.shift_manager, now=now())
    assert terminal.get().json()["limits"]["six_card_bonus"] == {"minimum": "1.00", "maximum": "500.00"}
    assert problem(terminal.post("rounds/", hands=[bonus]))[1] == "outside_limits"
    set_limit(floor["TCP-1"], "six_card_bonus", 1_00, 600_00, None, by=floor.pit_boss, now=now())
    assert terminal.bet(bonus)["state"] == "open"


@pytest.mark.parametrize(
    ("paytable", "before", "bet"),
    [
        (THREE_CARD, without(THREE_CARD, "pays.pair_plus"), "pair_plus"),
        (ROULETTE, varied(ROULETTE, ('straight = "35 to 1"', "")), "straight 17"),
    ],
)
def test_no_wager_comes_to_a_table_without_limits(floor, paytable, before, bet):
    terminal = floor.furnish("T-9", replace(before, name="own"))
    change = propose_paytable(replace(paytable, name="own"), None, by=floor.pit_boss, now=now())
    sign(change, by=floor.shift_manager, now=now())
    assert problem(terminal.post("rounds/", hands=[{"bets": {bet: 501}}]))[1] == "outside_limits"


def test_a_seats_bets_pass_the_cap_together_and_a_refusal_voids_that_seat_alone(floor):
    complete = {"straight 17": 500, "split 17 20": 500, "split 17 18": 500, "split 16 17": 500, "split 14 17": 500}
    hands = [{"seat": 1, "bets": complete}, {"seat": 2, "bets": {"black": 10}}]
    answer = floor.terminal("AR-1").ok("rounds/", outcome="17", hands=hands)
    assert [(each["payout"], each["held"]) for each in answer["hands"]] == [("51500.00", True), ("10.00", False)]
    run("reconcile")
    assert "17 black won £51,500.00, over the cap" in report("flags")[0]["reason"]
    refuse(Round.objects.get().large_payouts.get().approval, "A late bet", by=floor.shift_manager, now=now())
    assert (Wager.objects.filter(stake__lt=0).count(), faults()) == (5, [])
    assert [(row["wager"], row["win"]) for row in report("hold")] == [("even_money", "-10.00")]
    assert list(disagreements()) == []


def test_a_side_bet_that_has_won_more_than_the_cap_cannot_be_voided_by_one_person(floor):
    terminal = floor.terminal("BJ-1")
    terminal.bet({"stake": 10, "bets": {"21+3": 500, "perfect_pairs": 5}})
    terminal.act("show", cards="7H 7H"), terminal.act("show", None, cards="7H")
    with refused("second_person"):
        void_open_round(floor["BJ-1"].pk, terminal.round["id"], "Misdeal", by=floor.pit_boss, now=now())


@pytest.mark.parametrize(("cards", "is_won"), [("2S 4D 2H 3C", True), ("2S 4D 3H 3C", False)])
def test_nor_can_a_pair_in_baccarat_while_a_third_card_is_due(floor, cards, is_won):
    terminal = floor.terminal("PB-1")
    set_limit(floor["PB-1"], "player_pair", 1_00, 5000_00, None, by=floor.pit_boss, now=now())
    terminal.bet({"bets": {"player_pair": 5000}}), terminal.act("show", None, cards=cards)
    with refused("second_person") if is_won else nullcontext():
        void_open_round(floor["PB-1"].pk, terminal.round["id"], "Misdeal", by=floor.pit_boss, now=now())
    assert [win.amount for win in LargeWin.objects.all()] == [55_000_00] * is_won


def test_nor_can_a_blackjack_once_the_dealer_has_looked_under_a_ten(floor):
    terminal = floor.furnish("BJ-9", HOLE_CARD, "server")
    set_limit(floor["BJ-9"], "bet", 1_00, 40_000_00, None, by=floor.pit_boss, now=now())
    with stacked("AS 9D KH KS 7D 5C", pack=DECK * 6):
        terminal.bet({"stake": 40_000}, {"seat": 2, "stake": 10})
    with refused("second_person"):
        void_open_round(floor["BJ-9"].pk, terminal.round["id"], "Misdeal", by=floor.pit_boss, now=now())


def test_a_held_payout_cannot_have_been_paid_wrongly(floor):
    terminal, before = floor.terminal("AR-1"), floor.balances("table/AR-1")
    set_limit(floor["AR-1"], "straight", 1_00, 2000_00, None, by=floor.pit_boss, now=now())
    won = {"bets": {"straight 17": 2000}}
    assert problem(terminal.post("rounds/", outcome="17", hands=[won | {"result": 0}])) == (422, "bad_result", "result")
    assert terminal.ok("rounds/", outcome="17", hands=[won | {"result": 70_000}])["hands"][0]["held"]
    assert floor.balances("table/AR-1")["chips"] == before["chips"]


def test_one_seat_can_be_voided_once_and_then_the_rest(floor):
    hands = [{"seat": seat, "bets": {"black": 10 * seat}} for seat in (1, 2, 3)]
    floor.terminal("AR-1").ok("rounds/", outcome="17", hands=hands)
    round, browser, win = Round.objects.get(), floor.browser("dealer"), []
    for seat in ("2", ""):
        submit(browser, url("void_round", round.pk), seat=seat, reason="Wrong colour")
        sign(waiting().get(), by=floor.pit_boss, now=now())
        win.append(floor.balances("table/AR-1").get("win:even_money", 0))
        with refused("already_void"):
            ask_to_void(round, "Again", seat=2, by=floor.dealer, now=now())
    run("reconcile")
    assert (win, faults(), list(disagreements())) == ([40_00, 0], [], [])


def test_the_floor_tells_spins_apart_and_gives_the_range_of_a_wheels_limits(floor):
    floor.terminal("AR-1").ok("rounds/", **SPIN), floor.terminal("AR-1").ok("rounds/", outcome="32")
    set_limit(floor["AR-1"], "even_money", 10_00, 2000_00, None, by=floor.pit_boss, now=now())
    dealers = words_on(floor.browser("dealer").get(url("index")))
    assert (" 17 Ask for a void" in dealers, " 32 " in dealers, dealers.count("Ask for a void")) == (True, True, 1)
    assert "£1 to £2,000" in words_on(floor.browser("pit_boss").get(url("index")))


def test_a_flag_names_the_side_bet_that_passed_the_cap(floor):
    folded = {"stake": 25, "bets": {"six_card_bonus": 100}, "cards": "AS KS QS", "decisions": ["fold"]}
    floor.furnish("TCP-9", SIX_CARD).ok("rounds/", house_cards="JS 10S 2D", hands=[folded])
    run("reconcile")
    assert report("flags")[0]["reason"].startswith("Six-card bonus (Royal flush pays 1000 to 1) won £100,000.00")


def test_a_seat_is_told_whom_the_round_waits_for_and_that_a_stand_takes_no_card(floor):
    terminal = floor.terminal("BJ-1")
    terminal.bet({"stake": 10}, {"seat": 2, "stake": 10})
    terminal.act("show", cards="10S 8D"), terminal.act("show", 2, cards="9S 7D")
    assert terminal.try_to("stand").json()["detail"].endswith("The round waits for the dealer.")
    terminal.act("show", None, cards="7H")
    assert terminal.try_to("hit", 2).json()["detail"].endswith("The round waits for seat 1.")
    assert "No card follows “stand”" in terminal.try_to("stand", cards="2C").json()["detail"]


def test_a_misdeal_gives_back_every_named_bet(floor):
    terminal, before = floor.terminal("BJ-1"), floor.balances("table/BJ-1")
    terminal.bet({"stake": 10, "bets": {"perfect_pairs": 5}}), terminal.act("show", cards="8S 8D")
    assert floor.balances("table/BJ-1")["stakes"] == -15_00
    void_open_round(floor["BJ-1"].pk, terminal.round["id"], "Exposed card", by=floor.pit_boss, now=now())
    assert (floor.balances("table/BJ-1"), faults()) == (before, [])
    assert "Perfect Pairs, £5.00" in words_on(floor.browser("pit_boss").get(url("round", Round.objects.get().pk)))


def test_a_result_of_nothing_from_a_terminal_is_a_payout_error(floor):
    floor.terminal("BJ-1").ok("rounds/", hands=[SPLIT | {"result": 0}], house_cards="7H QS")
    run("reconcile")
    assert [(flag["kind"], flag["amount"]) for flag in report("flags")] == [("payout_error", "-30.00")]
    assert faults() == []


def test_stud_without_its_progressive_needs_no_pool_and_cannot_take_the_place_of_one_that_has(floor):
    plain = without(STUD, "pays.progressive")
    terminal = floor.furnish("STUD-9", replace(plain, name="plain-stud"))
    assert (terminal.get().json()["jackpot"], terminal.bet({"stake": 5})["state"]) == (None, "open")
    floor["STUD-1"]
    with refused("bad_pool", "rests on the jackpot of progressive-stud"):
        propose_paytable(plain, now() + timedelta(days=1), by=floor.pit_boss, now=now())
    assert Paytable.objects.get(name="progressive-stud").versions.count() == 1
