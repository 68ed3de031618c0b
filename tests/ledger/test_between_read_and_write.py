"""A round reads its table with no lock. Whatever comes before its write still counts."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from unittest import mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.timezone import now

from casino import sql
from casino.models import Casino
from ledger.api import packing
from ledger.api.base import TerminalView
from ledger.models import Attempt, Entry, LargeWin, OpenRound, Receipt, Round
from ledger.players.exclusions import exclude
from ledger.tables import seen
from ledger.tables.locking import LOCK_TIMEOUT, lock_table
from ledger.tables.set_up import set_limit
from reports.closing import close_day, next_day_to_close
from tests.support.floor import faults, race, stacked
from tests.support.play import STUD_DEALER, deal, hand
from tests.support.processes import WHOLE_ROUND, eventually

FOLDED_STUD = {"house_cards": STUD_DEALER, "hands": [{"stake": 5, "side_stake": 1, "decisions": ["fold"]}]}


@contextmanager
def overtaken_by(change):
    """The next request has read its table, and then this happens."""
    body, changes = TerminalView.body, [change]

    def late_body(view, serializer):
        if changes:
            changes.pop()()
        return body(view, serializer)

    with mock.patch.object(TerminalView, "body", late_body):
        yield
    assert not changes


def raise_the_minimum(floor):
    set_limit(floor["TCP-1"], "ante", 25_00, 500_00, None, by=floor.pit_boss, now=now())


def test_a_round_and_an_action_are_each_one_read_and_one_write(live_floor):
    table, machine = live_floor.terminal("TCP-1"), live_floor.terminal("VP-1")
    machine.ok("credit/", amount=20)
    steps = lambda: table.ok("rounds/", **WHOLE_ROUND), lambda: machine.bet({"stake": 5}), lambda: machine.act("hold")
    for step in steps:
        with mock.patch.object(sql, "execute", wraps=sql.execute) as sent, CaptureQueriesContext(connection) as orm:
            step()
        assert (sent.call_count, orm.captured_queries) == (2, [])  # where BEGIN and COMMIT would be


@pytest.mark.parametrize(
    ("change", "code"), [(lambda floor: floor.close("TCP-1"), "table_closed"), (raise_the_minimum, "outside_limits")]
)
def test_a_closer_or_a_new_limit_stops_the_round(live_floor, change, code):
    terminal = live_floor.terminal("TCP-1")
    with overtaken_by(lambda: change(live_floor)):
        assert terminal.post("rounds/", **WHOLE_ROUND).json()["code"] == code
    assert (Round.objects.count(), faults()) == (0, [])


def test_without_the_claim_the_round_slips_past_the_new_limit(live_floor, monkeypatch):
    terminal = live_floor.terminal("TCP-1")
    monkeypatch.setattr(seen, "_CLAIM", "ROW(%s::bigint, %s::bigint, %s::date, %s::text[], %s::timestamptz)")
    with overtaken_by(lambda: raise_the_minimum(live_floor)):
        assert terminal.post("rounds/", **WHOLE_ROUND).status_code == 201


def test_a_write_waits_for_whoever_has_the_lock_and_then_sees_what_they_did(live_floor):
    terminal = live_floor.terminal("TCP-1")
    with ThreadPoolExecutor(1) as thread:
        with lock_table(live_floor["TCP-1"].pk, now=now()):
            raise_the_minimum(live_floor)
            answer = thread.submit(race, lambda: terminal.post("rounds/", **WHOLE_ROUND))
            eventually(lambda: sql.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)
        assert answer.result()[0].json()["code"] == "outside_limits"


def test_a_day_that_closes_meanwhile_leaves_the_entry_to_the_next(live_floor):
    machine, today = live_floor.terminal("VP-1"), next_day_to_close(now())
    machine.ok("credit/", amount=20)
    with overtaken_by(lambda: close_day(today, by=live_floor.shift_manager, now=now())):
        machine.bet({"stake": 5})
    assert (Entry.objects.get(kind="bets").booked_on, faults()) == (today + timedelta(days=1), [])


def test_a_round_at_another_table_on_the_pool_is_in_the_meter_that_this_one_plays_for(live_floor):
    terminal, _ = live_floor.terminal("STUD-1"), live_floor["STUD-2"]
    other = deal(STUD_DEALER, hand("3H 5C 8D JS KC", "fold", side_stake=1))
    with overtaken_by(lambda: live_floor.settle("STUD-2", other)):
        round = Round.objects.get(reference=terminal.ok("rounds/", **FOLDED_STUD)["id"])
    assert (round.entry.parsed.event.deal.meter, live_floor.pool.meter, faults()) == (50_000_60, 50_000_60, [])


@pytest.mark.parametrize("named", [{}, {"player": "M1"}])
def test_a_player_who_is_barred_meanwhile_is_turned_away(live_floor, named):
    terminal, player = live_floor.terminal("TCP-1"), live_floor.enrol("M1")
    terminal.ok("take-seat/", seat=1, player="M1")
    began = now()  # and it commits only after the table has been read
    with overtaken_by(lambda: exclude(player, "house", None, "Cheating", by=live_floor.pit_boss, now=began)):
        assert terminal.post("rounds/", hands=[{"stake": 5, **named}]).json()["code"] == "player_barred"


@pytest.mark.parametrize("house_cards", ["JS 9D 4C", "JS JS JS"])
def test_a_barred_newcomer_is_put_on_record_whatever_else_is_wrong_with_the_round(floor, house_cards):
    exclude(floor.enrol("M1"), "house", None, "Cheating", by=floor.pit_boss, now=now())
    hands = [{"stake": 5, "decisions": "fold", "player": "M1"}]
    refusal = floor.terminal("TCP-1").post("rounds/", house_cards=house_cards, hands=hands)
    assert (refusal.json()["code"], Attempt.objects.count()) == ("player_barred", 1)


def test_the_claim_takes_the_same_lock_on_the_day_and_waits_as_long(db):
    (source,) = sql.execute("SELECT prosrc FROM pg_proc WHERE proname = 'pitbook_claim'").fetchone()
    assert f"'{LOCK_TIMEOUT}', true), pg_advisory_xact_lock_shared({sql.Lock.GAMING_DAY:d})" in source


def test_two_actions_on_one_hand_do_not_both_count(live_floor):
    terminal = live_floor.terminal("TCP-1")
    terminal.bet({"seat": 1, "stake": 5}, {"seat": 2, "stake": 5})
    with overtaken_by(lambda: terminal.act("fold")):
        assert terminal.try_to("play").json()["code"] == "out_of_turn"
    assert OpenRound.objects.get().deal["hands"][0]["decisions"] == ["fold"]


def test_terminals_that_race_at_one_table_are_all_answered_and_twins_are_paid_once(live_floor):
    def nine_rounds(terminal, name):
        return lambda: [terminal.post("rounds/", f"{name} {turn}", **WHOLE_ROUND).json()["id"] for turn in range(9)]

    answers = race(*(nine_rounds(live_floor.terminal("TCP-1"), name) for name in "abab"))
    assert (answers[:2], Round.objects.count(), faults()) == (answers[2:], 18, [])


def test_a_deal_that_wins_more_than_the_cap_is_not_dealt_again(live_floor):
    terminal, _ = live_floor.terminal("TCP-2"), Casino.objects.update(cap=100_00)
    with stacked("AS KS QS"):  # which has no second deck to give
        (dealt,) = terminal.bet({"stake": 5, "side_stake": 10})["hands"]
    assert (dealt["cards"], LargeWin.objects.count()) == (["AS", "KS", "QS"], 1)


def test_an_answer_is_kept_in_a_seventh_of_its_size(floor):
    hands = [{"seat": seat, "stake": 5, "decisions": ["fold"]} for seat in range(1, 8)]
    answer = floor.terminal("TCP-1").post("rounds/", house_cards="JS 9D 4C", hands=hands).content
    packed = bytes(Receipt.objects.get().packed)
    assert (packing.unpack(packed), len(packed) < len(answer) / 7) == (answer, True)
