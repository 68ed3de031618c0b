"""What each release stored still opens whole, whether it is restored or upgraded where it stands."""

import gzip
import json
import zipfile
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache
from itertools import product

import psycopg
import pytest
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone
from django.utils.timezone import now
from psycopg.conninfo import make_conninfo

from casino import models
from casino.admin.pages import url
from casino.approvals.procedures import sign, waiting
from casino.codes import folded
from casino.launcher.locks import locked
from casino.models import Staff
from casino.sql import Lock
from games.models import Paytable
from games.paytables.files import shipped_paytables
from ledger.models import Entry, OpenRound, Player, Refit, Stint, Table, Wager
from reports.exports.models import content_of
from reports.flags.casework import close_flag
from reports.models import ClosedMonth, Flag
from tests.support.accounts import added_up, figures
from tests.support.floor import PASSWORD, Terminal, faults, report, run
from tests.support.forms import submit
from tests.support.play import RELEASES
from tests.support.processes import Casino, eventually

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def corrected(trial_balance):
    """Release 1.0.0 gave a hand log's win as income, beside the count that already held it."""
    return [
        row | {"type": "Evidence"} if "code" not in row and row["book"].startswith("history/") else row
        for row in trial_balance
    ]


def of(*releases):
    upgrades = [
        pytest.param(each, id=f"{each[0].name} {each[1]}") for each in product(releases, ["restored", "in place"])
    ]
    return pytest.mark.parametrize("night", upgrades, indirect=True)


@pytest.fixture(scope="module")
def upgraded(django_db_modify_db_settings, tmp_path_factory):
    """Each is made once, in whatever order the tests come."""
    return cache(lambda release, way: upgrade(release / "busy-night", way, tmp_path_factory.mktemp("upgraded")))


def upgrade(night, way, home):
    casino = as_it_was(night, way, home)
    casino.run("verify", f"--key={night / 'casino.pub'}", f"--since={night / 'pack.zip'}")
    return night, home


def as_it_was(night, way, home):
    """A release's busy night, in a database beside the tests' own."""
    server = {name.lower(): connection.settings_dict[name] for name in ("HOST", "USER", "PASSWORD")}
    with psycopg.connect(dbname="postgres", autocommit=True, **server) as postgres:
        postgres.execute(f"CREATE DATABASE {home.name}")
    casino = Casino(home, DATABASE_URL=make_conninfo(dbname=home.name, **server))
    if way == "restored":
        casino.run("restore", night / "casino.backup")
    else:
        with psycopg.connect(dbname=home.name, **server) as database:
            database.execute(gzip.decompress((night / "database.sql.gz").read_bytes()))
        with zipfile.ZipFile(night / "casino.backup") as backup:
            for name, text in json.loads(backup.read("backup.json"))["files"].items():
                (home / name).write_text(text)
    return casino


@pytest.fixture
def night(request, upgraded, django_db_blocker, settings, monkeypatch):
    """Puts the test inside that casino, and takes back what it does there."""
    night, home = upgraded(*request.param)
    settings.SECRET_KEY, settings.SIGNING_KEY_FILE = (home / "secret.key").read_text(), home / "signing.key"
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    with django_db_blocker.unblock():
        connection.close()
        monkeypatch.setitem(connection.settings_dict, "NAME", home.name)
        with transaction.atomic():
            yield night
            transaction.set_rollback(True)
        connection.close()


@pytest.fixture
def kept(night):
    return json.loads((night / "kept.json").read_text())


@each_release
@pytest.mark.parametrize("folder", ["", "busy-night"])
def test_its_evidence_packs_verify(release, folder):
    assert run("verify", release / folder / "pack.zip", f"--key={release / folder / 'casino.pub'}").startswith("Sound")


@each_release
def test_its_backup_restores_whole_and_its_open_round_plays_on(release, casino_in):
    casino = casino_in()
    casino.run("restore", release / "casino.backup")
    then = json.loads((release / "trial-balance.json").read_text())["rows"]
    assert [{column: row[column] for column in then[0]} for row in casino.rows("trial-balance")] == corrected(then)
    casino.python(
        "from django.utils.timezone import now; from ledger.models import OpenRound; from ledger.rounds import play\n"
        "recall = play.settle_if_abandoned(OpenRound.objects.get().pk, idle_since=now(), now=now())\n"
        "assert recall.results[0].hand == 'pair'"
    )
    casino.run("verify", f"--key={release / 'casino.pub'}", f"--since={release / 'pack.zip'}")


def test_nothing_upgrades_it_while_it_runs_and_a_backup_is_still_its_own(
    django_db_modify_db_settings, tmp_path_factory
):
    night, home = RELEASES[0] / "busy-night", tmp_path_factory.mktemp("running")
    casino = as_it_was(night, "in place", home)
    with locked(home / "web.lock"):
        for command in (["reconcile"], ["up", "--only=beat"]):
            assert "An older Pitbook is running" in casino.run(*command, status=2).errors
    with psycopg.connect(casino.environment["DATABASE_URL"], autocommit=True) as upgrading:
        upgrading.execute("SELECT pg_advisory_lock(%s)", [int(Lock.MIGRATIONS)])
        backup = casino.spawn("backup", home / "late.backup")
        eventually(
            lambda: upgrading.execute("SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted").rowcount
        )
    assert "copied as it is" in backup.communicate()[1]
    with zipfile.ZipFile(home / "late.backup") as late, zipfile.ZipFile(night / "casino.backup") as own:
        ours, its = (json.loads(each.read("backup.json")) for each in (late, own))
        entries = [sorted(each.read("tables/ledger_entry.tsv").split()) for each in (late, own)]  # in any order
    assert entries[0] == entries[1] != []
    assert (ours["casino"], ours["migrations"]) == (its["casino"], its["migrations"])
    assert {table: set(columns) for table, columns in ours["tables"].items()} == {
        table: set(columns) for table, columns in its["tables"].items()
    }


@of(*RELEASES)
def test_every_report_has_the_rows_that_it_had(night, kept, monkeypatch):
    if "ended" in kept:
        monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat(kept["ended"]))
    for name, rows in json.loads(gzip.decompress((night / "reports.json.gz").read_bytes())).items():
        today = [{column: row[column] for column in rows[0]} if rows else row for row in report(name)]
        if name == "flags":
            del today[len(rows) :]  # those that the upgrade raises have tests of their own
        if name == "par-sheet":
            today = [row for row in today if row["paytable"] in {each["paytable"] for each in rows}]
        if name == "trial-balance":
            rows = corrected(rows)
        for row in rows if name == "access" else ():
            if row["state"] == "inactive":
                row["signs_in_with"] = row["signs_in_with"].removesuffix(", token")
        assert today == [pytest.approx(row) for row in rows], name


@of(*RELEASES)
def test_its_counts_are_revenue_that_ties_to_its_journal(night):
    at_tables = [row for row in report("revenue") if row["game"] not in ("video_poker", "slots")]
    assert added_up(at_tables, "win") == added_up(report("master-games"), "win") != 0
    for day in Entry.objects.values_list("booked_on", flat=True).distinct():
        assert figures(day, day).differences == figures(day).differences == []


@of(RELEASES[0])
def test_its_references_become_players_with_no_name_whose_play_sums_to_its_hold(night):
    played = {folded(reference) for reference in Wager.objects.exclude(player="").values_list("player", flat=True)}
    assert played
    assert played <= set(Player.objects.filter(name="").values_list("key", flat=True))
    for column in ("staked", "win", "theoretical", "decisions"):
        players, hold = (sum(Decimal(row[column]) for row in report(name)) for name in ("players", "hold"))
        assert players == hold


@of(RELEASES[0])
def test_it_gains_the_paytables_that_have_been_shipped_since(night):
    assert set(Paytable.objects.values_list("name", flat=True)) >= set(shipped_paytables())


@of(*RELEASES)
def test_each_stored_retry_gets_its_first_answer_and_books_nothing(kept):
    before = report("trial-balance")
    for retry in kept["retries"]:
        terminal = Terminal(retry["table"], kept["tokens"][retry["table"]])
        answer = terminal.post(retry["path"], key=retry["key"], **retry["body"])
        assert (answer.status_code, answer.content.decode()) == (retry["status"], retry["answer"])
    assert report("trial-balance") == before


@of(*RELEASES)
def test_its_passwords_tokens_and_filed_reports_still_work(kept):
    assert Client().post("/admin/login/", {"username": "pit_boss", "password": PASSWORD}).status_code == 302
    filed = Client().get("/api/v1/exports/1/", headers={"Authorization": f"Bearer {kept['auditor_token']}"})
    assert filed.getvalue().startswith(b"%PDF")


@of(*RELEASES)
def test_what_was_under_way_is_carried_through(kept):
    terminals = {code: Terminal(code, token) for code, token in kept["tokens"].items()}
    for open_round in OpenRound.objects.all():
        terminals[open_round.table.code].round = {"id": open_round.reference}
    stud, by_hand, machine = (terminals[code] for code in ("STUD-3", "LIR-1", "VP-1"))
    stud.act("fold", 4), machine.act("pick", position=1), machine.act("collect")
    by_hand.act("ride"), by_hand.act("pull", 2), by_hand.act("show", None, cards="3C")
    by_hand.act("show", cards="JS 4D 9H"), by_hand.act("show", 2, cards="2S 7D KH")
    nets = [[hand["net"] for hand in terminal.round["hands"]] for terminal in (stud, by_hand, machine)]
    assert nets == [["29.00", "-5.00"], ["15.00", "-11.00"], ["5.00"]]

    if keyed := terminals.get("BJ-1"):
        booked = keyed.ok(f"/rounds/{keyed.round['id']}/book/")
        assert (booked["hands"][0]["net"], booked["undone"][0]["was"]) == ("10.00", "9D")

    staff = Staff.objects.in_bulk(field_name="username")
    for payout in waiting().filter(kind="payout"):
        sign(payout, by=staff["shift_manager"], now=now())
    sign(sign(waiting().get(kind="slip"), by=staff["pit_boss"], now=now()), by=staff["cashier"], now=now())
    assert (waiting().count(), OpenRound.objects.count(), faults()) == (0, 0, [])


@of(RELEASES[0])
def test_who_dealt_each_refit_and_the_cap_are_filled_in_from_the_trail(night):
    stints = list(Stint.objects.filter(table__code="TCP-1").order_by("id"))
    assert [stint.dealer.username for stint in stints] == ["dealer", "second_dealer", "dealer", "dealer"]
    assert stints[0].ended_at == stints[1].began_at < stints[1].ended_at < stints[2].began_at
    assert stints[2].ended_at == stints[2].table.sessions.last().closed_at
    still_dealing = Stint.objects.filter(ended_at=None).values_list("table", "dealer")
    assert set(still_dealing) == set(Table.objects.exclude(dealer=None).values_list("pk", "dealer"))
    refit = Refit.objects.get()
    assert (refit.table.code, refit.paytable.name, refit.dealt_by) == ("TCP-2", "three-card-poker-online", "server")
    casino, change = models.Casino.get(), models.CapChange.objects.get()
    assert [casino.cap_at(change.at + timedelta(seconds=n)) for n in (-1, 0)] == [50_000_00, 60_000_00]


@of(RELEASES[0])
def test_a_leaver_loses_their_table_and_token_and_a_mistyped_password_is_forgotten(night):
    assert (Table.objects.get(code="STUD-3").dealer, Staff.objects.get(username="leaver").token_digest) == (None, "")
    with connection.cursor() as cursor:
        cursor.execute("SELECT a::text FROM axes_accessattempt a")
        assert "secret passphrase" not in str(cursor.fetchall())


@of(RELEASES[0])
def test_it_is_told_of_its_multiplied_chips_and_of_a_round_that_no_session_covers(night):
    chips, late = report("flags")[-2:]
    assert "they were 1.00, 5.00, 25.00, 100.00, 500.00. They are now 100.00, 500.00, 2500.00," in chips["reason"]
    assert (late["kind"], late["table"]) == ("no_session", "STUD-2")
    browser = Client()
    browser.force_login(Staff.objects.get(username="administrator"), "django.contrib.auth.backends.ModelBackend")
    page = browser.get(url("flag", Flag.objects.get(cause="denominations").pk))
    assert [button.url for button in page.context["buttons"]] == [url("casino")]


@of(RELEASES[0])
def test_its_flags_cover_their_days_and_a_closed_one_stays_closed(night):
    before = report("flags")
    run("reconcile", "--rebuild")
    peek = Flag.objects.get(kind="advantage_play")
    assert (peek.first_day, peek.last_day) == (date(2026, 11, 2), date(2026, 11, 4))
    assert [(row["kind"], row["table"], row["state"]) for row in report("flags")] == [
        (row["kind"], row["table"], row["state"]) for row in before
    ]


@of(RELEASES[0])
def test_a_flag_of_its_that_is_closed_is_not_raised_again_for_its_earlier_days(night):
    close_flag(Flag.objects.get(kind="advantage_play"), "Barred", by=Staff.objects.get(username="pit_boss"), now=now())
    run("reconcile", "--rebuild")
    assert Flag.objects.get(kind="advantage_play").finding == "Barred"


@of(*RELEASES)
def test_what_it_had_scheduled_can_be_withdrawn(night):
    browser = Client()
    browser.force_login(Staff.objects.get(username="shift_manager"), "django.contrib.auth.backends.ModelBackend")
    for change in browser.get(url("index")).context["scheduled"]:
        submit(browser, change.tasks[0].url, reason="Not needed")
    withdrawn = [row["kind"] for row in report("exceptions") if row["detail"] == "Not needed"]
    assert sorted(withdrawn) == ["limits_withdrawn", "paytable_withdrawn"]


@of(*RELEASES[1:])
def test_its_barred_player_is_barred_and_its_closed_months_pack_verifies(kept, tmp_path):
    assert Terminal("TCP-1", kept["tokens"]["TCP-1"]).post("take-seat/", seat=6, player="M8").status_code == 403
    (pack := tmp_path / "month.zip").write_bytes(b"".join(content_of(ClosedMonth.objects.get().pack)))
    assert run("verify", pack).startswith("Sound")
