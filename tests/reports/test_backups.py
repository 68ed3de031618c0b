"""Backups of books that do not verify."""

import io
from contextlib import nullcontext

import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction
from django.utils.timezone import now

from casino.approvals.procedures import sign
from casino.models import TrailEntry
from ledger.models import Entry, Void
from ledger.rounds.voids import ask_to_void
from reports.evidence.checkpoints import checkpoint_now
from reports.evidence.database import check_books
from reports.flags.casework import close_flag
from reports.models import Flag
from tests.support.floor import behind_the_triggers, refused, report, run
from tests.support.play import PAIR_OF_SEVENS, STUD_DEALER, STUD_ROYAL, deal


def entry(book, number):
    return f"(SELECT id * 10000000000 + {number} FROM ledger_book WHERE name = '{book}')"


CHANGED = f"UPDATE ledger_entry SET line = replace(line, '7H', 'AH') WHERE id = {entry('table/TCP-1', 2)}"
UNREADABLE = f"UPDATE ledger_entry SET line = 'x' WHERE id = {entry('table/TCP-1', 2)}"
VOID_DELETED = f"DELETE FROM ledger_entry WHERE id = {entry('table/TCP-1', 3)}"
POOL_UNREADABLE = f"UPDATE ledger_entry SET line = 'x' WHERE id = {entry('pool/stud', 1)}"
CHECKPOINT_CHANGED = "UPDATE reports_checkpoint SET document = replace(document, 'Audit', 'Other')"


@pytest.fixture
def file(floor, tmp_path):
    """Where to back up a casino with a voided round, a jackpot and a checkpoint."""
    void = ask_to_void(floor.settle("TCP-1", PAIR_OF_SEVENS), "Wrong seat", by=floor.dealer, now=now())
    sign(void, by=floor.shift_manager, now=now())
    floor.settle("STUD-1", deal(STUD_DEALER, STUD_ROYAL))
    checkpoint_now("Audit", by=floor.auditor, now=now())
    run("reconcile")
    connection.check_constraints()  # now, as a commit would have
    return tmp_path / "casino.backup"


@pytest.fixture
def lose_the_casino(monkeypatch):
    """Within the test's own transaction, whose connection `restore` must therefore leave open."""

    def lose_the_casino():
        connection.cursor().execute("SET CONSTRAINTS ALL IMMEDIATE; DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")

    monkeypatch.setattr("reports.management.commands.restore.database", lambda **_: nullcontext())
    return lose_the_casino


def back_up(file, *options):
    call_command("backup", str(file), *options, stdout=io.StringIO(), stderr=(said := io.StringIO()))
    return said.getvalue()


def flagged():
    return list(Flag.objects.filter(kind="books").order_by("id").values_list("reason", flat=True))


def on_the_trail(action):
    return TrailEntry.objects.get(action=action).after["faults"]


def test_a_backup_of_sound_books_says_so(file):
    assert (run("backup", file).splitlines()[-1][:6], flagged()) == ("Sound:", [])


@pytest.mark.parametrize(
    ("damage", "says"),
    [
        (CHANGED, "table/TCP-1, entry 2: "),
        (UNREADABLE, "table/TCP-1, entry 2: it cannot be read"),
        (CHECKPOINT_CHANGED, "was changed: its signature does not match"),
    ],
    ids=["changed", "unreadable", "checkpoint"],
)
def test_a_backup_says_what_it_found_and_one_fault_is_one_flag(file, damage, says):
    behind_the_triggers(damage)
    said = back_up(file)
    assert (says in said, "--accept-faults" in said, file.exists()) == (True, True, True)
    (reason,) = on_the_trail("Faults found in a backup")
    back_up(file), run("reconcile")
    assert (flagged(), says in reason) == ([reason], True)


def test_a_backup_finds_what_verify_finds(file):
    behind_the_triggers(POOL_UNREADABLE, CHANGED)
    faults = [f"FAULT: {fault}" for fault in check_books()[0].faults]
    assert (len(faults), back_up(file).splitlines()[:-1]) == (3, faults)  # the third is at the pool's table


def test_a_backup_says_when_its_key_is_not_the_one_that_signs_the_books(file, settings):
    assert back_up(file) == ""
    settings.SIGNING_KEY_FILE = settings.SIGNING_KEY_FILE.with_name("made-in-a-mistyped-folder.key")
    assert "another signed the latest checkpoint" in back_up(file)


def test_a_restore_leaves_an_open_flag_though_the_faults_own_was_closed(floor, file, lose_the_casino):
    behind_the_triggers(CHANGED)
    run("reconcile")
    close_flag(Flag.objects.get(kind="books"), "A failing disk.", by=floor.shift_manager, now=now())
    run("backup", file)
    lose_the_casino()
    with refused("bad_backup", match="--accept-faults"):
        run("restore", file)
    run("restore", file, "--accept-faults")
    still_open = Flag.objects.get(kind="books", state="open")
    assert still_open.reason == "The casino was restored from casino.backup with 1 fault in its books."


def test_faulty_books_are_restored_whole_when_asked_and_each_fault_is_flagged(file, lose_the_casino):
    balances = report("trial-balance")
    behind_the_triggers(UNREADABLE, CHECKPOINT_CHANGED)
    lines = list(Entry.objects.order_by("id").values_list("line"))
    back_up(file)
    lose_the_casino()
    said = run("restore", file, "--accept-faults")
    assert (said.count("FAULT: "), "Sound" in said) == (2, False)
    assert (list(Entry.objects.order_by("id").values_list("line")), report("trial-balance")) == (lines, balances)
    run("reconcile")
    assert flagged()[:-1] == on_the_trail("Faults accepted in a restore")
    assert [reason.split()[0] for reason in flagged()[:-1]] == ["table/TCP-1,", "Checkpoint"]


def test_an_entry_that_was_deleted_from_under_its_void_does_not_stop_a_restore(file, lose_the_casino):
    behind_the_triggers(VOID_DELETED)
    assert back_up(file, "--no-verify") == ""
    lose_the_casino()
    run("restore", file, "--accept-faults")
    assert flagged()[:-1] == [
        "table/TCP-1, entry 3: it is missing, though rows of it remain.",
        "A row of ledger_void names a row of ledger_entry that is missing.",
    ]
    void = Void.objects.get()
    void.pk, void.seat = None, 3
    connection.cursor().execute("SET CONSTRAINTS ALL IMMEDIATE")
    with pytest.raises(IntegrityError, match="foreign key"), transaction.atomic():
        void.save()


def test_damage_that_stops_the_check_itself_costs_no_backup(file, monkeypatch):
    monkeypatch.setattr("ledger.journal.audit.approved_versions", lambda: 1 / 0)
    assert ("could not be checked to the end" in back_up(file), file.exists(), len(flagged())) == (True, True, 1)


def test_a_casino_with_nothing_in_it_never_costs_the_last_good_backup(db, tmp_path):
    (nightly := tmp_path / "nightly").write_text("the last good one")
    with refused("casino_is_empty"):
        back_up(nightly)
    assert nightly.read_text() == "the last good one"
