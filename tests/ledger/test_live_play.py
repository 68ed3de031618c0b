import re
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils.timezone import now

from casino.approvals.procedures import refuse, sign, waiting
from casino.models import Approval, Casino
from casino.set_up import change_casino
from ledger.models import OpenRound, Round
from ledger.rounds.voids import ask_to_void, call_misdeal
from ledger.tasks import settle_abandoned_rounds
from tests.support.floor import PASSWORD, faults, refused, report, run, stacked

FLUSH = "2H 5H 8H JH QH"
ROYAL = "10S JS QS KS AS"


@pytest.fixture(autouse=True)
def the_books_verify_afterwards(floor):
    yield
    assert not faults()


@pytest.fixture
def machine(floor):
    terminal = floor.terminal("VP-1")
    terminal.ok("credit/", amount=20)
    return terminal


def code_of(response):
    return response.status_code, response.json()["code"]


def credit(machine):
    return machine.get().json()["credit"]


def hold_a(machine, cards):
    machine.bet({"stake": 5})
    return machine.act("hold", cards=cards.split())["hands"][0]


def test_let_it_ride_turns_the_houses_cards_as_the_choices_are_made(floor):
    terminal = floor.terminal("LIR-2")
    with stacked("10S 7H 2D  9S 9H 3D  AC 10D 4C"):
        assert terminal.bet({"seat": 1, "stake": 5, "side_stake": 1}, {"seat": 2, "stake": 5})["house_cards"] == []
    assert floor.balances("table/LIR-2")["stakes"] == -31_00
    assert [hand["choices"] for hand in terminal.act("pull", 1)["hands"]] == [[], ["ride", "pull"]]
    assert code_of(terminal.try_to("ride", 1)) == (409, "out_of_turn")
    assert code_of(terminal.post("rounds/", hands=[{"seat": 3, "stake": 5}])) == (409, "round_open")
    assert terminal.act("ride", 2)["house_cards"] == ["10D"]
    terminal.act("ride", 1)
    ended = terminal.act("ride", 2)
    assert (ended["state"], ended["house_cards"], [hand["net"] for hand in ended["hands"]]) == (
        "settled",
        ["10D", "4C"],
        ["9.00", "-15.00"],
    )
    assert code_of(terminal.try_to("ride", 2)) == (409, "round_over")


def test_at_a_hand_dealt_table_the_terminal_shows_the_cards(floor):
    terminal = floor.terminal("STUD-1")
    assert terminal.bet({"seat": 1, "stake": 10}, {"seat": 2, "stake": 10})["house_cards_due"] == 1
    terminal.act("show", None, cards=["AS"])
    assert code_of(terminal.try_to("show", None, cards=["KD", "4C", "3H", "2S"])) == (409, "out_of_turn")
    assert code_of(terminal.try_to("show", 1, cards=["AS", "QD", "8C", "8H", "6S"])) == (422, "duplicate_card")
    assert code_of(terminal.try_to("show", 1, cards=["QS"])) == (422, "wrong_card_count")
    terminal.act("raise", 1)
    terminal.act("fold", 2)
    assert terminal.act("show", None, cards=["KD", "4C", "3H", "2S"])["hands"][0]["choices"] == ["show"]
    ended = terminal.act("show", 1, cards=["QS", "QD", "8C", "8H", "6S"])
    assert [(hand["hand"], hand["net"]) for hand in ended["hands"]] == [("two_pair", "50.00"), (None, "-10.00")]


def test_nothing_shows_a_face_down_card_while_the_round_is_open(floor):
    terminal, table = floor.terminal("STUD-3"), floor["STUD-3"]
    with stacked("2H 5H 8H JH QH  AS KD 4C 3H 9S"):
        opened = terminal.bet({"stake": 10, "side_stake": 1})
    approval = call_misdeal(table, opened["id"], "Exposed card", by=floor.dealer, now=now())
    browser = floor.browser("administrator")
    pages = [
        "",
        f"tables/{table.pk}/",
        f"tables/{table.pk}/misdeal/",
        f"approvals/{approval.pk}/",
        f"journal/{table.books.get(kind='table').entry_id(2)}/",
    ]
    responses = [
        terminal.get(),
        terminal.get(f"/rounds/{opened['id']}/"),
        terminal.try_to("show", None, cards=["KD"]),
        terminal.try_to("pick"),
    ]
    seen = str(opened) + "".join(
        each.content.decode() for each in responses + [browser.get(f"/admin/{page}") for page in pages]
    )
    assert "AS" in seen
    assert not re.findall(r"""["' ](KD|4C|3H|9S)["' ]""", seen)


def test_a_pit_boss_voids_a_misdeal_at_the_terminal_and_the_stakes_go_back(floor):
    terminal = floor.terminal("STUD-3")
    path = f"/rounds/{terminal.bet({'stake': 10, 'side_stake': 1})['id']}/void/"
    assert floor.pool.meter == 50_000_30
    assert code_of(terminal.post(path, username="dealer", password=PASSWORD, reason="Card on the floor")) == (
        403,
        "not_your_role",
    )
    assert terminal.ok(path, username="pit_boss", password=PASSWORD, reason="Card on the floor")["state"] == "void"
    assert (floor.balances("table/STUD-3"), floor.pool.meter) == ({"chips": 10_000_00, "cage": -10_000_00}, 50_000_00)
    assert terminal.get().json()["open_round"] is None


def test_a_dealers_misdeal_waits_for_a_pit_boss(floor):
    opened = floor.terminal("TCP-1").bet({"stake": 10})
    sign(
        call_misdeal(floor["TCP-1"], opened["id"], "Exposed card", by=floor.dealer, now=now()),
        by=floor.pit_boss,
        now=now(),
    )
    assert not OpenRound.objects.exists()


@pytest.mark.parametrize(
    ("code", "deck", "decisions", "net"),
    [
        ("TCP-2", "AS AD AC", ["fold"], "-5.00"),
        ("LIR-2", "AS AD 2C 3C 7H 9D", ["pull", "pull"], "5.00"),
        ("VP-1", FLUSH, ["hold", "collect"], "20.00"),
    ],
)
def test_an_abandoned_hand_is_settled_by_the_default_choices_after_a_time(floor, machine, code, deck, decisions, net):
    terminal, by_hand = floor.terminal(code), floor.terminal("TCP-1").bet({"stake": 5})
    with stacked(deck):
        path = f"/rounds/{terminal.bet({'stake': 5})['id']}/"
    settle_abandoned_rounds()
    assert terminal.get(path).json()["state"] == "open"
    OpenRound.objects.update(touched_at=now() - timedelta(minutes=11))
    settle_abandoned_rounds()
    (hand,) = terminal.get(path).json()["hands"]
    assert (hand["decisions"], hand["net"], OpenRound.objects.get().reference) == (decisions, net, by_hand["id"])


def test_the_playoff_doubles_banks_and_collects(machine):
    with stacked(FLUSH, "7S 2C KD", "9H 2C 3C 4C AC"):
        assert (hold_a(machine, FLUSH)["offer"], credit(machine)) == ("25.00", "15.00")
        (hand,) = machine.act("double")["hands"]
        assert (hand["choices"], hand["playoff"]) == (
            ["pick"],
            [{"gamble": "double", "shown": "7S", "picked": None, "position": None}],
        )
        assert code_of(machine.post("cash-out/")) == (409, "cards_in_hand")
        assert machine.act("pick", position=2)["hands"][0]["offer"] == "50.00"
        machine.act("half")
        (hand,) = machine.act("pick", position=4)["hands"]
    assert (hand["offer"], hand["banked"]) == ("50.00", "25.00")
    assert (machine.act("collect")["hands"][0]["payout"], credit(machine)) == ("75.00", "90.00")
    assert (machine.ok("cash-out/")["amount"], credit(machine)) == ("90.00", "0.00")


def test_a_new_bet_collects_what_is_on_offer_and_can_be_made_from_it(floor):
    machine = floor.terminal("VP-1")
    assert code_of(machine.post("rounds/", hands=[{"stake": 5}])) == (409, "not_enough_credit")
    machine.ok("credit/", amount=5)
    with stacked(FLUSH, FLUSH):
        hold_a(machine, FLUSH)
        first = machine.round["id"]
        assert code_of(machine.post("rounds/", hands=[{"stake": 6}])) == (422, "bad_stake")
        assert machine.get(f"/rounds/{first}/").json()["state"] == "open"
        machine.bet({"stake": 5})
    assert (machine.get(f"/rounds/{first}/").json()["state"], credit(machine)) == ("settled", "20.00")


@pytest.mark.parametrize(
    ("decide", "left"), [(sign, "15.00"), (lambda held, **who: refuse(held, "Fault", **who), "20.00")]
)
def test_a_machines_payout_over_the_cap_is_held_outside_the_credit_box(floor, machine, decide, left):
    with stacked(ROYAL, *["2S 3S"] * 5):
        hold_a(machine, ROYAL)
        for _ in range(5):
            machine.act("double")
            (hand,) = machine.act("pick", position=1)["hands"]
    assert (machine.round["state"], hand["payout"], hand["held"], credit(machine)) == (
        "settled",
        "128000.00",
        True,
        "15.00",
    )
    decide(Approval.objects.get(kind="payout"), by=floor.shift_manager, now=now())
    assert (machine.get(f"/rounds/{machine.round['id']}/").json()["hands"][0]["held"], credit(machine)) == (False, left)


def test_a_void_never_touches_the_next_players_credit(floor, machine):
    with stacked(FLUSH):
        hold_a(machine, FLUSH)
    machine.ok("cash-out/"), machine.ok("credit/", amount=100)
    sign(ask_to_void(Round.objects.get(), "Fault", by=floor.pit_boss, now=now()), by=floor.shift_manager, now=now())
    assert (credit(machine), floor.balances("table/VP-1")["players"]) == ("100.00", 20_00)


def test_a_deck_that_is_changed_once_the_bets_are_down_is_caught(floor):
    terminal = floor.terminal("TCP-2")
    with transaction.atomic():
        with stacked("2S 7D 9C  AS AD AC"):
            terminal.bet({"stake": 5})
        (deck,) = OpenRound.objects.get().decks
        OpenRound.objects.update(decks=[" ".join(deck.split()[:3] + deck.split()[:2:-1])])
        terminal.act("play")
        assert faults() == ["table/TCP-2, entry 3: its deck is not the one that was sealed when betting closed."]
        transaction.set_rollback(True)


def test_a_log_cannot_take_the_id_of_an_open_round_or_a_misdeal(floor, tmp_path):
    in_play = floor.terminal("TCP-1").bet({"stake": 5})["id"]
    (log := tmp_path / "log.csv").write_text(
        f"round,played_at,table,paytable,stake,decisions\n{in_play},2026-03-14 20:00,TCP-1,three-card-poker,5,fold"
    )
    with refused("bad_hand_log", "still being played"):
        run("import", log)
    call_misdeal(floor["TCP-1"], in_play, "Misdeal", by=floor.pit_boss, now=now())
    with refused("bad_hand_log", "as a misdeal"):
        run("import", log)


@pytest.mark.parametrize("next_player_brings", [0, 20])
def test_a_void_does_not_go_to_whoever_finds_the_machine_empty(floor, next_player_brings):
    machine = floor.terminal("VP-1")
    machine.ok("credit/", amount=5)
    with stacked("2S 5D 9C JH KS"):
        machine.bet({"stake": 5}), machine.act("hold", cards="2S 5D 9C JH KS")
    if next_player_brings:
        machine.ok("credit/", amount=next_player_brings)
    sign(ask_to_void(Round.objects.get(), "Fault", by=floor.pit_boss, now=now()), by=floor.shift_manager, now=now())
    assert (floor["VP-1"].credit, floor.balances("table/VP-1")["players"]) == (100 * next_player_brings, -5_00)


def test_a_round_keeps_the_cap_that_it_began_with_and_the_change_is_an_exception(floor):
    table, casino = floor.terminal("LIR-1"), Casino.get()
    table.bet({"stake": 25, "side_stake": 1})
    table.act("ride"), table.act("show", None, cards="KS"), table.act("ride"), table.act("show", None, cards="AS")
    casino.cap = 500_000_00
    change_casino(casino, {}, by=floor.administrator, now=now())
    assert table.act("show", cards="10S JS QS")["hands"][0]["held"]
    change = report("exceptions")[-1]
    assert (change["kind"], change["amount"], change["detail"]) == ("cap", "500000.00", "It was £50,000.00")


def test_a_request_for_a_misdeal_lapses_once_its_round_is_played_out(floor):
    table = floor.terminal("TCP-1")
    asked = call_misdeal(floor["TCP-1"], table.bet({"stake": 5})["id"], "Exposed card", by=floor.dealer, now=now())
    settle_abandoned_rounds()
    assert list(waiting()) == [asked]
    table.act("fold")
    settle_abandoned_rounds()
    assert not waiting()
    assert b"played to its end" in floor.browser("pit_boss").get(f"/admin/approvals/{asked.pk}/").content
