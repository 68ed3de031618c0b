"""What an export is called, what it holds, and that it is made once."""

import io
import json

import openpyxl
import pytest
from django.test import Client
from django.utils.timezone import now

from casino.approvals.procedures import sign
from casino.staff.changes import replace_token
from games.models import Paytable
from ledger.chips.slips import ask_for_slip
from ledger.tables.set_up import create_table
from reports.exports import jobs
from reports.flags.casework import add_note
from reports.models import Export, ExportPart, Flag
from reports.writers import sheet
from tests.support.floor import behind_the_triggers, race, report, run
from tests.support.play import ROYAL_RIDE

MARCH = {"first": "2026-03-01", "last": "2026-03-31"}


def fetch(floor, path, query):
    response = floor.browser("auditor").get(f"/admin/report/{path}/", query)
    return response["Content-Disposition"], b"".join(response.streaming_content)


@pytest.mark.parametrize(
    ("query", "covers"),
    [
        ({}, "all-time"),
        (MARCH | {"table": "TCP-1"}, "2026-03-01-to-2026-03-31-TCP-1"),
        ({"first": "2026-03-01", "game": "stud"}, "from-2026-03-01-stud"),
        ({"last": "2026-03-31"}, "up-to-2026-03-31"),
        ({"first": "2026-03-14", "last": "2026-03-14"}, "2026-03-14"),
    ],
)
def test_an_exports_name_gives_its_report_period_and_table_or_game(floor, query, covers):
    floor.add("TCP-1")
    header, _ = fetch(floor, "hold/csv", query)
    assert header == f'attachment; filename="hold-{covers}-no{Export.objects.get().pk}.csv"'


@pytest.mark.parametrize(
    ("code", "in_the_name"),
    [('../a\\b"; x=.exe', "a-b-x-exe"), ("Stůl č. 1", "Stůl-č-1"), ("*?", "table"), ("𠀀" * 100, "𠀀" * 32)],
)
def test_no_tables_code_makes_a_name_unsafe(floor, tmp_path, code, in_the_name):
    create_table(code, Paytable.objects.get(name="three-card-poker"), "hand", None, by="test", now=now())
    header, content = fetch(floor, "large-payouts/json", MARCH | {"table": code, "game": "three_card_poker"})
    export = Export.objects.get()
    assert str(export) == f"large-payouts-2026-03-01-to-2026-03-31-{in_the_name}-three_card_poker-no{export.pk}.json"
    assert (header.isascii(), header.count(";"), json.loads(content)["table"]) == (True, 1, code)
    (tmp_path / str(export)).write_bytes(content)


def test_an_export_stored_by_the_first_release_lists_with_its_period_and_table_and_downloads(floor):
    filters = MARCH | {"table": "TCP-1", "by": "shift"}
    old = Export.objects.create(report="hold", format="csv", filters=filters, asked_at=now(), state="ready", size=5)
    ExportPart.objects.create(export=old, content=b"table")
    browser = floor.browser("auditor")
    listed = browser.get("/admin/exports/").text
    assert ("1 Mar 2026 to 31 Mar 2026" in listed, "Table TCP-1" in listed, "by shift" in listed) == (True, True, False)
    assert b"".join(browser.get(f"/admin/exports/{old.pk}/").streaming_content) == b"table"


def test_only_a_report_that_groups_its_rows_says_that_it_is_by_shift(floor):
    browser = floor.browser("auditor")
    for name, is_grouped in (("hold", False), ("master-games", True)):
        about = dict(
            openpyxl.load_workbook(io.BytesIO(fetch(floor, f"{name}/xlsx", {"by": "shift"})[1]))["About"].values
        )
        assert ("by shift" in about["Filters"]) == ("by" in Export.objects.first().filters) == is_grouped
        assert ("by shift" in run("export", name, "--by=shift")) == is_grouped
        page = browser.get(f"/admin/report/{name}/view/?by=shift")
        assert page.context["facts"]["Filters"] == ("All tables, by shift" if is_grouped else "All tables")


@pytest.mark.parametrize("note", ["=1+1 " * 8_000 + "end", "😀" * 17_000], ids=["letters", "emoji, which count twice"])
def test_text_too_long_for_a_cell_is_marked_and_kept_whole_on_a_sheet_of_its_own(floor, note):
    floor.settle("LIR-1", ROYAL_RIDE), report("flags")
    add_note(Flag.objects.get(), note, by=floor.auditor, now=now())
    book = openpyxl.load_workbook(io.BytesIO(fetch(floor, "flags/xlsx", {})[1]))
    assert book["flags"]["M2"].value[:58] == "[Cut short. The sheet Long text has it whole.] auditor: " + note[:2]
    _, (page, cell, *pieces) = book["Long text"].values
    assert (page, cell, "".join(filter(None, pieces))) == ("flags", "M2", f"auditor: {note}")
    assert dict(book["About"].values)["Cells in Long text"] == 1


def test_text_that_just_fills_a_cell_stays_in_it(floor):
    floor.settle("LIR-1", ROYAL_RIDE), report("flags")
    Flag.objects.update(finding="x" * 32_767)
    book = openpyxl.load_workbook(io.BytesIO(fetch(floor, "flags/xlsx", {})[1]))
    assert (len(book["flags"]["L2"].value), book.sheetnames) == (32_767, ["flags", "About"])


def test_a_large_export_is_queued_once_however_often_its_maker_asks(live_floor, monkeypatch):
    monkeypatch.setitem(jobs._QUICK, "csv", -1)
    address, tabs = "/admin/report/wagers/csv/", [live_floor.browser("auditor") for _ in range(4)]
    race(*(lambda tab=tab: tab.get(address) for tab in tabs))
    assert Export.objects.count() == 1
    api = Client(headers={"Authorization": f"Bearer {replace_token(live_floor.auditor, revoke=False, now=now())}"})
    assert api.get("/api/v1/reports/wagers/?format=csv").json()["id"] == Export.objects.get().pk
    tabs[0].get(address, MARCH), live_floor.browser("shift_manager").get(address)
    assert Export.objects.count() == 3
    jobs.make_waiting_exports(now()), tabs[0].get(address)
    assert list(Export.objects.values_list("state", flat=True)) == ["waiting", "ready", "ready", "ready"]


@pytest.fixture
def three_days(floor):
    """TCP-1's float goes from £10,000 to £10,100, £9,900 and £10,500. LIR-1 has one day, from £10,000 to £9,000."""
    for day, hundreds in enumerate((91, 89, 95), start=1):
        table = floor["TCP-1"]
        if not table.is_open:
            floor.open(table, now())
        if day == 3:
            fill = ask_for_slip(table, "fill", {"10000": 4}, by=floor.dealer, now=now())
            sign(sign(fill, by=floor.pit_boss, now=now()), by=floor.cashier, now=now())
        session = floor.count(floor.close("TCP-1", {"500": 200, "10000": hundreds}), 300_00)
        behind_the_triggers(f"UPDATE ledger_session SET gaming_day = '2026-03-0{day}' WHERE id = {session.pk}")
    floor.count(floor.close("LIR-1", {"500": 200, "10000": 80}), 50_00)


@pytest.mark.parametrize(("by", "rows"), [("day", 4), ("month", 2)])
def test_the_master_games_total_has_each_tables_first_opener_and_last_closer(three_days, monkeypatch, by, rows):
    monkeypatch.setattr(sheet, "BATCH", 2)
    made = json.loads(run("export", "master-games", "--format=json", f"--by={by}"))
    assert len(made["rows"]) == rows
    assert made["totals"] == {
        "opener": "20000.00",
        "fills": "400.00",
        "credits": "0.00",
        "drop": "950.00",
        "closer": "19500.00",
        "win": "50.00",
        "over_short": "50.00",
        "opener_over_short": "0.00",
    }
