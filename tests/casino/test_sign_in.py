import json
import logging
import time
from unittest import mock

import pytest
from django.db import IntegrityError, transaction
from django.test import Client
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

from casino.logs import JsonFormatter
from casino.models import Casino, TrailEntry
from reports.tasks import send_flags
from tests.support.floor import PASSWORD


def sign_in(client, password=PASSWORD, code="", username="pit_boss"):
    return client.post("/admin/login/", {"username": username, "password": password, "code": code})


def test_five_wrong_passwords_lock_out_that_name_alone(floor, client):
    for _ in range(5):
        assert b"password is wrong" in sign_in(client, "wrong").content
    assert b"too many failed sign-ins" in sign_in(client).content
    assert sign_in(Client(), username="auditor").status_code == 302


def test_sign_ins_are_on_the_trail_but_a_mistyped_name_is_not(floor, client):
    sign_in(client, username="my secret password")
    sign_in(client)
    assert list(TrailEntry.objects.values_list("action", "who")) == [
        ("Signed in", "pit_boss"),
        ("Sign-in failed", "unknown name"),
    ]


def test_the_trail_cannot_be_changed(floor, client):
    sign_in(client)
    with pytest.raises(IntegrityError), transaction.atomic():
        TrailEntry.objects.update(who="nobody")


def test_an_idle_session_ends_though_its_page_kept_refreshing(floor, client):
    sign_in(client)
    began = time.time()
    with mock.patch("casino.admin.site.time") as clock:
        clock.time.return_value = began + 14 * 60
        assert client.get("/admin/", headers={"X-Pitbook-Refresh": "1"}).status_code == 200
        clock.time.return_value = began + 16 * 60
        assert client.get("/admin/").url.startswith("/admin/login/")


def test_a_role_that_needs_an_authenticator_can_do_nothing_until_it_has_one(floor, client):
    Casino.objects.update(totp_roles=["pit_boss"])
    sign_in(client)
    assert client.get("/admin/", follow=True).redirect_chain == [("/admin/account/authenticator/", 302)]
    key = TOTPDevice.objects.get().bin_key
    client.post("/admin/account/authenticator/", {"code": f"{totp(key):06}"})
    assert client.get("/admin/").status_code == 200

    assert sign_in(Client(), code=f"{totp(key, drift=1):06}").status_code == 302
    assert b"missing, wrong or already used" in sign_in(Client(), code=f"{totp(key, drift=1):06}").content
    assert b"missing, wrong or already used" in sign_in(Client()).content


def test_wrong_codes_count_towards_lockout(floor, client):
    TOTPDevice.objects.create(user=floor.pit_boss, confirmed=True)
    for _ in range(5):
        sign_in(client, code="000000")
    assert b"too many failed sign-ins" in sign_in(client, code="000000").content


def test_a_log_line_is_json_and_leaves_out_what_an_error_quotes():
    error = ValueError("Failing row contains AS KS QS")
    record = logging.LogRecord("web", logging.ERROR, "", 0, "It\nfailed", (), (ValueError, error, None))
    line = JsonFormatter().format(record)
    assert (json.loads(line)["message"], json.loads(line)["error"]) == ("It\nfailed", "ValueError")
    assert "AS KS" not in line


def test_a_job_that_fails_is_logged_without_its_errors_text(db, caplog):
    with mock.patch("reports.tasks.send_new_flags", side_effect=ValueError("AS KS")):
        send_flags.apply()
    line = JsonFormatter().format(caplog.records[-1])
    assert "The job reports.tasks.send_flags failed." in line
    assert "AS KS" not in line
