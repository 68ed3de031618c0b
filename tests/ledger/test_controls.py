"""What one person, or a terminal alone, must not be able to do."""

from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import sign, waiting
from casino.models import Casino
from casino.set_up import change_casino
from games.models import Paytable
from ledger.models import OpenRound, Round, Slip
from ledger.rounds.play import enter_late_round
from ledger.rounds.voids import ask_to_void, void_open_round
from ledger.tables.access import sign_in_dealer
from ledger.tables.set_up import refit_table
from reports.flags.casework import close_flag
from reports.models import Flag
from reports.tasks import flag_large_payouts
from tests.support.floor import PASSWORD, Terminal, behind_the_triggers, faults, refused, report, stacked
from tests.support.forms import submit, words_on
from tests.support.play import PAIR_OF_SEVENS, ROYAL_RIDE

STRAIGHT_FLUSH = {"stake": 200, "side_stake": 1, "cards": "5H 6H 7H 8H 9H", "decisions": "raise"}
REWORD_THE_TRAIL = "UPDATE casino_trailentry SET action = 'Reworded'"


def late_jackpot(floor, code, ago):
    played_at = (now() - ago).isoformat()
    return Terminal(code, floor.tokens[code]).ok(
        "rounds/", house_cards="2S 2D 9C 7S 4S", hands=[STRAIGHT_FLUSH], played_at=played_at
    )


def test_a_late_round_that_no_session_covers_is_flagged_and_the_cage_pays_nothing_unsigned(floor):
    late_jackpot(floor, floor.add("STUD-2").code, timedelta(days=20))
    flag_large_payouts(), flag_large_payouts()
    assert (Flag.objects.get().kind, Flag.objects.get().round, Slip.objects.count()) == (
        "no_session",
        Round.objects.get(),
        0,
    )
    page = submit(floor.browser("shift_manager"), url("approval", waiting().get().pk))
    assert "for a time when its table was not open" in words_on(page)
    assert (Slip.objects.get().approval.decided_by, report("large-payouts"), faults()) == (floor.shift_manager, [], [])


def test_a_late_round_within_a_session_is_paid_as_a_live_one(floor):
    floor.began -= timedelta(hours=1)
    late_jackpot(floor, floor["STUD-1"].code, timedelta(minutes=5))
    assert (report("flags"), waiting().count(), Slip.objects.get().kind) == ([], 0, "payout")


@pytest.fixture
def royal(floor):
    """A machine that offers Double on a royal of £4,000, under a cap of £3,000."""
    Casino.objects.update(cap=3_000_00)
    machine = floor.terminal("VP-1")
    machine.ok("credit/", amount=5)
    with stacked("10H JH QH KH AH"):
        machine.bet({"stake": 5}), machine.act("hold", cards="10H JH QH KH AH")
    return machine


def test_a_round_that_has_won_more_than_the_cap_is_flagged_while_it_is_open(royal):
    flag_large_payouts()
    assert "stood to win £4,000.00, over the cap of £3,000.00. The round is still open." in Flag.objects.get().reason
    royal.act("collect"), flag_large_payouts()
    assert (Flag.objects.get().round, Flag.objects.get().reason[:26]) == (
        Round.objects.get(),
        "Royal flush won £4,000.00,",
    )


def test_its_payout_is_flagged_anew_if_that_flag_was_closed_in_the_meantime(floor, royal):
    flag_large_payouts()
    close_flag(Flag.objects.get(), "Fair", by=floor.pit_boss, now=now())
    royal.act("collect"), flag_large_payouts(), flag_large_payouts()
    assert [(flag["state"], flag["round"]) for flag in report("flags")] == [
        ("closed", None),
        ("open", royal.round["id"]),
    ]


def test_its_void_needs_two_people_at_the_terminal(floor, royal):
    def void(name):
        return royal.post(
            f"/rounds/{royal.round['id']}/void/", username=name, password=PASSWORD, reason="Jammed"
        ).json()

    assert void("pit_boss").get("code") == "second_person"
    assert (void("pit_boss")["status"] >= 400, OpenRound.objects.count()) == (True, 1)
    assert void("second_pit_boss")["state"] == "void"
    assert report("flags")[0]["reason"].endswith("The round was then voided as a misdeal.")
    assert (waiting().count(), faults()) == (0, [])


def test_its_void_needs_two_people_in_the_admin_and_in_a_script(floor, royal):
    with refused("second_person"):
        void_open_round(floor["VP-1"].pk, royal.round["id"], "Jammed", by=floor.pit_boss, now=now())
    page = submit(floor.browser("pit_boss"), url("misdeal", floor["VP-1"].pk), reason="Jammed")
    assert ("This needs another person" in words_on(page), OpenRound.objects.count()) == (True, 1)
    sign(waiting().get(), by=floor.second_pit_boss, now=now())
    assert not OpenRound.objects.exists()


@pytest.mark.parametrize(
    ("code", "bet", "deck", "cap"),
    [
        ("STUD-3", {"stake": 5, "side_stake": 1}, "10H JH QH KH AH", 49_000_00),
        ("TCP-2", {"stake": 100, "side_stake": 100}, "QH KH AH", 4_000_00),
        ("LIR-2", {"stake": 500}, "7H 7D 7C", 4_000_00),
    ],
)
def test_the_same_holds_for_a_hand_that_is_face_up_at_a_table(floor, code, bet, deck, cap):
    Casino.objects.update(cap=cap)
    terminal = floor.terminal(code)
    with stacked(deck):
        terminal.bet(bet)
    with refused("second_person"):
        void_open_round(floor[code].pk, terminal.round["id"], "Misdeal", by=floor.pit_boss, now=now())
    assert [flag["kind"] for flag in report("flags")] == ["over_cap"]


def test_pulling_a_bet_back_does_not_let_one_person_void_the_round(floor):
    Casino.objects.update(cap=4_000_00)
    terminal = floor.terminal("LIR-2")
    with stacked("7H 7D 7C"):
        terminal.bet({"stake": 500}), terminal.act("pull")
    with refused("second_person"):
        void_open_round(floor["LIR-2"].pk, terminal.round["id"], "Misdeal", by=floor.pit_boss, now=now())


def test_who_dealt_does_not_rest_on_the_trails_wording(floor):
    floor.pit_boss.roles.append("dealer"), floor.pit_boss.save()
    table = floor["TCP-1"]
    sign_in_dealer(table.pk, floor.pit_boss, now=now())
    played_at = now()
    sign_in_dealer(table.pk, floor.dealer, now=now())
    round = floor.settle("TCP-1", PAIR_OF_SEVENS)
    behind_the_triggers(REWORD_THE_TRAIL)
    assert enter_late_round(table.pk, PAIR_OF_SEVENS, played_at, now=now()).dealer == "pit_boss"
    with refused("second_person"):
        sign(ask_to_void(round, "Why", by=floor.dealer, now=now()), by=floor.pit_boss, now=now())
    assert next(row for row in report("access") if row["name"] == "pit_boss")["last_sign_in"]


def test_nor_does_a_refit(floor):
    table, before = floor.add("TCP-2"), now()
    refit_table(table, Paytable.objects.get(name="three-card-poker"), "hand", None, by=floor.administrator, now=now())
    behind_the_triggers(REWORD_THE_TRAIL)
    with refused("bad_time", "has changed since then"):
        enter_late_round(table.pk, PAIR_OF_SEVENS, before, now=now())


def test_nor_does_the_caps_history_by_which_a_late_round_is_judged(floor):
    table, before, casino = floor["LIR-1"], now(), Casino.get()
    casino.cap = 500_000_00
    change_casino(casino, {}, by=floor.administrator, now=now())
    behind_the_triggers(REWORD_THE_TRAIL)
    assert [(row["amount"], row["detail"]) for row in report("exceptions") if row["kind"] == "cap"] == [
        ("500000.00", "It was £50,000.00")
    ]
    assert enter_late_round(table.pk, ROYAL_RIDE, before, now=now()).held == {1}
    assert enter_late_round(table.pk, ROYAL_RIDE, now(), now=now()).held == set()


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM ledger_stint",
        "UPDATE ledger_stint SET began_at = now()",
        "UPDATE ledger_largewin SET amount = 1",
        "DELETE FROM ledger_largewin",
        "DELETE FROM ledger_refit",
        "UPDATE casino_capchange SET was = 1",
    ],
)
def test_those_rows_stand(floor, royal, statement):
    floor["TCP-1"]
    with pytest.raises(IntegrityError, match="the record stands"), transaction.atomic():
        transaction.get_connection().cursor().execute(statement)
