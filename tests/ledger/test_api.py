from datetime import timedelta

import pytest
from django.db import connections
from django.test import Client
from django.utils.timezone import now

from ledger.api.packing import unpack
from ledger.models import Entry, Receipt, Round, Terminal
from ledger.tables import locking
from ledger.tables.set_up import revoke_terminal, set_limit
from tests.support.floor import PASSWORD, faults, race, report
from tests.support.processes import WHOLE_ROUND


def with_hand(**changes):
    return WHOLE_ROUND | {"hands": [WHOLE_ROUND["hands"][0] | changes]}


def problem(response):
    assert response["Content-Type"] == "application/problem+json"
    return response.status_code, response.json()["code"]


def test_a_whole_round_answers_as_the_contract_shows(floor):
    terminal = floor.terminal("TCP-1")
    response = terminal.post("rounds/", **WHOLE_ROUND)
    answer = response.json()
    assert (response.status_code, answer["state"], answer["house_cards"], answer["dealer"]) == (
        201,
        "settled",
        ["JS", "9D", "4C"],
        "dealer",
    )
    promised = {
        "seat": 2,
        "cards": ["7H", "7D", "3S"],
        "hand": "pair",
        "net": "20.00",
        "payout": "20.00",
        "clipped": "0.00",
    }
    assert answer["hands"][0].items() >= (promised | {"over_cap": False, "held": False, "choices": []}).items()
    assert answer["hands"][0]["wagers"][0] == {
        "wager": "ante",
        "stake": "10.00",
        "net": "10.00",
        "reason": "Dealer does not qualify",
    }
    assert terminal.get(f"/rounds/{answer['id']}/").json() == answer


@pytest.mark.parametrize("stake", ["10", 10, 10.0, "10.00"])
def test_money_is_a_string_or_a_number(floor, stake):
    assert floor.terminal("TCP-1").ok("rounds/", **with_hand(stake=stake))["hands"][0]["stake"] == "10.00"


@pytest.mark.parametrize(
    ("body", "expected", "detail"),
    [
        (
            with_hand(stake="500.01"),
            (422, "outside_limits"),
            "Seat 2: Ante of 500.01 is outside the limits of 1.00 to 500.00.",
        ),
        (with_hand(side_stake="11"), (422, "bad_stake"), "may not exceed the ante"),
        (with_hand(stake=-10), (422, "bad_stake"), "cannot be negative"),
        (with_hand(cards=["JS", "7D", "3S"]), (422, "duplicate_card"), "JS appears twice"),
        (with_hand(decisions=[]), (422, "bad_decision"), "needs 1 decision"),
        (with_hand(stake=10.005), (400, "bad_amount"), "hands.0.stake: “10.005” has a fraction of a penny."),
        (with_hand(stake=True), (400, "bad_amount"), "not an amount"),
        (with_hand(cards=["7H", "1D", "3S"]), (400, "bad_card"), "hands.0.cards: “1D” is not a card"),
        (WHOLE_ROUND | {"played_at": "2026-07-14T20:02:00"}, (400, "invalid"), "played_at: This needs its offset"),
        (with_hand(seat=11), (400, "invalid"), "hands.0.seat"),
        (with_hand(seat=8), (422, "bad_seat"), "Three Card Poker has seats 1 to 7"),
        (with_hand(sidestake=5), (400, "invalid"), "hands.0.sidestake: There is no such field."),
        (with_hand(player="a\0"), (400, "invalid"), "hands.0.player"),
        ({"hands": []}, (400, "invalid"), "hands"),
        (WHOLE_ROUND | {"hands": WHOLE_ROUND["hands"] * 2}, (422, "bad_seat"), "Seat 2 has two hands"),
    ],
)
def test_a_bad_round_gets_its_place_value_and_cause_and_writes_nothing(floor, body, expected, detail):
    response = floor.terminal("TCP-1").post("rounds/", **body)
    assert problem(response) == expected
    assert detail in response.json()["detail"]
    assert (Entry.objects.count(), floor["TCP-1"].seats) == (1, {})


@pytest.mark.parametrize(
    ("content", "kind", "expected"),
    [
        ("{", "application/json", (400, "parse_error")),
        (b'{"hands": "\xff"}', "application/json", (400, "parse_error")),
        ("[" * 10_000, "application/json", (400, "parse_error")),
        ('{"hands": [{"stake": 1e999999999}]}', "application/json", (400, "bad_amount")),
        ("[]", "application/json", (400, "invalid")),
        ("null", "application/json", (400, "invalid")),
        ("a=1", "text/plain", (415, "unsupported_media_type")),
        (" " * 70_000, "application/json", (413, "body_too_large")),
    ],
    ids=range(8),
)
def test_a_body_that_is_no_round_at_all(floor, content, kind, expected):
    response = floor.terminal("TCP-1").client.post(
        "/api/v1/tables/TCP-1/rounds/", content, kind, headers={"Idempotency-Key": "k"}
    )
    assert problem(response) == expected


def test_a_token_is_good_for_its_own_table_alone_until_it_is_revoked(floor):
    own, other = floor.terminal("TCP-1"), floor.terminal("TCP-2")
    settled, in_play = own.ok("rounds/", **WHOLE_ROUND), own.bet({"stake": 5})
    for path in ("/tables/TCP-1/", f"/rounds/{settled['id']}/", f"/rounds/{in_play['id']}/"):
        assert problem(other.get(path)) == (403, "wrong_table")
    assert problem(other.post(f"/rounds/{in_play['id']}/actions/", seat=1, action="fold")) == (403, "wrong_table")
    assert problem(own.post("rounds")) == (404, "not_found")
    assert problem(own.get("/rounds/none/")) == problem(own.get("/nothing/")) == (404, "not_found")
    assert problem(Client().get("/api/v1/tables/TCP-1/")) == (401, "no_token")
    assert floor.tokens["TCP-1"] not in str(list(Terminal.objects.values()))
    revoke_terminal(floor["TCP-1"].terminals.get(), by=floor.administrator, now=now())
    assert problem(own.get()) == (401, "bad_token")


def test_a_closed_table_and_one_that_the_server_deals_refuse_a_whole_round(floor):
    terminal = floor.terminal("TCP-1")
    floor.close("TCP-1")
    assert problem(terminal.post("rounds/", **WHOLE_ROUND)) == (409, "table_closed")
    assert problem(floor.terminal("TCP-2").post("rounds/", **WHOLE_ROUND)) == (422, "server_deals")


def test_limits_change_from_their_time(floor):
    terminal = floor.terminal("TCP-1")
    set_limit(floor["TCP-1"], "ante", 25_00, 100_00, now() + timedelta(hours=1), by=floor.pit_boss, now=now())
    assert terminal.post("rounds/", **WHOLE_ROUND).status_code == 201
    set_limit(floor["TCP-1"], "ante", 15_00, 100_00, None, by=floor.pit_boss, now=now())
    assert problem(terminal.post("rounds/", **WHOLE_ROUND)) == (422, "outside_limits")
    assert terminal.get().json()["limits"]["ante"] == {"minimum": "15.00", "maximum": "100.00"}


def test_a_retry_gets_the_first_answer_even_when_the_table_has_moved_on(floor):
    terminal = floor.terminal("TCP-1")
    first = terminal.post("rounds/", key="k", hands=[{"stake": 5, "seat": 1}])
    terminal.round = first.json()
    terminal.act("fold")
    again = terminal.post("rounds/", key="k", hands=[{"seat": 1, "stake": 5}])
    assert (again.status_code, again.content, terminal.get().json()["open_round"]) == (201, first.content, None)
    assert problem(terminal.post("rounds/", key="k", hands=[{"stake": 6}])) == (422, "idempotency_key_reused")
    assert problem(terminal.post("rounds/", key="k", hands="nonsense")) == (422, "idempotency_key_reused")
    assert problem(terminal.post("rounds/", key=" ", hands=[{"stake": 6}])) == (400, "bad_idempotency_key")


@pytest.mark.parametrize("body", [WHOLE_ROUND, {"hands": [{"stake": 5}]}], ids=["whole", "open"])
def test_a_retry_pays_once_even_when_it_races_its_twins(live_floor, body):
    terminals = [live_floor.terminal("TCP-1") for _ in range(6)]
    answers = race(*(lambda terminal=terminal: terminal.post("rounds/", key="twin", **body) for terminal in terminals))
    assert {(answer.status_code, answer.content) for answer in answers} == {(201, answers[0].content)}
    assert (Entry.objects.count(), faults()) == (2, [])


def test_a_lock_held_too_long_gets_a_503_and_the_retry_pays_once(live_floor, monkeypatch):
    terminal = live_floor.terminal("TCP-1")
    monkeypatch.setattr(locking, "_LOCK", locking._LOCK.replace(locking.LOCK_TIMEOUT, "50ms"))
    other = connections.create_connection("default")
    other.cursor().execute("BEGIN; SELECT FROM ledger_book FOR UPDATE")
    response = terminal.post("rounds/", key="k", **WHOLE_ROUND)
    other.close()
    assert (problem(response), response["Retry-After"]) == ((503, "unavailable"), "1")
    assert [terminal.post("rounds/", key="k", **WHOLE_ROUND).status_code for _ in range(2)] == [201, 201]
    assert Round.objects.count() == 1


def test_a_token_that_calls_too_often_is_told_when_to_come_back(floor, settings):
    settings.TERMINAL_REQUESTS_IN_TEN_SECONDS = 3
    terminal = floor.terminal("TCP-1")
    *allowed, last = (terminal.get() for _ in range(4))
    assert ([each.status_code for each in allowed], problem(last)) == ([200] * 3, (429, "too_many_requests"))
    assert 1 <= int(last["Retry-After"]) <= 10
    assert floor.terminal("TCP-2").get().status_code == 200


def test_a_late_round_is_marked_and_counted_on_the_day_that_it_was_played(floor):
    terminal, played_at = floor.terminal("TCP-1"), now() - timedelta(days=2)
    assert terminal.ok("rounds/", played_at=played_at.isoformat(), **with_hand(stake=600))["late"]
    round = Round.objects.get()
    assert (round.entry.booked_on - round.played_on).days in (1, 2, 3)
    assert [flag["kind"] for flag in report("flags")] == ["no_session", "outside_limits"]
    assert "late_round" in [row["kind"] for row in report("exceptions")]
    assert problem(terminal.post("rounds/", played_at=(now() + timedelta(hours=1)).isoformat(), **WHOLE_ROUND)) == (
        422,
        "bad_time",
    )
    assert not faults()


def test_each_round_records_the_dealer_who_is_signed_in(floor):
    terminal = floor.terminal("TCP-1")
    assert problem(terminal.post("sign-in/", username="second_dealer", password="wrong")) == (403, "bad_sign_in")
    assert problem(terminal.post("sign-in/", username="auditor", password=PASSWORD)) == (403, "not_your_role")
    assert terminal.ok("sign-in/", username="second_dealer", password=PASSWORD)["dealer"] == "second_dealer"
    assert terminal.ok("rounds/", **WHOLE_ROUND)["dealer"] == "second_dealer"
    terminal.ok("sign-out/")
    assert terminal.ok("rounds/", **WHOLE_ROUND)["dealer"] is None
    assert PASSWORD not in str([(row, unpack(row["packed"])) for row in Receipt.objects.values()])


def test_players_take_and_leave_seats_but_never_with_cards_in_hand(floor):
    terminal = floor.terminal("TCP-2")
    terminal.ok("take-seat/", seat=3, player="M42")
    assert problem(terminal.post("take-seat/", seat=3, player="M43")) == (409, "seat_taken")
    assert [hand["player"] for hand in terminal.bet({"seat": 3, "stake": 5}, {"seat": 4, "stake": 5})["hands"]] == [
        "M42",
        "",
    ]
    terminal.act("fold", 3)
    assert problem(terminal.post("leave-seat/", seat=3)) == (409, "cards_in_hand")
    terminal.act("fold", 4)
    assert terminal.ok("leave-seat/", seat=3)["seats"] == [{"seat": 4, "player": ""}]


def test_a_stray_twin_cannot_place_a_bet_that_was_refused(floor):
    machine = floor.terminal("VP-1")
    first = machine.post("rounds/", key="k", hands=[{"stake": 5}])
    machine.ok("credit/", amount=5)
    again = machine.post("rounds/", key="k", hands=[{"stake": 5}])
    assert (problem(again), again.content) == ((409, "not_enough_credit"), first.content)
