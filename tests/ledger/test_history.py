"""Importing counts and meters."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.timezone import now

from casino.admin.pages import url
from casino.refusals import Refused
from ledger.history.undoing import ask_to_take_back_import
from ledger.journal.events import Meters
from ledger.machines.readings import doubts_about
from ledger.models import Intake, Table
from tests.support.floor import faults, report
from tests.support.forms import everything_stored, filled_in, submit, words_on
from tests.support.logs import COUNTS, METERS, import_figures

ADD = ["--add-tables"]
DAYS = ["2025-03-01,AR-9,roulette,5000,900", "2025-03-02,AR-9,roulette,4000,-250.50", "2025-03-02,D1,Craps,800,80"]
READINGS = [f"2025-03-0{day} 05:00,SL-9,{day * 1000},{day * 900},0,{day * 300},0,{day * 200}" for day in (1, 2, 3)]


def counts():
    return [(row["table"], row["gaming_day"], row["game"], row["drop"], row["win"]) for row in report("master-games")]


CLEAN = [
    ("AR-9", "2025-03-01", "roulette", "5000.00", "900.00"),
    ("AR-9", "2025-03-02", "roulette", "4000.00", "-250.50"),
    ("D1", "2025-03-02", "craps", "800.00", "80.00"),
]


@pytest.mark.parametrize(("kind", "rows"), [("counts", DAYS), ("meters", READINGS)])
def test_a_dry_run_and_a_second_import_change_nothing(floor, tmp_path, kind, rows):
    before = everything_stored()
    assert import_figures(tmp_path, kind, *rows, options=[*ADD, "--dry-run"]).startswith("Would import 3")
    assert everything_stored() == before
    import_figures(tmp_path, kind, *rows, options=ADD)
    once = everything_stored()
    assert "Skipped 3" in import_figures(tmp_path, kind, *reversed(rows), options=ADD)
    assert (everything_stored(), faults()) == (once, [])


def test_past_counts_are_income_that_moves_no_chips_or_cash(floor, tmp_path):
    floor.start_cage(), import_figures(tmp_path, "counts", *DAYS, options=ADD)
    assert (counts(), set(Table.objects.values_list("kept_as", flat=True))) == (CLEAN, {"counted"})
    assert floor.balances("history/AR-9") == {"earlier_system": 649_50, "win:counted": -649_50}
    assert (floor.balances("table/AR-9"), floor.balances("cage")["cash"]) == ({}, 100_000_00)


def test_counts_as_people_save_them_are_the_same_counts(floor, tmp_path):
    rows = [
        'AR-9;1/3/2025;"£5.000,00";900;Roulette',
        "ar-9;02/03/2025;4.000;(250,50);roulette",
        ";;;;",
        "D1;2/3/2025;800;80;craps",
    ]
    import_figures(tmp_path, "counts", *rows, header="\ufeffTable;Gaming Day;Drop;Win;Game", options=ADD)
    assert counts() == CLEAN


@pytest.mark.parametrize(
    ("kind", "row", "cause"),
    [
        ("counts", "2025-03-01,AR-9,roulette,1,1", "Line 2 is for the same table and day"),
        ("counts", "2025-03-05,AR-9,roulette,-1,1", "A drop cannot be negative"),
        ("counts", "2025-03-05,AR-9,roulette,lots,1", "not an amount"),
        ("counts", "2099-03-05,AR-9,roulette,1,1", "has not ended yet"),
        ("counts", "2025-03-05,VP-1,video poker,1,1", "is a machine"),
        ("meters", "2025-03-04 05:00,SL-9,10,9000,0,9000,0,9000", "Staked has run backwards"),
        ("meters", "2025-03-03 05:00,SL-9,3001,2700,0,900,0,600", "already has a reading at that time"),
        ("meters", "2025-03-04 05:00,VP-1,0,0,0,0,0,0", "not a metered machine"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_imported(floor, tmp_path, kind, row, cause):
    floor["VP-1"]
    before = everything_stored()
    with pytest.raises(Refused, match=f"(?s)ine 5.*{cause}"):
        import_figures(tmp_path, kind, *{"counts": DAYS, "meters": READINGS}[kind], row, options=ADD)
    assert everything_stored() == before


def test_a_day_that_pitbook_has_counted_is_refused(floor, tmp_path):
    floor.began -= timedelta(days=3)
    floor.counted()
    day = floor.count(floor.close("DICE-1"), 0).gaming_day
    with pytest.raises(Refused, match="Pitbook has its own count of DICE-1"):
        import_figures(tmp_path, "counts", f"{day},DICE-1,craps,1,1")


def test_a_wrong_file_is_taken_back_whole_and_the_right_one_then_goes_in(floor, tmp_path):
    import_figures(tmp_path, "counts", "2025-03-01,AR-9,roulette,5000,9000", options=ADD)
    with pytest.raises(Refused, match="take that import back"):
        import_figures(tmp_path, "counts", *DAYS, options=ADD)
    floor.approve(
        ask_to_take_back_import(Intake.objects.get(), "Typo", by=floor.shift_manager, now=now()), floor.pit_boss
    )
    import_figures(tmp_path, "counts", *DAYS, options=ADD)
    assert (counts(), floor.balances("history/AR-9")["win:counted"], faults()) == (CLEAN, -649_50, [])


def test_meters_from_before_the_first_reading_join_on_to_it(floor, tmp_path):
    floor.read("SL-9", staked=4000, won=3600, cash_in=1200, tickets_out=800)
    import_figures(tmp_path, "meters", *READINGS)
    assert floor.read("SL-9", staked=4100, won=3600, cash_in=1300, tickets_out=800).run.win == 100_00
    assert (report("machines")[0]["win"], floor.balances("table/SL-9")["machine_cash"], faults()) == (
        "400.00",
        100_00,
        [],
    )


def test_a_plain_roll_over_is_read_and_a_reset_is_said(floor, tmp_path):
    rows = [
        f"2025-03-0{day} 05:00,SL-9,{staked},0,0,0,0,0,{restart}"
        for day, staked, restart in ((1, 999_000, ""), (2, 500, ""), (3, 20, "Reset"))
    ]
    import_figures(tmp_path, "meters", *rows, header=f"{METERS},restart", options=ADD)
    assert report("machines")[0]["staked"] == "1520.00"


def test_the_page_takes_them_too(floor):
    browser, file = floor.browser("administrator"), SimpleUploadedFile("c.csv", "\n".join([COUNTS, *DAYS]).encode())
    page = submit(browser, url("import"), file=file, kind="counts", add_tables="on")
    assert ("Would import 3 counts, a house win of £729.50" in words_on(page), counts()) == (True, [])
    browser.post(url("import"), filled_in(page, "Import it"))
    assert counts() == CLEAN


def test_an_import_that_an_earlier_years_leads_up_to_is_taken_back_after_it(floor, tmp_path):
    import_figures(tmp_path, "meters", *READINGS, options=ADD)
    import_figures(tmp_path, "meters", "2024-03-01 05:00,SL-9,10,5,0,0,0,0")
    earlier_year, wrong = Intake.objects.all()
    with pytest.raises(Refused, match="leads up to it"):
        ask_to_take_back_import(wrong, "Why", by=floor.shift_manager, now=now())
    for intake in (earlier_year, wrong):
        floor.approve(ask_to_take_back_import(intake, "Why", by=floor.shift_manager, now=now()), floor.pit_boss)
    assert (floor.balances("history/SL-9"), faults()) == ({}, [])


@pytest.mark.parametrize("is_typed", [False, True])
def test_the_play_since_a_reading_of_long_ago_is_not_booked_as_one_nights(floor, tmp_path, is_typed):
    import_figures(tmp_path, "meters", *READINGS, options=ADD)
    machine = floor.tables["SL-9"] = Table.objects.get(code="SL-9")
    if is_typed:
        assert "only says where" in doubts_about(machine, Meters(90_000_00), "", now(), now())[0]
        floor.read("SL-9", staked=90_000)
    else:
        import_figures(tmp_path, "meters", f"{now().isoformat()},SL-9,90000,0,0,0,0,0")
    floor.read("SL-9", staked=90_100, cash_in=100)
    assert (floor.balances("table/SL-9"), faults()) == ({"machine_cash": 100_00, "win:metered": -100_00}, [])


def test_past_years_are_not_the_income_of_the_day_of_their_import(floor, tmp_path):
    import_figures(tmp_path, "counts", *DAYS, options=ADD)
    assert {row["type"] for row in report("trial-balance")} == {"Past years"}
