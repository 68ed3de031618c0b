"""Long commands, killed half way or out of room."""

import resource
import sys
import zipfile
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from tests.support.play import WORKED
from tests.support.processes import Casino, eventually


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "log.csv"
    with path.open("w") as file:
        file.write("round,played_at,table,paytable,stake,decisions\n")
        file.writelines(f"{number},2026-03-14 20:00,BIG,three-card-poker,5,fold\n" for number in range(25_000))
    return path


@pytest.fixture(scope="module")
def casino(tmp_path_factory):
    casino = Casino(tmp_path_factory.mktemp("interrupted") / "casino")
    try:
        yield casino.up("--only=web")
    finally:
        casino.down()


def killed(process, when):
    eventually(when)
    process.kill()
    process.communicate()
    assert process.returncode < 0, "It finished before it could be killed."


def has_a_file_open_in(folder, process):
    with suppress(FileNotFoundError):
        return any(link.readlink().parent == folder for link in Path(f"/proc/{process.pid}/fd").iterdir())


@pytest.mark.parametrize("stage", ["postgres.new/base", "postgres/postmaster.pid"])
def test_a_first_start_that_is_killed_leaves_nothing_half_done(casino_in, stage):
    casino = casino_in()
    killed(casino.spawn("import", WORKED, "--add-tables"), when=(casino.home / stage).exists)
    assert "Imported 29 rounds" in casino.run("import", WORKED, "--add-tables").out
    assert not (casino.home / "postgres/postmaster.pid").exists()


def test_an_import_that_is_killed_writes_nothing(casino, log):
    importing = casino.spawn("import", log, "--add-tables")
    killed(importing, when=lambda: "Importing" in importing.stderr.readline())
    assert casino.rows("wagers") == []
    assert "Imported 25,000 rounds" in casino.run("import", log, "--add-tables").out


def test_nor_does_an_import_of_counts(casino, tmp_path):
    days = [date(2020, 1, 1) + timedelta(days) for days in range(600)]
    rows = (f"{day},C-{table},craps,900,90\n" for table in range(10) for day in days)
    (counts := tmp_path / "counts.csv").write_text("".join(["gaming_day,table,game,drop,win\n", *rows]))
    command = "import", counts, "--kind=counts", "--add-tables"
    with casino.connect() as database:
        is_writing = "SELECT FROM pg_locks WHERE relation = 'ledger_entry'::regclass AND mode = 'RowExclusiveLock'"
        killed(casino.spawn(*command), when=lambda: database.execute(is_writing).rowcount)
    assert "Imported 6,000 counts" in casino.run(*command).out


@pytest.mark.skipif(sys.platform != "linux", reason="It watches the command through /proc.")
@pytest.mark.parametrize("command", [("export", "wagers", "--format=xlsx", "--output"), ("backup",)])
def test_a_file_whose_command_is_killed_or_runs_out_of_room_never_appears(casino, log, tmp_path, command):
    casino.run("import", log, "--add-tables")
    (output := tmp_path / "output").write_text("the last good one")
    full = casino.spawn(
        *command, output, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
    )
    assert (full.communicate()[1].endswith("File too large.\n"), full.returncode, [*tmp_path.iterdir()]) == (
        True,
        2,
        [output],
    )
    writing = casino.spawn(*command, output)
    killed(writing, when=lambda: has_a_file_open_in(tmp_path, writing))
    assert (output.read_text(), [*tmp_path.iterdir()]) == ("the last good one", [output])


@pytest.mark.parametrize("command", ["verify", "reconcile", "backup nightly", "export evidence --output=pack.zip"])
def test_a_command_that_vouches_for_a_casino_never_makes_one(casino_in, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    mistyped = casino_in("hoem")
    assert mistyped.run(*command.split(), status=2).errors.startswith(f"There is no casino in {mistyped.home}.")
    assert [*tmp_path.iterdir()] == []


@pytest.mark.parametrize("command", ["verify", "reconcile"])
def test_nor_does_it_make_one_in_a_mistyped_database(casino, casino_in, command):
    with casino.connect() as server:
        server.execute(f"CREATE DATABASE to_{command}")
        empty = make_conninfo(server.info.dsn, password=server.info.password, dbname=f"to_{command}")
    said = casino_in(DATABASE_URL=empty).run(command, status=2).errors
    assert said.startswith(f"There is no casino in the database to_{command}.")
    with psycopg.connect(empty) as database:
        assert not database.execute("SELECT FROM pg_tables WHERE schemaname = 'public'").rowcount


def test_a_restore_refuses_changed_books_and_mends_a_wrong_roll_up(casino_in, tmp_path):
    first, second = casino_in("first"), casino_in("second")
    first.run("import", WORKED, "--add-tables")
    balances = first.rows("trial-balance")
    first.python("from reports.models import AccountTotal; AccountTotal.objects.first().delete()")
    first.run("backup", tmp_path / "good")
    with zipfile.ZipFile(tmp_path / "good") as good, zipfile.ZipFile(tmp_path / "bad", "w") as bad:
        for name in good.namelist():
            bad.writestr(name, good.read(name).replace(b"8H 5D 2S", b"AH AD AS"))
    assert "history/TCP-1, entry 1" in second.run("restore", tmp_path / "bad", status=2).errors
    assert "There is no casino" in second.run("verify", status=2).errors
    second.run("restore", tmp_path / "good")
    assert second.rows("trial-balance") == balances


def test_a_role_with_the_documented_grants_can_work_but_cannot_lift_a_trigger(casino, casino_in, tmp_path):
    with casino.connect() as owner:
        owner.execute("CREATE ROLE app LOGIN PASSWORD 'app'")
        limited = casino_in(DATABASE_URL=f"postgresql://app:app@{owner.info.host.replace('/', '%2F')}/pitbook")
        assert "grant again" in limited.run("verify", status=2).errors
        owner.execute("GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO app")
    limited.run("import", WORKED, "--add-tables"), limited.run("backup", tmp_path / "backup")
    lift = "from casino import sql; sql.execute('ALTER TABLE ledger_entry DISABLE TRIGGER USER')"
    assert "must be owner" in limited.run("shell", "-c", lift, status=2).errors
