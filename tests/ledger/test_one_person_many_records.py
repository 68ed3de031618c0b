"""A bar or a check of identity belongs to the person, however their records are split, merged or corrected."""

from datetime import date, timedelta

import pytest
from django.utils.timezone import localdate, now

from casino.admin.pages import url
from casino.days.calendar import ONE_DAY, years_after
from casino.models import Approval
from ledger.models import Player
from ledger.players import exclusions, records
from ledger.players.meeting import player_for
from tests.ledger.test_players import exclude, is_served
from tests.support.floor import refused
from tests.support.forms import submit, words_on


@pytest.fixture
def manager(floor):
    return {"by": floor.shift_manager, "now": now()}


def test_an_exclusion_that_came_by_a_merge_holds_when_they_enrol_again(floor, manager):
    exclude(floor, "OLD7"), records.merge(player_for("OLD7"), floor.enrol("M2"), **manager)
    floor.enrol("M3")
    assert [is_served(floor, each) for each in ("OLD7", "M2", "M3")] == [False] * 3


def test_naming_an_excluded_record_bars_its_twin(floor):
    floor.enrol("M2"), exclude(floor, "OLD7")
    assert is_served(floor, "M2")
    floor.enrol("OLD7")
    assert not is_served(floor, "M2")


def test_correcting_an_excluded_record_bars_its_twin(floor, manager):
    _, misspelt = floor.enrol("M2"), floor.enrol("M1", "Ann Exmaple")
    exclude(floor, "M1"), records.correct_record(misspelt, "Ann Example", misspelt.born, **manager)
    assert not is_served(floor, "M2")


@pytest.mark.parametrize("excluded_before_the_merge", ["", "M1", "M2"])
def test_parting_a_wrong_merge_frees_only_the_one_who_was_not_excluded(floor, manager, excluded_before_the_merge):
    ann, bo = floor.enrol("M1"), floor.enrol("M2", "Bo Other", date(1970, 1, 20))
    excluded = excluded_before_the_merge or "M1"
    excluded_before_the_merge and exclude(floor, excluded)
    records.merge(bo, ann, **manager)
    excluded_before_the_merge or exclude(floor, excluded)
    assert not any(is_served(floor, each) for each in ("M1", "M2"))
    records.part(Player.objects.get(key="m2"), **manager)
    assert [each for each in ("M1", "M2") if not is_served(floor, each)] == [excluded]


def test_a_child_cannot_be_merged_into_a_record_with_no_date_of_birth(floor, manager):
    undated, child = floor.enrol("M1"), floor.enrol("M2", born=localdate() - timedelta(days=16 * 365))
    Player.objects.filter(key="m1").update(born=None)
    with refused("no_name"):
        records.merge(child, undated, **manager)


def test_a_cashier_cannot_bring_a_childs_birthday_forward(floor):
    child = floor.enrol("M1", born=localdate() - timedelta(days=15 * 365))
    with refused("not_your_role"):
        records.correct_record(child, child.name, years_after(localdate() + ONE_DAY, -18), by=floor.cashier, now=now())


def test_a_new_name_undoes_the_check_on_a_merged_record_too(floor, manager):
    main = floor.enrol("M1")
    records.merge(floor.enrol("M2", document="Passport"), main, **manager)
    records.correct_record(main, "Somebody Else", main.born, by=floor.cashier, now=now())
    assert floor.terminal("TCP-1").post("buy-in/", amount=9000, player="M1").json()["code"] == "id_needed"


@pytest.mark.parametrize(
    ("name", "born", "told"),
    [
        ("Ann May Example", "14 Mar 1980", "same date of birth. That record is BARRED: self-exclusion. If this"),
        ("Ann Exmaple", "14 Mar 1980", "BARRED"),
        ("Ann Example", "14 Mar 1981", "was born on 14 Mar 1980. That record is BARRED"),
        ("Ann Example", "14 Mar 1980", "this one will be barred too"),
    ],
)
def test_reception_is_told_when_a_lookalike_is_barred(floor, name, born, told):
    floor.enrol("M1"), exclude(floor, "M1")
    assert told in words_on(submit(floor.browser("cashier"), url("enrol"), name=name, born=born))


def test_an_exclusion_that_came_with_a_mistyped_birthday_is_taken_off_that_record_alone(floor, manager):
    ann, other = floor.enrol("M1"), floor.enrol("M2", born=date(1970, 1, 20))
    exclusion, cashier = exclude(floor, "M1"), floor.browser("cashier")
    records.correct_record(other, ann.name, ann.born, **manager)
    for player in (ann, other):
        with refused("not_stray"):
            exclusions.ask_to_take_off(exclusion, player, by=floor.cashier, now=now())
    records.correct_record(other, ann.name, other.born, **manager)
    link = url("stray_exclusion", other.pk, exclusion.pk)
    assert link in cashier.get(url("player", other.pk)).text
    submit(cashier, link)
    assert not is_served(floor, "M2")
    submit(floor.browser("shift_manager"), url("approval", Approval.objects.get(kind="stray_exclusion").pk))
    assert [is_served(floor, each) for each in ("M1", "M2")] == [False, True]
