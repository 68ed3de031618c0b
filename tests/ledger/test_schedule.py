"""Paytable versions and limits that are set for later, and the rules that must hold at every step."""

from dataclasses import replace
from datetime import timedelta
from unittest import mock

import pytest
from django.db import IntegrityError, transaction
from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import refuse, sign
from games.models import Paytable, PaytableVersion
from games.paytables.changes import propose_paytable, schedule_changed, withdraw_version
from ledger.jackpots.changes import ask_to_adjust
from ledger.models import Limit, Pool, Round, Table
from ledger.rounds.play import enter_late_round, settle_whole_round
from ledger.rounds.voids import ask_to_void
from ledger.tables.set_up import add_table, set_limit, withdraw_limit
from ledger.tables.state import read_table
from tests.support.floor import faults, refused, report, run
from tests.support.forms import filled_in, rows_on, submit, words_on
from tests.support.play import STUD, STUD_DEALER, THREE_CARD, VIDEO_POKER, deal, hand, varied

DAY = timedelta(days=1)
RICHER = ("starts_at = 50000", "starts_at = 500000")


def flush_pays(odds):
    return varied(THREE_CARD, ('flush = "4 to 1"', f'flush = "{odds} to 1"'))


def approve(floor, terms, starts=None):
    sign(propose_paytable(terms, starts, by=floor.pit_boss, now=now()), by=floor.shift_manager, now=now())
    return PaytableVersion.objects.latest("pk")


def version_on(floor, moment):
    return read_table(floor["TCP-1"].pk, moment).version.stamp.version


def second_table_on_the_pool(floor):
    floor["STUD-1"], approve(floor, replace(STUD, name="other"))
    add_table("STUD-9", Paytable.objects.get(name="other"), "hand", floor.pool, {}, by=floor.administrator, now=now())


@pytest.mark.parametrize("name", ["other", "progressive-stud"])
@pytest.mark.parametrize("later", [False, True])
def test_one_tables_version_cannot_change_the_start_of_a_pool_that_it_shares(floor, name, later):
    second_table_on_the_pool(floor)
    with refused("bad_pool", "Tables on one pool must agree"):
        approve(floor, replace(varied(STUD, RICHER), name=name), now() + DAY if later else None)
    assert Pool.objects.get().meter == 50_000_00


def test_a_table_that_joins_the_pool_while_a_version_waits_stops_its_approval(floor):
    asked = propose_paytable(varied(STUD, RICHER), None, by=floor.pit_boss, now=now())
    floor["STUD-1"]
    top_up = "The house will top up the stud jackpot from £50,000.00 to £500,000.00"
    assert top_up in words_on(floor.browser("shift_manager").get(url("approval", asked.pk)))
    second_table_on_the_pool(floor)
    with refused("bad_pool"):
        sign(asked, by=floor.shift_manager, now=now())


def test_a_late_round_by_an_older_version_does_not_top_the_pool_up_to_that_versions_start(floor):
    table, before = floor["STUD-1"], now()
    approve(floor, varied(STUD, ("starts_at = 50000", "starts_at = 10000")))
    sign(ask_to_adjust(floor.pool, -40_000_00, "Why", by=floor.pit_boss, now=now()), by=floor.shift_manager, now=now())
    folded = deal(STUD_DEALER, hand("3H 5C 8D JS KC", "fold", side_stake=1))
    round = Round.objects.get(reference=enter_late_round(table.pk, folded, before, now=now()).reference)
    assert 10_000_00 < floor.pool.meter < 10_001_00
    sign(ask_to_void(round, "Why", by=floor.dealer, now=now()), by=floor.pit_boss, now=now())
    assert (floor.pool.meter, faults()) == (10_000_00, [])


def test_a_schedule_that_broke_these_rules_before_they_held_does_no_harm_and_can_be_mended(floor):
    second_table_on_the_pool(floor)
    table, who = Table.objects.get(code="STUD-9"), {"by": floor.pit_boss, "now": now()}
    with mock.patch.object(schedule_changed, "send"), mock.patch("games.paytables.changes._withdraw"):
        approve(floor, flush_pays(3), now() + DAY), approve(floor, flush_pays(5))
        approve(floor, replace(varied(STUD, RICHER), name="other"))
    with mock.patch("ledger.tables.schedule.unplayable_limits", return_value={}):
        set_limit(table, "progressive", 5_00, 100_00, None, **who)
        scheduled = set_limit(table, "progressive", 10_00, 100_00, now() + DAY, **who)
    assert "v2, which would replace a newer version" in words_on(floor.browser("pit_boss").get(url("index")))
    run("reconcile")
    assert [flag["reason"][:42] for flag in report("flags")] == [
        "No bet could meet limits of 5.00 to 100.00",
        "No bet could meet limits of 10.00 to 100.0",
    ]
    withdraw_limit(scheduled, "A slip", **who)
    set_limit(table, "progressive", 1_00, 1_00, None, by=floor.pit_boss, now=now())
    floor.open(table)
    settle_whole_round(table.pk, deal(STUD_DEALER, hand("3H 5C 8D JS KC", "fold", side_stake=1)), now=now())
    assert (floor.pool.meter < 50_001_00, faults()) == (True, [])


def test_a_newer_version_withdraws_an_older_one_that_would_replace_it_and_its_approver_is_told(floor):
    approve(floor, flush_pays(3), now() + 7 * DAY)
    newer = propose_paytable(flush_pays(5), None, by=floor.pit_boss, now=now())
    page = words_on(floor.browser("shift_manager").get(url("approval", newer.pk)))
    sign(newer, by=floor.shift_manager, now=now())
    assert version_on(floor, now() + 8 * DAY) == 3
    assert "Approving this withdraws three-card-poker v2" in page


def test_versions_scheduled_one_after_another_all_stand(floor):
    approve(floor, flush_pays(3), now() + DAY), approve(floor, flush_pays(5), now() + 3 * DAY)
    assert [version_on(floor, now() + days * DAY) for days in (0, 2, 4)] == [1, 2, 3]


def test_what_is_scheduled_shows_on_the_floor_and_once_withdrawn_is_nowhere_in_force(floor, tmp_path):
    table, browser, tomorrow = floor["TCP-1"], floor.browser("shift_manager"), now() + DAY
    approve(floor, flush_pays(3), tomorrow)
    set_limit(table, "ante", 25_00, 50_00, tomorrow, by=floor.pit_boss, now=now())
    for address in (url("index"), url("table", table.pk), url("set_limits", table.pk)):
        page = browser.get(address)
        assert "Ante at TCP-1, £25.00 to £50.00 Withdraw" in words_on(page)
        assert "Paytable three-card-poker v2 Withdraw" in words_on(page)
    for change in page.context["scheduled"]:
        assert "withdrawn" in words_on(submit(browser, change.tasks[0].url, reason="A slip"))
        assert "has already withdrawn" in words_on(browser.post(change.tasks[0].url, {"reason": "Again"}))

    later = read_table(table.pk, tomorrow + DAY)
    assert (later.version.stamp.version, later.limits["ante"]) == (1, (1_00, 500_00))
    assert {row["version"] for row in report("par-sheet", "--table=TCP-1")} == {1}
    withdrawals = [(row["kind"], row["by"]) for row in report("exceptions") if row["detail"] == "A slip"]
    assert sorted(withdrawals) == [("limits_withdrawn", "shift_manager"), ("paytable_withdrawn", "shift_manager")]


def test_an_import_goes_by_no_version_or_limit_that_was_withdrawn(floor, tmp_path):
    long_ago, since = {"by": floor.shift_manager, "now": now() - 9 * DAY}, now() - 5 * DAY
    sign(propose_paytable(flush_pays(3), since, by=floor.pit_boss, now=long_ago["now"]), **long_ago)
    withdraw_limit(set_limit(floor["TCP-1"], "ante", 25_00, 50_00, since, **long_ago), "A slip", **long_ago)
    withdraw_version(PaytableVersion.objects.get(number=2), "A slip", **long_ago)
    run("simulate", "--table=TCP-1", "--rounds=1", f"--from={(since + DAY).date()}", f"--output={tmp_path / 'log.csv'}")
    run("import", tmp_path / "log.csv")
    assert ({row["version"] for row in report("hold")}, report("flags")) == ({1}, [])


def test_what_has_taken_effect_cannot_be_withdrawn_even_in_the_database(floor):
    limit = set_limit(floor["TCP-1"], "ante", 25_00, 50_00, None, by=floor.pit_boss, now=now())
    page = floor.browser("pit_boss").post(f"/admin/limits/{limit.pk}/withdraw/", {"reason": "Late"})
    assert "Only what is still to come can be withdrawn" in words_on(page)
    version = approve(floor, flush_pays(3), now() + DAY)
    for change in (
        lambda: Limit.objects.update(withdrawn_at=now()),
        lambda: PaytableVersion.objects.filter(number=1).update(withdrawn_at=now()),
        lambda: PaytableVersion.objects.filter(pk=version.pk).update(withdrawn_at=now(), source=""),
        lambda: PaytableVersion.objects.filter(pk=version.pk)._raw_delete("default"),
    ):
        with pytest.raises(IntegrityError, match="the record stands"), transaction.atomic():
            change()


def test_limits_set_under_scheduled_ones_say_that_they_will_not_last(floor):
    set_limit(floor["TCP-1"], "ante", 25_00, 50_00, now() + DAY, by=floor.pit_boss, now=now())
    page = submit(floor.browser("pit_boss"), url("set_limits", floor["TCP-1"].pk), maximum="200")
    assert "They last only until the next that are scheduled" in words_on(page)


def test_a_new_paytable_is_refused_a_start_date_that_it_would_not_keep(floor):
    with refused("first_version", "a first version covers all earlier time"):
        propose_paytable(replace(THREE_CARD, name="new"), now() + DAY, by=floor.pit_boss, now=now())


def test_a_draft_that_is_changed_keeps_its_start_date(floor):
    starts, browser = (now() + 7 * DAY).replace(second=0, microsecond=0), floor.browser("pit_boss")
    address = url("edit_paytable", propose_paytable(flush_pays(3), starts, by=floor.pit_boss, now=now()).terms["draft"])
    priced = submit(browser, address, **{"pays.pair_plus.flush": "5 to 1"})
    page = browser.post(address, filled_in(priced, "Send for approval"), follow=True)
    assert page.context["proposal"].in_force_from == starts


def test_a_refused_draft_leaves_the_list_and_every_choice(floor):
    asked = propose_paytable(replace(STUD, name="unwanted"), None, by=floor.pit_boss, now=now())
    browser, paytables = floor.browser("administrator"), url("games_paytableversion_changelist")
    assert "unwanted draft" in words_on(browser.get(paytables))
    refuse(asked, "No", by=floor.shift_manager, now=now())
    stud = PaytableVersion.objects.get(paytable__name="progressive-stud")
    for address in (paytables, url("paytable", stud.pk), url("add_pool"), url("add_table")):
        assert "unwanted" not in words_on(browser.get(address))
    assert [row[2] for row in rows_on(browser.get(paytables, {"state": "refused"}))] == ["Refused"]


@pytest.mark.parametrize(
    ("code", "wager", "limits"),
    [("STUD-1", "progressive", (5_00, 100_00)), ("VP-1", "bet", (10_00, 50_00)), ("VP-1", "bet", (1_25, 1_75))],
)
def test_limits_that_no_bet_could_meet_are_refused(floor, code, wager, limits):
    table = floor[code]
    with refused("bad_limits", "No bet could meet limits"):
        set_limit(table, wager, *limits, None, by=floor.pit_boss, now=now())
    with refused("bad_limits", "No bet could meet limits"):
        add_table("NEW", table.paytable, table.dealt_by, table.pool, {wager: limits}, by=floor.administrator, now=now())


def test_a_version_whose_stakes_a_tables_limits_shut_out_is_refused(floor):
    floor["VP-1"]
    with refused("bad_limits", "at VP-1"):
        approve(floor, varied(VIDEO_POKER, ("coin = 1", "coin = 10")), now() + DAY)
