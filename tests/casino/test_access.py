"""Access ends when it should, and a slip at sign-in costs nobody theirs."""

import time
from threading import Event
from unittest import mock

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.utils.timezone import now
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

from casino.admin.pages import url
from casino.approvals.procedures import sign
from casino.models import Staff
from casino.staff.changes import replace_token
from ledger.chips.sessions import ask_to_close
from tests.support.floor import FLOAT, PASSWORD, race, run
from tests.support.forms import submit, words_on
from tests.support.play import PAIR_OF_SEVENS

TURNED_OFF, TURNED_ON, NEW_PASSWORD = {"is_active": []}, {"is_active": "on"}, {"new_password": PASSWORD * 2}


def change(floor, name, typed):
    page = submit(floor.browser("administrator"), url("staff", getattr(floor, name).pk), **typed)
    assert "is saved" in words_on(page)


@pytest.mark.parametrize("typed", [TURNED_OFF, NEW_PASSWORD, {"roles": ["cashier"]}])
def test_a_dealer_who_may_deal_no_more_leaves_the_table_at_once(floor, typed):
    table = floor["TCP-1"]
    change(floor, "dealer", typed)
    assert floor.settle("TCP-1", PAIR_OF_SEVENS).dealer == ""
    sign(ask_to_close(table, FLOAT, by=floor.pit_boss, now=now()), by=floor.second_dealer, now=now())
    assert not floor["TCP-1"].is_open


def test_a_pit_boss_signs_out_a_dealer_who_has_gone_and_the_round_in_play_keeps_their_name(floor):
    terminal = floor.terminal("TCP-2")
    terminal.bet({"stake": 5})
    submit(floor.browser("pit_boss"), f"/admin/tables/{floor['TCP-2'].pk}/sign-out/")
    assert (floor["TCP-2"].dealer, terminal.act("fold")["dealer"]) == (None, "dealer")


def reset_at_the_shell(floor):
    with mock.patch("getpass.getpass", return_value=PASSWORD * 2):
        run("changepassword", "auditor")


@pytest.mark.parametrize(
    "event",
    [
        lambda floor: change(floor, "auditor", NEW_PASSWORD),
        lambda floor: (change(floor, "auditor", TURNED_OFF), change(floor, "auditor", TURNED_ON)),
        reset_at_the_shell,
    ],
    ids=["a reset", "off and on", "a reset at the shell"],
)
def test_sessions_and_tokens_end_for_good(floor, event):
    browser, token = floor.browser("auditor"), replace_token(floor.auditor, revoke=False, now=now())

    def doors():
        api = Client().get("/api/v1/reports/hold/", headers={"Authorization": f"Bearer {token}"})
        api.getvalue()
        return browser.get("/admin/").status_code, api.status_code

    assert doors() == (200, 200)
    event(floor)
    assert doors() == (302, 401)


def test_a_password_typed_as_a_username_is_stored_nowhere_and_still_locks_out(floor):
    for _ in range(6):
        page = Client().post(url("login"), {"username": "my secret passphrase", "password": "x"})
    floor.terminal("TCP-1").post("sign-in/", username="my secret passphrase", password="x")
    assert "too many failed sign-ins" in words_on(page)
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT FROM {table} t WHERE t::text LIKE '%secret%'")
            assert not cursor.rowcount, table


def test_a_right_code_after_four_wrong_ones_is_right(floor):
    key = TOTPDevice.objects.create(user=floor.pit_boss, confirmed=True).bin_key
    for code in [*[totp(key, drift=9)] * 4, totp(key)]:
        page = Client().post(url("login"), {"username": "pit_boss", "password": PASSWORD, "code": f"{code:06}"})
    assert page.status_code == 302


@pytest.mark.parametrize(("first", "second"), [("pat", "Pat"), ("zoë", "ZOË")])
def test_two_names_may_not_differ_by_case_alone(floor, first, second):
    for name in (first, second):
        page = submit(floor.browser("administrator"), url("add_staff"), username=name, new_password=PASSWORD)
    assert f"There is already a member of staff {first}." in words_on(page)
    assert not Staff.objects.filter(username=second).exists()


def test_a_void_retried_with_a_wrong_password_counts_as_one_failure(floor):
    terminal = floor.terminal("TCP-1")
    void, signed = f"/rounds/{terminal.bet({'stake': 5})['id']}/void/", {"username": "pit_boss", "reason": "Misdeal"}
    assert {terminal.post(void, key="k", password="wrong", **signed).json()["code"] for _ in range(6)} == {
        "bad_sign_in"
    }
    assert terminal.ok(void, password=PASSWORD, **signed)["state"] == "void"


def test_a_sign_in_that_met_a_busy_database_goes_through_with_the_same_code(live_floor):
    terminal, key = live_floor.terminal("TCP-1"), TOTPDevice.objects.create(user=live_floor.second_dealer).bin_key
    request = {"key": "k", "username": "second_dealer", "password": PASSWORD, "code": f"{totp(key):06}"}
    with mock.patch("ledger.tables.locking.lock_book", side_effect=OperationalError):
        assert terminal.post("sign-in/", **request).status_code == 503
    assert terminal.ok("sign-in/", **request)["dealer"] == "second_dealer"


def test_a_sign_in_with_the_old_password_during_its_reset_does_not_outlast_it(live_floor):
    terminal, set_password, hashing = live_floor.terminal("TCP-1"), Staff.set_password, Event()

    def slowly(staff, password):
        hashing.set(), time.sleep(0.3), set_password(staff, password)

    def sign_in():
        hashing.wait(10)
        return terminal.post("sign-in/", username="dealer", password=PASSWORD).status_code

    with mock.patch.object(Staff, "set_password", slowly):
        _, status = race(lambda: change(live_floor, "dealer", NEW_PASSWORD), sign_in)
    assert (status, live_floor["TCP-1"].dealer) == (403, None)
