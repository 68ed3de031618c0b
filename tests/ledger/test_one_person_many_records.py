"""A bar or a check of identity belongs to the person, however their records are split, merged or corrected."""

from datetime import date, timedelta

import pytest
from django.utils.timezone import localdate, now

from casino.days.calendar import ONE_DAY, years_after
from ledger.models import Player
from ledger.players import records
from ledger.players.meeting import player_for
from tests.ledger.test_players import exclude, is_served
from tests.support.floor import refused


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
