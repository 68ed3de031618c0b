import json
import os
import shutil
import socket
import stat
import subprocess
from collections import Counter

import pytest

from casino.folders import make_data_folder
from casino.launcher import parts
from casino.launcher.locks import locked
from tests.support.play import WORKED
from tests.support.processes import ROOT
from tests.support.servers import closed_port


def is_alive(pid):
    return subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False).stdout[
        :1
    ] not in ("", "Z")


def test_the_demo_is_a_working_casino_that_stops_all_it_started(casino_in):
    casino = casino_in("a long, spaced name " + "x" * 120).up("--demo")
    demo = json.loads((casino.home / "demo.json").read_text())
    assert demo["url"] == f"http://127.0.0.1:{casino.port}/"
    assert {
        stat.S_IMODE((casino.home / name).stat().st_mode) for name in ("demo.json", "secret.key", "signing.key")
    } == {0o600}
    casino.tokens = {code: table["token"] for code, table in demo["tables"].items()}
    assert (casino.settle().status, len(casino.tokens)) == (201, 13)
    assert casino.request("GET", "/static/ledger/terminal/main.js").status == 200
    assert {flag["kind"] for flag in casino.rows("flags")} == {
        "over_cap",
        "cards",
        "advantage_play",
        "wheel",
        "payout_error",
        "chips",
        "machine",
    }
    counts = casino.rows("master-games")
    assert Counter({row["table"]: row["kept_as"] for row in counts}.values()) == {"counted": 12, "recorded": 11}
    drop, win = (sum(float(row[name]) for row in counts) for name in ("drop", "win"))
    assert {case["kind"] for case in casino.rows("compliance-cases")} == {"threshold", "little_play", "safer_gambling"}
    assert (0.12 < win / drop < 0.22, len(casino.rows("machines"))) == (True, 20)
    assert casino.settle({"outcome": "17"}, "AR-2").status == 201
    assert "already running" in casino.run("up", "--port=0", status=2).errors
    with casino.connect() as database:
        assert [next(database.execute(f"SHOW {name}"))[0] for name in ("fsync", "listen_addresses")] == ["on", ""]
        assert stat.S_IMODE(os.stat(database.info.host).st_mode) == 0o700

    started, before = [*casino.children(), casino.postmaster], casino.run("verify").out
    assert casino.down() == 0
    assert not any(map(is_alive, started))
    casino.port = None
    casino.up("--only=web")
    assert json.loads((casino.home / "demo.json").read_text()) == demo | {"url": f"http://127.0.0.1:{casino.port}/"}
    assert casino.run("verify").out == before
    assert not any(
        secret in casino.log.read_text() for secret in [*casino.tokens.values(), demo["staff"]["pit_boss"]["password"]]
    )


def test_a_new_casino_says_how_to_make_an_administrator_and_will_not_then_become_a_demo(casino_in):
    casino = casino_in(DJANGO_SUPERUSER_PASSWORD="a long enough password").up("--only=web")
    assert "createsuperuser" in casino.log.read_text()
    casino.run("createsuperuser", "--noinput", "--username=boss")
    casino.down()
    assert "not a demo" in casino.run("up", "--demo", "--port=0", status=2).errors


def test_two_commands_share_a_new_data_folder_and_the_last_out_stops_the_server(casino_in):
    casino = casino_in()
    both = [casino.spawn("import", WORKED, "--add-tables") for _ in range(2)]
    assert sorted(process.communicate()[0][:11] for process in both) == ["Imported 0 ", "Imported 29"]
    assert not (casino.home / "postgres/postmaster.pid").exists()


def test_a_format_or_a_day_that_cannot_be_had_is_refused(casino_in, tmp_path):
    casino = casino_in()
    assert "name it" in casino.run("simulate", f"--output={tmp_path / 'log.xlsx'}", status=2).errors
    assert "is not between 1900-01-01 and" in casino.run("simulate", "--from=9999-12-31", status=2).errors


def test_a_busy_port_and_bad_settings_each_get_a_sentence(casino_in):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert (
            casino_in().run("up", f"--port={port}", status=2).errors
            == f"Port {port} is in use. Choose another with --port.\n"
        )
    assert "must look like" in casino_in(DATABASE_URL="sqlite:///x").run("reconcile", status=2).errors
    with closed_port() as port:
        nowhere = casino_in(DATABASE_URL=f"postgresql://pitbook@127.0.0.1:{port}/pitbook")
        assert "Connection refused" in nowhere.run("reconcile", status=2).errors


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PITBOOK_RATE_LIMIT", "0"),
        ("PITBOOK_LOG_LEVEL", "loud"),
        ("PITBOOK_BEHIND_TLS", "enabled"),
        ("PITBOOK_HOSTS", "https://pit.test"),
        ("PITBOOK_SIGNING_KEY_FILE", "missing.key"),
        ("PITBOOK_FROM_EMAIL", "@@"),
        ("PITBOOK_HOME", "~no-such-user/casino"),
        ("EMAIL_URL", "smtp://host:port"),
        ("EMAIL_URL", "smtp+tls://pit:contraseña@host:587"),
        ("REDIS_URL", "redis://host:port/0"),
        ("REDIS_URL", "rediss://host/0?ssl_cert_reqs=yes"),
    ],
)
def test_a_bad_setting_is_named(casino_in, name, value):
    assert casino_in(**{name: value}).run("check", status=2).errors.startswith(f"{name} must ")


def test_a_setting_is_taken_as_it_is_written_and_an_empty_one_is_unset(casino_in):
    casino = casino_in(PITBOOK_SECRET_KEY="$HOME", PITBOOK_HOSTS="a.test, b.test", EMAIL_URL="")
    settings = casino.run("diffsettings").out
    assert "SECRET_KEY = '$HOME'" in settings
    assert "'a.test', 'b.test']" in settings


def test_commands_that_need_no_server_make_no_data_folder(casino_in):
    casino = casino_in()
    casino.run("score", WORKED), casino.run("odds", "three-card-poker"), casino.run("simulate", "--rounds=1")
    assert "not an evidence pack" in casino.run("verify", WORKED, status=2).errors
    assert "No such file" in casino.run("score", "missing.csv", status=2).errors
    assert not casino.home.exists()


def test_the_deployment_checks_are_clean_behind_tls(casino_in):
    assert "no issues" in casino_in(PITBOOK_BEHIND_TLS="1").run("check", "--deploy", "--fail-level=WARNING").out


def test_the_launcher_says_plainly_when_python_is_too_old(tmp_path):
    shutil.copytree(ROOT / "bin", tmp_path / "bin")
    (old := tmp_path / "python").write_text('#!/bin/sh\n[ "$1" = --version ] && echo Python 3.9.2\n')
    old.chmod(0o755)
    done = subprocess.run(
        [tmp_path / "bin/pitbook"], env={**os.environ, "PYTHON": str(old)}, capture_output=True, text=True, check=False
    )
    assert (done.returncode, "needs Python 3.11 or later, and found Python 3.9.2" in done.stderr) == (2, True)


def test_a_part_of_this_release_is_not_taken_for_an_older_one():
    with parts.running("web"):
        assert not parts.another_release_is_running()
        with locked(make_data_folder() / "worker.lock"):
            assert parts.another_release_is_running()
