"""Real processes, killed under load. After each, every answered round is there exactly once."""

import json
import os
import signal
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPException
from threading import Event
from urllib.parse import urlencode

import pytest
from django.middleware.csrf import _mask_cipher_secret

from casino.environment import places_for_a_sweep
from tests.support.processes import ROYAL, eventually

MOST_ROUNDS = 5000

PIT_WORK = """
from datetime import timedelta
from django.utils.timezone import now
from casino.approvals.procedures import sign
from casino.models import Staff
from games.paytables.changes import propose_paytable
from ledger.models import Round
from ledger.rounds.voids import ask_to_void
from reports.closing import close_day, next_day_to_close
from tests.support.play import THREE_CARD
boss, manager = (Staff.objects.get(username=name) for name in ("pit_boss", "shift_manager"))
for days_ago in (3, 2):
    then = now() - timedelta(days=days_ago)
    close_day(next_day_to_close(then), by=manager, now=then)
    sign(propose_paytable(THREE_CARD, None, by=boss, now=now()), by=manager, now=now())
    latest = Round.objects.filter(table__code="TCP-1", voids=None).latest("pk")
    sign(ask_to_void(latest, "Wrong seat", by=boss, now=now()), by=manager, now=now())
"""
THE_REST_OF_THE_FLOOR = """
import json
from ledger.tables.players import add_credit
from tests.support.floor import Floor
floor = Floor()
floor.counted(), floor["VP-1"], floor.start_cage()
add_credit(floor["VP-1"].pk, 1_000_00, now=floor.began)
print(json.dumps({"tokens": floor.tokens, "session": floor.browser("cashier").cookies["sessionid"].value}))
"""
answered = set()


def until_answered(request, *statuses):
    """As a terminal does, or a cashier who reloads."""

    def attempt():
        with suppress(OSError, HTTPException):
            return (response := request()).status != 503 and response

    response = eventually(attempt)
    assert response.status in statuses, response.text
    return response


@contextmanager
def under_load(*casinos):
    """Two terminals play, and send each round again until one of these servers answers it."""
    stop, deadline = Event(), time.monotonic() + 120

    def play(turn):
        for _ in range(MOST_ROUNDS):
            key, response = uuid.uuid4().hex, None
            while response is None or response.status == 503:
                assert time.monotonic() < deadline
                time.sleep(0.02)
                turn += 1
                with suppress(OSError, HTTPException):
                    response = casinos[turn % len(casinos)].settle(key=key)
            assert response.status == 201, response.text
            answered.add(json.loads(response.text)["id"])
            if stop.is_set():
                return

    def more_rounds():
        before = len(answered)
        eventually(lambda: len(answered) > before + 10)

    with ThreadPoolExecutor(2) as pool:
        terminals = [pool.submit(play, turn) for turn in range(2)]
        try:
            more_rounds()
            yield
            more_rounds()
        finally:
            stop.set()
    for terminal in terminals:
        terminal.result()
    wagers = [row for row in casinos[0].rows("wagers") if row["source"] == "live"]
    recorded = [row["round"] for row in wagers if (row["table"], row["wager"]) == ("TCP-1", "ante")]
    assert sorted(recorded) == sorted(answered)
    casinos[0].run("verify")


def kill(*pids):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)  # each leads a process group


def metric(casino, name):
    time.sleep(0.1)
    lines = casino.request("GET", "/metrics/").text.splitlines()
    return next((float(line.split()[-1]) for line in lines if line.startswith(name)), None)


def a_royal_is_flagged(casino, meanwhile=lambda: None):
    flagged = 'pitbook_open_flags{kind="over_cap"}'
    before = eventually(lambda: (metric(casino, flagged) is not None) and [metric(casino, flagged)])[0]
    assert eventually(lambda: casino.settle(ROYAL, "LIR-1", key=f"royal {before}").status == 201)
    meanwhile()
    eventually(lambda: metric(casino, flagged) == before + 1)


def test_a_real_worker_flags_rolls_up_and_reports_on_itself(running):
    a_royal_is_flagged(running)
    eventually(lambda: metric(running, "pitbook_entries_to_roll_up") == 0)
    assert (metric(running, "pitbook_held_payouts "), metric(running, "pitbook_settlement_seconds_count")) == (1, 1)
    assert metric(running, 'pitbook_job_lag_seconds{job="flag_large_payouts"}') is not None
    probes = [running.request("GET", path, headers={"Host": "192.0.2.7"}) for path in ("/health/", "/ready/")]
    assert [probe.status for probe in probes] == [200, 200]
    assert running.request("GET", "/metrics/", headers={"X-Forwarded-For": "203.0.113.9"}).status == 403


@pytest.mark.parametrize("part", ["gunicorn", "celery"])
def test_up_restarts_a_child_that_is_killed(running, part):
    with under_load(running):
        victims = running.children(part)
        assert victims
        kill(*victims)
    a_royal_is_flagged(running)


def test_postgresql_killed_gets_a_503_and_comes_back(running):
    with under_load(running):
        running.server.send_signal(signal.SIGSTOP)  # so that it stays down for a moment
        try:
            kill(running.postmaster)
            refusal = eventually(lambda: (ready := running.request("GET", "/ready/")).status == 503 and ready)
            assert (refusal.headers["Retry-After"], running.request("GET", "/health/").status) == ("1", 200)
        finally:
            running.server.send_signal(signal.SIGCONT)
    a_royal_is_flagged(running)


def test_no_web_thread_fails_after_postgresql_has_dropped_its_connections(running):
    def wall_displays():
        with ThreadPoolExecutor(8) as browsers:
            return {page.status for page in browsers.map(running.request, ["GET"] * 40, ["/jackpots/stud/"] * 40)}

    with running.connect() as database:
        assert wall_displays() == {200}
        others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        database.execute(f"SELECT pg_terminate_backend(pid, 10000) {others}")
    assert wall_displays() == {200}


def test_every_job_keeps_its_schedule_while_reconciling_and_exporting_are_stuck(running):
    with running.connect() as database, running.connect() as watcher:

        def pulses():
            return dict(watcher.execute("SELECT job, at FROM casino_pulse WHERE job <> 'reconcile'").fetchall())

        with database.transaction():
            database.execute("LOCK reports_run, reports_export")
            eventually(lambda: watcher.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount >= 2)
            for _ in range(2):  # by which time each has been sent again
                before = pulses()
                assert running.settle(ROYAL | {"house_cards": ["2D", "7C"]}, "LIR-1").status == 201
                eventually(lambda before=before: all(at > before[job] for job, at in pulses().items()))
            assert watcher.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount <= places_for_a_sweep() + 1


def test_a_lock_held_too_long_gets_a_503_and_the_retry_pays_once(running):
    with under_load(running), running.connect() as database, database.transaction():
        database.execute("SELECT FROM ledger_book WHERE name = 'table/TCP-1' FOR UPDATE")
        refusal = running.settle()
        assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")


def test_closing_days_approving_paytables_and_voiding_get_through_live_play(running):
    with under_load(running):
        running.python(PIT_WORK)
    kinds = [row["kind"] for row in running.rows("exceptions")]
    assert (kinds.count("void"), kinds.count("paytable")) == (2, 2)
    assert "deadlock" not in (running.home / "postgres.log").read_text()


def test_play_goes_on_while_redis_is_down_and_the_jobs_catch_up_once_it_is_wiped(running):
    (redis,) = running.children("redis-server|valkey-server")
    os.kill(redis, signal.SIGSTOP)
    try:
        with under_load(running):
            pass
        a_royal_is_flagged(running, meanwhile=lambda: kill(redis))
    finally:
        kill(redis)


def test_the_cage_a_counted_table_and_a_machine_book_each_thing_once_whatever_is_killed(running):
    setup = json.loads(running.python(THE_REST_OF_THE_FLOOR))
    running.tokens |= setup["tokens"]
    cashier = {"Cookie": f"sessionid={setup['session']}; csrftoken={'x' * 32}"}
    cashier["Content-Type"] = "application/x-www-form-urlencoded"
    done, stop = Counter(), Event()

    def sell_chips():
        sale = {"csrfmiddlewaretoken": _mask_cipher_secret("x" * 32), "amount": "20", "paid_by": "cash"}
        until_answered(lambda: running.request("POST", "/admin/cage/window/sell_chips/", urlencode(sale), cashier), 302)

    def post(table, path, body):
        key = uuid.uuid4().hex
        return json.loads(until_answered(lambda: running.post(table, path, body, key), 200, 201).text)

    def play_a_hand():
        round = post("VP-1", "tables/VP-1/rounds/", {"hands": [{"stake": 1}]})["id"]
        if post("VP-1", f"rounds/{round}/actions/", {"seat": 1, "action": "hold"})["state"] == "open":
            post("VP-1", f"rounds/{round}/actions/", {"seat": 1, "action": "collect"})

    def keep_on(name, work):
        while not stop.is_set():
            work(), done.update([name]), time.sleep(0.05)

    def more_of_each():
        before = done.copy()
        eventually(lambda: all(done[name] > before[name] + 2 for name in works))

    works = {
        "cage": sell_chips,
        "note": lambda: post("DICE-1", "tables/DICE-1/buy-in/", {"amount": 20}),
        "round": play_a_hand,
    }
    with ThreadPoolExecutor(3) as pool:
        staff = [pool.submit(keep_on, *work) for work in works.items()]
        try:
            more_of_each(), kill(*running.children("gunicorn"))
            more_of_each(), kill(running.postmaster)
            more_of_each()
        finally:
            stop.set()
            [each.result() for each in staff]
    with running.connect() as database:
        booked = database.execute(
            "SELECT e.kind, count(*) FROM ledger_entry e JOIN ledger_book b ON b.id = book_id WHERE (b.name, e.kind) IN"
            " (('cage', 'cage'), ('table/DICE-1', 'note'), ('table/VP-1', 'round')) GROUP BY 1"
        )
        assert dict(booked.fetchall()) == done
    running.run("verify")


def test_a_power_cut_loses_no_round_and_an_open_one_keeps_its_cards(running):
    opened = json.loads(running.settle({"hands": [{"stake": 5}]}, "TCP-2").text)
    with under_load(running):
        everything = [running.postmaster, *running.children()]
        running.server.kill()
        kill(*everything)
        running.server.communicate()
        pid_file = running.home / "postgres/postmaster.pid"  # after a reboot, its number is some stranger's
        pid_file.write_text("\n".join([str(os.getpid()), *pid_file.read_text().split("\n")[1:]]))
        running.up()
    ended = json.loads(running.post("TCP-2", f"rounds/{opened['id']}/actions/", {"seat": 1, "action": "play"}).text)
    assert (ended["state"], ended["hands"][0]["cards"]) == ("settled", opened["hands"][0]["cards"])


def test_two_machines_share_one_database_and_carry_on_when_one_dies(running, casino_in):
    host, password, broker = running.services
    shared = {
        "DATABASE_URL": f"postgresql://pitbook:{password}@{host.replace('/', '%2F')}/pitbook",
        "REDIS_URL": broker,
        "PITBOOK_SECRET_KEY": (running.home / "secret.key").read_text(),
        "PITBOOK_SIGNING_KEY_FILE": str(running.home / "signing.key"),
    }
    running.run("export", "public-key")  # which makes the key
    second = casino_in(**shared).up()
    second.tokens = running.tokens
    assert second.run("export", "public-key").out == running.run("export", "public-key").out
    with under_load(running, second):
        a_royal_is_flagged(second)
        second.server.kill()
    a_royal_is_flagged(running)
    assert not (second.home / "postgres").exists()


def test_a_backup_taken_during_play_restores_whole_with_its_key(running, casino_in, tmp_path):
    with under_load(running):
        already = set(answered)
        running.run("backup", tmp_path / "casino.backup")
    restored = casino_in()
    restored.run("export", "public-key")  # leaves a casino that is set up, but has no data
    assert "Sound" in restored.run("restore", tmp_path / "casino.backup").out
    assert already <= {row["round"] for row in restored.rows("wagers")}
    assert (restored.home / "signing.key").read_text() == (running.home / "signing.key").read_text()
    assert "has data" in restored.run("restore", tmp_path / "casino.backup", status=2).errors
