"""Yield, the dealers' figures, and drop hold."""

from datetime import UTC, datetime, timedelta
from fractions import Fraction

import pytest
from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import sign
from ledger.chips.counts import count_drop
from ledger.chips.sessions import ask_to_close, ask_to_open, last_closer
from ledger.history.undoing import ask_to_take_back_import
from ledger.models import Intake
from ledger.night.notes import note
from ledger.players.ratings import close_ratings, rate
from ledger.rounds.play import settle_whole_round
from ledger.tables.set_up import set_limit
from reports.flags.casework import close_flag
from reports.flags.findings import PUT_RIGHT
from reports.models import Flag
from reports.running.figures import Yield
from tests.support.floor import FLOAT, report, run
from tests.support.forms import words_on
from tests.support.logs import import_figures
from tests.support.play import deal, hand

FRIDAY_NIGHT = datetime(2026, 1, 9, 23, tzinfo=UTC)
HOUR, MINUTE = timedelta(hours=1), timedelta(minutes=1)
FIGURES = "weekday", "hour", "minimum", "open_hours", "seats_taken", "rounds_an_hour", "average_stake", "standing"


@pytest.fixture
def friday(floor):
    floor.began = FRIDAY_NIGHT
    return floor


def close(floor, table, at, chips=FLOAT, dealer=None):
    sign(ask_to_close(table, chips, by=floor.pit_boss, now=at), by=dealer or floor.dealer, now=at)


def test_each_hour_of_a_recorded_table_at_each_minimum(friday):
    table = friday["TCP-1"]
    set_limit(table, "ante", 25_00, 500_00, FRIDAY_NIGHT + HOUR, by=friday.pit_boss, now=FRIDAY_NIGHT)
    for minutes in range(0, 90, 5):
        seats, stake = (7, 10) if minutes < 60 else (4, 25)
        hands = (hand("", "fold", stake, seat=seat) for seat in range(1, seats + 1))
        settle_whole_round(table.pk, deal("", *hands), now=FRIDAY_NIGHT + minutes * MINUTE)
    close(friday, table, FRIDAY_NIGHT + 2.5 * HOUR)
    rows = report("yield")
    assert [[row[name] for name in FIGURES] for row in rows] == [
        ["friday", "23:00", "1.00", 1, 7, 12, "10.00", "full"],
        ["friday", "00:00", "25.00", 1, 2, 6, "25.00", None],
        ["friday", "01:00", "25.00", 0.5, 0, 0, None, "idle"],
    ]
    theoretical = sum(Fraction(row["theoretical_an_hour"]) for row in rows)
    assert theoretical == pytest.approx(Fraction(report("hold")[0]["theoretical"]), abs=0.011)
    page = words_on(friday.browser("pit_boss").get(url("yield"), {"first": "2026-01-09", "table": "TCP-1"}))
    assert ("Fridays, 23:00 to 00:00" in page, "Friday nights, 01:00 to 02:00" in page) == (True, True)
    (work,) = report("dealers")
    assert (work["rounds"], work["rounds_an_hour"], work["hours"]) == (18, 12, 1.4)


def test_a_counted_table_is_estimated_from_what_the_pit_noted_and_no_further(friday):
    table, who = friday.counted("DICE-1"), {"by": friday.pit_boss, "now": FRIDAY_NIGHT + HOUR}
    note(table.pk, "headcount", 4, **who)
    unrated = report("yield", "--to=2026-01-09")
    rate(friday.enrol("M1"), table, 20_00, **who), close_ratings(table.ratings.all(), FRIDAY_NIGHT + 2 * HOUR)
    close(friday, table, FRIDAY_NIGHT + 5 * HOUR)
    assert {row["theoretical_an_hour"] for row in unrated} == {None}
    assert [(row["seats_taken"], row["theoretical_an_hour"], row["basis"]) for row in report("yield")] == [
        (None, None, "estimated"),
        *[(4, "56.00", "estimated")] * 3,  # 4 players, 50 rounds, £20 and 1.4%
        (None, None, "estimated"),
    ]


def test_imported_play_counts_its_hours_as_open(simulate):
    simulate("--rounds=120", "--fault=overpay=0.05")
    assert [(row["hour"], row["rounds_an_hour"], row["minimum"]) for row in report("yield")] == [
        ("12:00", 60, None),
        ("13:00", 60, None),
    ]
    (work,) = report("dealers")
    assert (work["payout_errors"], work["overpaid"]) == (Flag.objects.count(), f"{10 * Flag.objects.count()}.00")


def test_a_skimmed_table_is_flagged_and_the_flag_says_so_if_its_counts_are_taken_back(floor, tmp_path):
    run("simulate", "--counts=150", "--fault=skim", f"--output={tmp_path / 'counts.csv'}")
    run("import", tmp_path / "counts.csv", "--kind=counts", "--add-tables"), run("reconcile")
    flag = Flag.objects.get()
    assert (flag.kind, flag.reason[:13], flag.amount > 0) == ("chips", "Drop hold was", True)
    assert "Usual win" in words_on(floor.browser("auditor").get(url("flag", flag.pk)))
    (row,) = report("drop-hold", "--from=2026-04-15")
    assert (row["counts"], row["past_counts"], row["past_drop_hold"] - row["drop_hold"] > 0.15) == (50, 100, True)
    asked = ask_to_take_back_import(Intake.objects.get(), "The wrong file.", by=floor.shift_manager, now=now())
    floor.approve(asked, floor.administrator), run("reconcile")
    assert Flag.objects.get().reason == f"{flag.reason} {PUT_RIGHT}"


def test_the_dealer_on_whose_nights_the_chips_go_is_named(friday, tmp_path):
    table = friday.counted("DICE-1", is_open=False)
    past = (f"{(FRIDAY_NIGHT - 24 * HOUR * n).date()},DICE-1,craps,2000,{n * 37 % 600}" for n in range(1, 300))
    import_figures(tmp_path, "counts", *past)
    for night in range(14):
        at, dealer = FRIDAY_NIGHT + 24 * HOUR * night, (friday.dealer, friday.second_dealer)[night % 2]
        chips = last_closer(table.pk) or {"10000": 900}
        sign(ask_to_open(table, chips, by=friday.pit_boss, now=at), by=dealer, now=at)
        close(friday, table, at + HOUR, {"10000": chips["10000"] - (16, 25 + night)[night % 2]}, dealer)
        for cashier in (friday.cashier, friday.second_cashier):
            count_drop(table.sessions.first(), 2000_00, by=cashier, now=at + 2 * HOUR)
    run("reconcile")
    flag = Flag.objects.get(watch="drop_hold")
    assert ("with second_dealer dealing" in flag.reason, flag.staff) == (True, ["second_dealer"])
    rows = report("drop-hold", "--from=2026-01-09")
    assert [(row["dealer"], row["counts"], row["win"]) for row in rows] == [
        (None, 14, "-5600.00"),
        ("dealer", 7, "2800.00"),
        ("second_dealer", 7, "-8400.00"),
    ]


def test_a_skim_that_goes_on_does_not_become_the_usual_thing(floor, tmp_path):
    header, *rows = run("simulate", "--counts=180", "--fault=skim", "--seed=7").splitlines()
    import_figures(tmp_path, "counts", *rows[:150], header=header, options=["--add-tables"]), run("reconcile")
    close_flag(Flag.objects.get(), "We are watching.", by=floor.pit_boss, now=now())
    import_figures(tmp_path, "counts", *rows[150:], header=header), run("reconcile")
    assert Flag.objects.unclosed().get().last_day > Flag.objects.last().last_day


def test_a_page_opens_on_the_last_weeks_and_takes_a_preset_as_it_stands(floor):
    browser = floor.browser("pit_boss")
    for name in ("yield", "dealers", "wheels"):
        page = browser.get(url(name))
        assert (page.context["filters"].last - page.context["filters"].first).days >= 27
        yesterday = browser.get(
            url(name), {field.name: field.value() or "" for field in page.context["form"]} | {"period": "yesterday"}
        ).context["filters"]
        assert yesterday.first == yesterday.last


def test_empty_tables_do_not_speak_for_busy_ones_whose_stakes_are_not_known():
    empty, busy = Yield(1, 1, room=7, priced_hours=1), Yield(1, 1, seat_hours=7, room=7)
    assert (empty.theoretical_an_hour, Yield.sum([empty, busy]).theoretical_an_hour) == (0, None)
