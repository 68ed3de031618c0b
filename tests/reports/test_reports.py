import csv
import errno
import hashlib
import io
import json
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from django.core.management import call_command
from django.test import Client
from django.utils.timezone import now
from pypdf import PdfReader

from casino.approvals.procedures import sign
from casino.models import TrailEntry
from casino.staff.changes import replace_token
from ledger.rounds.voids import ask_to_void
from reports.definitions.catalogue import REPORTS
from reports.definitions.report import Filters
from reports.exports import jobs
from reports.exports.making import new_export, write_export
from reports.models import Export
from reports.writers import pdf, sheet, workbook
from reports.writers.fonts import PLAIN
from reports.writers.pdf import _wrap
from tests.support.floor import race, refused, report, run
from tests.support.play import PAIR_OF_SEVENS, ROYAL_RIDE, STUD_DEALER, WORKED, deal, hand

AWKWARD = ["Łukasz", "Ελένη", "=cmd|' /C calc'!A0", "<r>x</r>", "W" * 100]


@pytest.fixture
def busy(floor):
    """Something for every report."""
    floor.settle(
        "TCP-1", deal("JS 9D 4C", *(hand("", "fold", seat=n, player=name) for n, name in enumerate(AWKWARD, start=1)))
    )
    sign(
        ask_to_void(floor.settle("TCP-1", PAIR_OF_SEVENS), "Wrong seat", by=floor.dealer, now=now()),
        by=floor.pit_boss,
        now=now(),
    )
    floor.settle("LIR-1", ROYAL_RIDE)
    floor.settle("STUD-1", deal(STUD_DEALER, hand("", "fold", 5, 1)))
    floor.count(floor.close("TCP-1"), 50_00)
    floor.start_cage(), floor.slip("LIR-1", "fill", {"500": 20}), floor.read("SL-1"), floor.read("SL-1", staked=100)
    run("import", WORKED, "--add-tables")
    floor.terminal("LIR-1").post("buy-in/", amount=5000, player=AWKWARD[0])
    return floor


@pytest.fixture
def export(tmp_path):
    def export(name, format, *options):
        run("export", name, f"--output={tmp_path / f'out.{format}'}", *options)
        return io.BytesIO((tmp_path / f"out.{format}").read_bytes())

    return export


def total(rows, column):
    return sum(Decimal(row[column]) for row in rows)


def text_of(file):
    return [page.extract_text() for page in PdfReader(file).pages]


@pytest.mark.parametrize("name", REPORTS)
def test_every_format_of_every_report_opens_and_holds_the_same_rows(busy, export, name):
    if name == "drop-hold":
        busy.counted("DICE-1"), busy.count(busy.close("DICE-1"), 50_00)
    rows = report(name)
    assert rows
    as_csv = list(csv.DictReader(io.TextIOWrapper(export(name, "csv"), "utf-8-sig", newline="")))
    assert (list(as_csv[0]), len(as_csv)) == (list(rows[0]), len(rows))
    heading, *cells = openpyxl.load_workbook(export(name, "xlsx"))[name].values
    assert (list(heading), len(cells)) == (list(rows[0]), len(rows))
    pages = text_of(export(name, "pdf"))
    for number, page in enumerate(pages, start=1):
        assert all(
            words in page
            for words in (f"Page {number} of {len(pages)}", "New casino", f"{len(rows)} row", "Pitbook 1.")
        )
    assert REPORTS[name].title in run("export", name)
    assert busy.browser("compliance_officer").get(f"/admin/report/{name}/view/").content.count(b'<tr class="">') == len(
        rows
    )


def test_totals_agree_between_reports(busy):
    hold, wagers, accounts = report("hold"), report("wagers"), report("trial-balance")
    income = [row for row in accounts if row["account"].startswith(("win:", "payout_errors"))]
    metered = income.pop([row["account"] for row in income].index("win:metered"))
    assert total(report("machines", "--table=SL-1"), "win") == -Decimal(metered["closing"]) == 100
    assert total(hold, "win") == -total(wagers, "net") - total(wagers, "overpaid") == -total(income, "closing") != 0
    assert total(hold, "staked") == total(wagers, "stake")
    assert total(hold, "win") == sum(
        total(hold, part) for part in ("theoretical", "decisions", "payout_errors", "luck")
    )
    assert (total(accounts, "closing"), total(accounts, "debit")) == (0, total(accounts, "credit"))
    assert total(report("jackpots"), "closing") == -total(
        [row for row in accounts if row["account"] == "jackpot"], "closing"
    )
    assert total(report("master-games"), "win") == total(report("hold", "--table=TCP-1", "--period=today"), "win") == 50
    assert total(report("large-payouts"), "amount") == total(
        [f for f in report("flags") if f["kind"] == "over_cap"], "amount"
    )


def test_the_hold_report_totals_its_money_and_counts_no_hand_twice(busy, export):
    hold = json.load(export("hold", "json"))
    summed = ("staked", "win", "theoretical", "decisions", "payout_errors", "luck")
    assert hold["totals"] == {column: str(total(hold["rows"], column)) for column in summed}


def test_a_format_that_does_not_apply_is_not_passed_over_in_silence(db, capsys):
    call_command("export", "public-key", "--format=csv")
    key, note = capsys.readouterr()
    assert key.startswith("-----BEGIN PUBLIC KEY")
    assert "--format is ignored" in note


def test_filters_are_period_table_and_game(busy):
    assert {
        row["table"] for row in report("wagers", "--game=three_card_poker", "--from=2026-03-14", "--to=2026-03-14")
    } == {"TCP-1", "TCP-2"}
    assert {row["paytable"] for row in report("par-sheet", "--table=lir-1")} == {"bonus-let-it-ride"}
    assert "No activity" in run("export", "hold", "--period=yesterday")
    with refused("unknown_table"):
        report("hold", "--table=nowhere")
    with refused("bad_period"):
        report("hold", "--from=2026-03-15", "--to=2026-03-14")


def test_a_par_sheets_returns_add_up_to_minus_its_edge(db):
    ante = [row for row in report("par-sheet", "--game=stud") if row["wager"] == "ante"]
    assert -sum(row["return"] for row in ante) == pytest.approx(ante[0]["edge"]) == pytest.approx(0.052074898922)


def test_users_text_never_becomes_a_formula_and_money_stays_a_number(busy, export):
    as_csv = export("wagers", "csv", "--table=TCP-1", "--period=today").read()
    assert as_csv.startswith(b"\xef\xbb\xbf")
    assert (b",'=cmd|" in as_csv, b",-10.00," in as_csv) == (True, True)
    page = openpyxl.load_workbook(export("wagers", "xlsx", "--table=TCP-1", "--period=today"))["wagers"]
    assert [(cell.value, cell.data_type) for cell in page["M"][1:6]] == [(name, "s") for name in AWKWARD]
    assert (page["F2"].value, "£" in page["F2"].number_format, type(page["J2"].value)) == (-10, True, datetime)
    assert (page.freeze_panes, page.auto_filter.ref) == ("A2", "A1:R10")


def test_a_workbook_goes_on_to_a_new_sheet_past_its_last_row(busy, export, monkeypatch):
    monkeypatch.setattr(workbook, "LAST_ROW", 50)
    book = openpyxl.load_workbook(export("wagers", "xlsx"))
    assert [(page.title, page["A1"].value) for page in book] == [
        ("wagers", "table"),
        ("wagers 2", "table"),
        ("About", "Casino"),
    ]
    assert book["wagers"].max_row + book["wagers 2"].max_row - 2 == len(report("wagers"))


def test_a_pdf_prints_any_name_whole_and_says_when_there_is_nothing(busy, export, monkeypatch):
    pages = text_of(export("wagers", "pdf"))
    assert all(name in "".join(pages).replace("\n", "") for name in ("Łukasz", "Ελένη", "W" * 100))
    assert len(pages) > 1
    assert all("House cards" in page.replace("\n", " ") for page in pages)
    assert "No activity" in text_of(export("wagers", "pdf", "--period=yesterday"))[0]
    monkeypatch.setattr(pdf, "MOST_ROWS", 10)
    with refused("too_large"):
        export("wagers", "pdf")


def test_a_pdf_gives_the_basis_of_a_shoe_games_edge_once_a_page(db, export):
    basis = "* Off the top of a full shoe, for one seat"
    assert {page.count(basis) for page in text_of(export("par-sheet", "pdf", "--game=blackjack"))} == {1}
    assert basis not in text_of(export("par-sheet", "pdf", "--game=roulette"))[0]


def test_each_export_is_recorded_with_who_made_it_and_its_hash(busy):
    content = b"".join(busy.browser("auditor").get("/admin/report/hold/xlsx/?period=month").streaming_content)
    recorded, on_the_trail = Export.objects.get(), TrailEntry.objects.first()
    assert (recorded.who, on_the_trail.who) == ("auditor", "auditor")
    assert recorded.sha256 == on_the_trail.after["sha256"] == hashlib.sha256(content).hexdigest()


def test_a_report_reads_one_snapshot_while_play_goes_on(live_floor, monkeypatch):
    for code in ("LIR-1", "TCP-1"):
        live_floor[code]
    live_floor.settle("LIR-1", ROYAL_RIDE), live_floor.settle("TCP-1", PAIR_OF_SEVENS)
    monkeypatch.setattr(sheet, "BATCH", 1)

    def meanwhile(done, total):
        if done < total:
            race(lambda: (live_floor.settle("TCP-1", PAIR_OF_SEVENS), report("hold")))

    report("hold")
    made = new_export("wagers", "csv", Filters(), by=live_floor.auditor, now=now())
    monkeypatch.setattr("reports.exports.making.bring_up_to_date", lambda *_: None)
    write_export(made, io.BytesIO(), now(), meanwhile)
    monkeypatch.undo()
    assert (made.rows, len(report("wagers"))) == (4, 10)


def test_a_large_export_is_made_by_a_job_and_waits_for_its_auditor(live_floor, monkeypatch):
    run("import", WORKED, "--add-tables")
    report("hold")
    monkeypatch.setitem(jobs._QUICK, "csv", 10)
    auditor = Client(headers={"Authorization": f"Bearer {replace_token(live_floor.auditor, revoke=False, now=now())}"})
    queued = auditor.get("/api/v1/reports/wagers/?format=csv")
    assert (queued.status_code, auditor.get(queued["Location"]).json()["state"]) == (202, "waiting")
    jobs.make_waiting_exports(now())
    ready = auditor.get(queued["Location"])
    assert hashlib.sha256(b"".join(ready.streaming_content)).hexdigest() == ready["X-Content-SHA256"]
    jobs.make_waiting_exports(now() + timedelta(days=31))
    assert auditor.get(queued["Location"]).json()["code"] == "not_ready"


def test_the_reports_api_is_read_only_and_for_auditors(floor):
    token = replace_token(floor.auditor, revoke=False, now=now())
    auditor = Client(headers={"Authorization": f"Bearer {token}"})
    assert b'"report":"hold"' in b"".join(auditor.get("/api/v1/reports/hold/?period=year").streaming_content)
    assert auditor.post("/api/v1/reports/hold/").status_code == 405
    assert auditor.get(f"/api/v1/tables/{floor['TCP-1']}/").status_code == 401
    assert floor.terminal("TCP-1").get("/reports/hold/").status_code == 403
    replace_token(floor.auditor, revoke=True, now=now())
    assert auditor.get("/api/v1/reports/hold/").status_code == 401


def test_an_export_whose_writer_fails_says_why_and_leaves_the_worker_its_connection(live_floor, monkeypatch):
    def run_out_of_room(sheet, out):
        next(iter(sheet))
        raise OSError(errno.ENOSPC, "No space left on device")

    run("import", WORKED, "--add-tables")
    monkeypatch.setattr("reports.writers.sheet.BATCH", 2)
    monkeypatch.setattr("reports.writers.data.write_csv", run_out_of_room)
    for format in ("csv", "json"):
        new_export("wagers", format, Filters(), by=live_floor.auditor, now=now()).save()
    jobs.make_waiting_exports(now())
    made = Export.objects.order_by("id").values_list("state", "failure")
    assert list(made) == [("failed", "[Errno 28] No space left on device"), ("ready", "")]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="There is no device that is always full.")
def test_a_full_disk_is_named_on_a_page(floor, monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", lambda: open("/dev/full", "wb", buffering=0))  # noqa: SIM115
    browser = floor.browser("auditor")
    browser.raise_request_exception = False
    page = browser.get("/admin/report/hold/csv/")
    assert (page.status_code, page.content) == (503, b"The server's disk is full. Try again once there is room.")


def test_a_pdf_never_leaves_a_minus_on_the_line_above_its_amount():
    for width in range(5, 12):
        assert "-£333.00" in " ".join(_wrap("with a win of -£333.00", width, PLAIN)).split()
