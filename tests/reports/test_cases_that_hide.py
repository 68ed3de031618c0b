"""Money and play that could slip between the rules: across names, days and records."""

from datetime import date, timedelta

import pytest
from django.db import transaction
from django.utils.timezone import localdate, now

from casino.admin.pages import url
from casino.models import Casino
from ledger.models import Exclusion, Player, Upload
from ledger.night.notes import note
from ledger.players import exclusions, ratings, records
from ledger.players.gate import TurnedAway
from ledger.players.meeting import player_for
from ledger.players.talks import log_talk, unanswered
from ledger.rounds.play import enter_late_round
from ledger.tables.players import add_credit, cash_out
from reports.compliance import casework, erasing
from reports.compliance.reviewing import review_visits
from reports.models import Case
from tests.ledger.test_players import folds
from tests.reports.test_compliance import cases, lose
from tests.support.floor import run


def merge(floor, duplicate, into):
    records.merge(player_for(duplicate), player_for(into), by=floor.shift_manager, now=now())


def list_exclusion(tmp_path, row):
    (tmp_path / "list.csv").write_text(f"player,name,born,from,until\n{row}\n")
    run("import", tmp_path / "list.csv", "--kind=exclusions")


@pytest.mark.parametrize("put_in_by", [{}, {"player": "M1"}])
def test_money_that_leaves_a_machine_under_another_name(floor, put_in_by):
    machine = floor.terminal("VP-1")
    machine.ok("credit/", amount=1500, **put_in_by), machine.ok("cash-out/", player="M2")
    assert cases() == [("little_play", "M2", "1500.00")]


def test_money_that_goes_in_before_the_day_ends_and_out_after(floor):
    floor.began -= timedelta(days=3)
    machine, calendar = floor["VP-1"].pk, Casino.get().calendar
    morning, minute = calendar.start_of(calendar.day_of(now())), timedelta(minutes=1)
    add_credit(machine, 1_500_00, "M1", now=morning - minute), cash_out(machine, now=morning)
    assert cases() == [("little_play", "M1", "1500.00")]


def test_a_new_buy_in_does_not_make_an_earlier_cash_out_suspect(floor):
    floor.start_cage(), floor.note("TCP-1", "buy_in", 1_500_00, player := floor.verified), lose(floor, player, 500)
    floor.order("redeem_chips", 1_000_00, player=player), floor.note("TCP-1", "buy_in", 1_500_00, player)
    assert cases() == []


def test_a_merge_shows_that_an_old_day_passed_the_threshold(floor):
    floor.began -= timedelta(days=8)
    for reference in ("M1", "M2"):
        note(floor["TCP-1"].pk, "buy_in", 1_500_00, reference, by=None, now=now() - timedelta(days=4))
    assert cases() == []
    merge(floor, "M2", "M1")
    assert cases() == [("threshold", "M1", "3000.00")]


def test_a_small_refusal_does_not_hide_a_large_one(floor):
    table = floor.terminal("TCP-1")
    for amount in (50_000, 1990, 10):
        table.post("buy-in/", amount=amount, player="M1")
    assert cases() == [("threshold", "M1", "50000.00")]


def test_play_that_is_found_later_opens_a_case_that_was_closed_as_a_mere_attempt(floor):
    floor.began -= timedelta(days=8)
    table, then = floor["TCP-1"].pk, now() - timedelta(days=4)
    exclusions.exclude(player_for("M1"), "house", None, by=floor.pit_boss, now=then - timedelta(days=1))
    with pytest.raises(TurnedAway) as refusal, transaction.atomic():
        note(table, "buy_in", 100_00, "M1", by=None, now=then)
    refusal.value.leave_a_record(), review_visits(then)
    casework.close_case(Case.objects.get(), "Never played", by=floor.compliance_officer, now=then)
    review_visits(now()), enter_late_round(table, folds("M1", 400), then, now=now())
    assert cases() == [("barred", "M1", "400.00")]
    assert (Case.objects.get().state, "Was refused" in Case.objects.get().reason) == ("open", True)


def test_a_slip_that_runs_on_into_a_listed_exclusion(floor, tmp_path):
    ratings.rate(floor.enrol("M1"), floor.counted("AR-2", "roulette"), 5_00, by=floor.pit_boss, now=now())
    list_exclusion(tmp_path, f"M1,,,{localdate() + timedelta(days=1)},")
    assert cases() == []
    review_visits(now() + timedelta(days=2))
    assert Case.objects.filter(kind="barred").count() == 1


def test_a_merge_does_not_raise_an_answered_alert_again(floor):
    for _ in range(4):
        lose(floor, "M2", 500)
    assert cases() == [("safer_gambling", "M2", "2000.00")]
    log_talk(player_for("M2"), "Asked", "Left", by=floor.pit_boss, now=now()), merge(floor, "M2", "M1"), cases()
    assert not unanswered()


def test_a_name_that_only_a_list_holds_is_erased(floor, tmp_path):
    list_exclusion(tmp_path, "X9,Zoe Quixotic,1963-11-17,2015-01-20,2016-01-20")
    Upload.objects.create(name="checked.csv", content=b"Zoe Quixotic", by=floor.pit_boss, at=now())
    exclusions.lift(Exclusion.objects.get(), by=floor.shift_manager, now=now())
    erasing.erase(player_for("X9"), by=floor.compliance_officer, now=now())
    assert (Exclusion.objects.count(), Upload.objects.count()) == (0, 0)


def test_a_visit_under_a_merged_number_keeps_a_record_from_being_due(floor):
    old = floor.enrol("M1")
    Player.objects.update(enrolled_on=date(2015, 1, 1)), floor.note("TCP-1", "buy_in", 100_00, "M2")
    assert list(erasing.due_for_erasure(localdate())) == [old]
    merge(floor, "M2", "M1")
    assert not erasing.due_for_erasure(localdate())


def test_a_corrected_rating_takes_its_alert_with_it_and_its_case_says_so(floor):
    floor.began -= timedelta(days=2)
    player, table, calendar = floor.enrol("M1"), floor.counted("AR-2", "roulette"), Casino.get().calendar
    morning = calendar.start_of(calendar.day_of(now()))
    rating, evening = ratings.rate(player, table, 5_00, by=floor.pit_boss, now=morning), morning + timedelta(hours=7)
    review_visits(evening)
    assert unanswered().count() == 1
    ratings.correct_rating(rating, 5_00, 60, by=floor.pit_boss, now=evening), review_visits(evening)
    assert (unanswered().count(), "no longer holds" in Case.objects.get().reason) == (0, True)


@pytest.mark.parametrize(("hour", "is_due"), [(2, False), (12, True)])
def test_a_record_is_listed_as_due_only_once_its_last_gaming_day_has_ended(clock, floor, hour, is_due):
    player = floor.enrol("M1")
    floor.note("TCP-1", "buy_in", 100_00, "M1"), clock.on(date(2030, 3, 31), hour)
    listed = floor.browser("compliance_officer").get(url("due_for_erasure")).context["due"]
    assert (player in listed, not erasing.why_it_is_kept(player, clock())) == (is_due, is_due)
