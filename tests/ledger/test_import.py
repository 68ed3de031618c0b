import csv
import json
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from ledger.handlogs import importing
from ledger.models import Entry, Round, Table
from reports.checks.naming import FADED
from tests.support.floor import faults, refused, report, run
from tests.support.play import WORKED, rows_of

UCI = Path(__file__).parents[3] / "shared/handlogs/uci-let-it-ride.csv"


def changed(tmp_path, old, new):
    assert old in WORKED.read_text()
    (path := tmp_path / "changed.csv").write_text(WORKED.read_text().replace(old, new))
    return path


def test_the_worked_hands_go_into_the_ledger_once(db):
    assert "Imported 29 rounds (48 hands), a house win of -£645,727.28" in run("import", WORKED, "--add-tables")
    assert "Skipped 29 rounds" in run("import", WORKED)
    assert Round.objects.count() == 29
    over = {(row["round"], int(row["seat"])) for row in rows_of(WORKED) if row["expected_over_cap"] == "true"}
    assert {(flag["round"], flag["seat"]) for flag in report("flags")} == over
    assert not faults()


def test_any_text_reaches_the_ledger_as_it_was_written(db, tmp_path):
    names = ['"', "\\", "\\.", "\\N", '\\"', "],[", "a\\nb", "NULL", "Łukasz, Ελένη", "a\u2028b", "🂡"]
    with (path := tmp_path / "odd.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [["round", "player", "dealer", "played_at", "table", "paytable", "stake", "decisions"]]
            + [[name, name, name, "2026-03-14 20:00", "T", "three-card-poker", 5, "fold"] for name in names]
        )
    run("import", path, "--add-tables")
    assert [(row["round"], row["player"], row["dealer"]) for row in report("wagers")] == [(n, n, n) for n in names]
    assert not faults()


def test_a_dry_run_writes_nothing(db):
    assert "Would import 29 rounds" in run("import", WORKED, "--add-tables", "--dry-run")
    assert not Table.objects.exists()


def test_a_bad_last_row_undoes_the_batches_already_written(db, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "BATCH", 5)
    with refused("bad_hand_log", "line 49 .round W29., column playoff"):
        run("import", changed(tmp_path, "double 5H 6H", "double 5H 5H"), "--add-tables")
    assert not Entry.objects.exists()
    assert not Table.objects.exists()


def test_the_same_round_with_other_content_is_refused(db, tmp_path):
    run("import", WORKED, "--add-tables")
    with refused("bad_hand_log", "round W01.*already in the ledger, with other stakes"):
        run("import", changed(tmp_path, ",1,100,,8H", ",1,200,,8H"))


def test_an_unknown_table_is_refused_without_add_tables(db):
    with refused("bad_hand_log", "There is no table “TCP-1”"):
        run("import", WORKED)


def test_history_moves_no_jackpot_and_no_chips_and_holds_no_payout(floor):
    floor["STUD-1"], floor["LIR-1"]
    run("import", WORKED, "--add-tables")
    assert floor.pool.meter == 50_000_00
    assert floor.balances("table/STUD-1") == {"chips": 10_000_00, "cage": -10_000_00}
    assert {row["state"] for row in report("large-payouts")} == {"imported"}


def test_a_round_outside_the_limits_is_recorded_and_flagged(floor, tmp_path):
    floor["TCP-1"]
    run("import", changed(tmp_path, ",1,100,,8H", ",1,600,,8H"), "--add-tables")
    (flag,) = [flag for flag in report("flags") if flag["kind"] == "outside_limits"]
    assert (flag["round"], flag["reason"]) == ("W01", "Ante of 600.00 is outside the limits of 1.00 to 500.00.")


def test_the_upload_page_previews_and_then_imports_once(floor):
    browser = floor.browser("administrator")
    preview = browser.post(
        "/admin/import/", {"file": SimpleUploadedFile("log.csv", WORKED.read_bytes()), "add_tables": "on"}
    )
    assert b"Would import 29 rounds" in preview.content
    assert not Round.objects.exists()
    confirmation = {"upload": preview.context["upload"].pk, "add_tables": "on"}
    assert browser.post("/admin/import/", confirmation).status_code == 302
    assert b"already been imported" in browser.post("/admin/import/", confirmation).content
    assert Round.objects.count() == 29


@pytest.mark.skipif(not UCI.exists(), reason="The UCI Poker Hand log is not beside the checkout.")
def test_the_published_deals_are_found_out(db):
    run("import", UCI, "--add-tables")
    run("reconcile")
    hold = [(row["wager"], row["hands"], row["win"], row["decisions"], row["verdict"]) for row in report("hold")]
    assert hold == [
        ("bet", 25_010, "-281400.00", "0.00", "players_ahead"),
        ("bonus", 25_010, "-157180.00", "0.00", "players_ahead"),
    ]
    flags = [(flag["kind"], flag["round"]) for flag in report("flags")]
    assert flags[:5] == [("over_cap", n) for n in "12345"]
    # The one seat begins with five royals and five straight flushes, so it is named too.
    assert flags[5:] == [("favoured", None), ("hold", None), ("hold", None), ("cards", None)]
    assert report("flags")[5]["reason"].endswith(FADED)


def test_the_planner_knows_of_a_large_import_at_once(db, tmp_path):
    run("simulate", "--rounds=600", "--seats=1", f"--output={tmp_path / 'log.csv'}")
    run("import", tmp_path / "log.csv", "--add-tables")
    plan = json.loads(Round.objects.filter(table=Round.objects.first().table_id).explain(format="json"))
    assert plan[0]["Plan"]["Plan Rows"] == pytest.approx(600, rel=0.2)
