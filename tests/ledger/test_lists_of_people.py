"""Importing players and exclusions."""

from datetime import UTC, date, datetime
from io import StringIO
from threading import Event
from time import sleep

import pytest
from django.core.management import call_command
from django.db.models import QuerySet
from django.utils.timezone import now

from casino.refusals import Refused
from ledger.models import Bar, Player
from ledger.players.records import withdraw_check
from reports.compliance.erasing import erase
from reports.rollups.sweep import books_behind, catch_up
from tests.ledger.test_players import folds
from tests.support.floor import race, run
from tests.support.forms import everything_stored

PLAYERS, EXCLUSIONS = "player,name,born,verified", "player,name,born,from,until"


@pytest.fixture
def bring_in(floor, tmp_path):
    def bring_in(kind, *lines, options=(), encoding="utf-8"):
        (tmp_path / "list.csv").write_text("\r\n".join(lines), encoding)
        told = StringIO()
        call_command("import", tmp_path / "list.csv", f"--kind={kind}", *options, stdout=told, stderr=told)
        return told.getvalue()

    return bring_in


def barred():
    return set(Bar.objects.at(now()).values_list("key", flat=True))


def test_players_are_read_as_a_spreadsheet_saves_them_and_a_second_import_changes_nothing(bring_in):
    lines = [
        "Members",
        "Player;Name;Born;Verified;Town",
        "M1;Zoë Total;14/03/55;02/01/2024;Leeds",
        "",
        "M2; Bo  Ng ;2 Jan 1968;-;",
    ]
    before = everything_stored()
    assert "Would import 2 players" in bring_in("players", *lines, options=["--dry-run"], encoding="cp1252")
    assert everything_stored() == before
    bring_in("players", *lines, encoding="cp1252")
    assert list(Player.objects.order_by("key").values_list("name", "born", "verified_on")) == [
        ("Zoë Total", date(1955, 3, 14), date(2024, 1, 2)),
        ("Bo Ng", date(1968, 1, 2), None),
    ]
    before = everything_stored()
    assert ("Skipped 2 players" in bring_in("players", *lines), everything_stored()) == (True, before)


@pytest.mark.parametrize(
    ("kind", "row", "cause"),
    [
        ("players", "M2,Bo Ng,03/04/1980,", "day first or month first"),
        ("players", "M2,Bo Ng,1980-02-30,", "There is no such date"),
        ("players", "M2,Bo Ng,2090-02-01,", "has not come yet"),
        ("players", "M2,Bo Ng,1980-02-01,2090-01-01", "between that and today"),
        ("players", "m1,Bo Ng,1980-03-14,", "already has another name"),
        ("players", ",Bo Ng,1980-03-14,", "Every row needs this"),
        ("exclusions", "M2,,,2026-03-01,2026-02-01", "ends before it starts"),
        ("exclusions", ",Bo Ng,,2026-03-01,", "both their name and their date of birth"),
        ("exclusions", ",,1980-03-14,2026-03-01,", "both their name and their date of birth"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_written(bring_in, kind, row, cause):
    first = [PLAYERS, "M1,Ann Example,1980-03-14,"] if kind == "players" else [EXCLUSIONS, "M1,,,2026-01-01,"]
    before = everything_stored()
    with pytest.raises(Refused, match=f"line 3.*{cause}"):
        bring_in(kind, *first, row)
    assert everything_stored() == before


def test_a_stated_order_settles_a_doubtful_date_and_twins_are_told(bring_in):
    rows = "M1,Ann Example,03/04/1980,", 'M2,"EXAMPLE, Ann",03/04/1980,'
    assert "look like one person: 1 set" in bring_in("players", PLAYERS, *rows, options=["--date-order=month-first"])
    assert {player.born for player in Player.objects.all()} == {date(1980, 3, 4)}


def test_an_exclusion_matches_by_reference_or_by_name_and_birthday_and_waits_for_the_rest(floor, bring_in):
    (
        floor.enrol("M1", "Zoë Anne Ødegård"),
        floor.enrol("0041", "Bo Ng"),
        floor.enrol("M3", "Zoe Anne Odegard", date(1981, 3, 14)),
    )
    rows = ',"ODEGARD, Zoe Anne",1980-03-14,2026-01-01,2026-06-30', "41,,,2026-01-01,", "m9,,,2026-01-01,"
    rows += ",Total Newcomer,1975-12-01,2026-01-01,2031-01-01", "M8,,,2090-01-01,"
    assert "Matching a player: 2. Kept for when the person enrols: 3" in bring_in("exclusions", EXCLUSIONS, *rows)
    assert barred() == {"m1", "0041", "m9"}
    (
        floor.enrol("M4", "Newcomer Total", date(1975, 12, 1)),
        bring_in("players", PLAYERS, "M5,total newcomer,1975-12-01,"),
    )
    before = everything_stored()
    bring_in("exclusions", EXCLUSIONS, *rows)
    assert (barred(), everything_stored()) == ({"m1", "0041", "m9", "m4", "m5"}, before)


def test_a_list_of_exclusions_is_not_taken_for_one_of_players(bring_in):
    with pytest.raises(Refused, match="looks like a list of exclusions"):
        bring_in("players", EXCLUSIONS, "M1,Ann Example,1980-03-14,2026-01-01,")


def test_a_list_does_not_bring_back_a_check_that_was_withdrawn(floor, bring_in):
    bring_in("players", PLAYERS, row := "M1,Ann Example,1980-03-14,2024-01-20")
    withdraw_check(Player.objects.get(), by=floor.cashier, now=now()), bring_in("players", PLAYERS, row)
    assert not Player.objects.get().is_verified


def test_a_name_in_the_column_for_references_is_refused(bring_in):
    with pytest.raises(Refused, match="must not hold the player's name"):
        bring_in("exclusions", EXCLUSIONS, "Ann Example,,1980-03-14,2026-01-20,")


def test_a_list_and_a_roll_up_that_meet_the_same_new_players_take_turns(live_floor, tmp_path, monkeypatch):
    for reference in ("A1", "Z1"):
        live_floor.settle("TCP-1", folds(reference)), live_floor.terminal("TCP-1").ok("leave-seat/", seat=1)
    rows = ["Z1,Zed Bee,,", *(f"N{n},Ann Bee,," for n in range(1999)), "A1,Al Bee,,"]
    (tmp_path / "list.csv").write_text("\n".join([PLAYERS, *rows]))
    insert, half_in = QuerySet._insert, Event()

    def insert_and_linger(rows, *args, **options):
        done = insert(rows, *args, **options)
        if rows.model is Player and not half_in.is_set():
            half_in.set(), sleep(1.5)
        return done

    monkeypatch.setattr(QuerySet, "_insert", insert_and_linger)
    race(
        lambda: run("import", tmp_path / "list.csv", "--kind=players"),
        lambda: half_in.wait(30) and catch_up(books_behind(), now()),
    )
    assert (Player.objects.exclude(name="").count(), books_behind().count()) == (2001, 0)


def test_an_exclusion_from_today_holds_in_the_small_hours(bring_in):
    bring_in("exclusions", EXCLUSIONS, "M1,,,2026-01-20,")
    assert Bar.objects.at(datetime(2026, 1, 20, 3, 31, tzinfo=UTC)).exists()


def test_a_row_with_one_players_number_and_anothers_name_is_refused_and_a_near_miss_is_told(floor, bring_in):
    floor.enrol("M1")
    with pytest.raises(Refused, match="M1 has another name"):
        bring_in("exclusions", EXCLUSIONS, "M1,Bo Other,1980-03-14,2026-01-20,")
    told = bring_in("exclusions", "Number,Full name,Date of birth,From", ",Ann May Example,1980-03-14,2026-01-20")
    assert ("does not bar M1" in told, barred()) == (True, set())


def test_a_list_does_not_bring_back_somebody_who_was_erased(floor, bring_in):
    bring_in("players", PLAYERS, row := "M1,Ann Example,1980-03-14,2024-01-20")
    erase(Player.objects.get(), by=floor.compliance_officer, now=now())
    assert ("M1 was erased" in bring_in("players", PLAYERS, row), Player.objects.get().name) == (True, "")


def test_exclusions_that_are_taken_for_a_hand_log_are_named_for_what_they_are(bring_in):
    with pytest.raises(Refused, match="Import it as exclusions"):
        bring_in("hands", EXCLUSIONS, "M1,,,2026-01-20,")
