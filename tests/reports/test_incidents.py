"""A flag is one incident, and a closed finding stays in its period."""

from datetime import date
from importlib import import_module

import pytest
from django.apps import apps
from django.db import IntegrityError, transaction
from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import sign
from ledger.chips.slips import ask_for_slip
from ledger.rounds.voids import ask_to_void
from reports.flags.casework import add_note, close_flag, take_flag
from reports.models import Flag
from reports.rollups.sweep import books_behind, catch_up
from tests.support.floor import refused, report, run
from tests.support.forms import filled_in, rows_on, words_on
from tests.support.play import DATA

SHORT_DECK, PEEK = "--fault=short-deck", "--fault=peek=4"


@pytest.fixture
def play(simulate):
    def play(day, rounds, *faults):
        simulate(f"--from=2026-{day}", f"--rounds={rounds}", f"--seed={day.replace('-', '')}{rounds}", *faults)

    return play


def incidents(kind="cards"):
    flags = Flag.objects.filter(kind=kind).order_by("id")
    return [f"{flag.first_day:%m-%d} {flag.last_day:%m-%d} {flag.state}" for flag in flags]


def close(floor, kind="cards"):
    close_flag(Flag.objects.filter(kind=kind).latest("id"), "Dealt with", by=floor.pit_boss, now=now())


def test_each_short_deck_has_its_own_flag_and_a_closed_finding_keeps_its_day(floor, play):
    play("12-18", 60, SHORT_DECK), close(floor)
    december = report("flags", "--from=2026-12-18", "--to=2026-12-18")
    play("11-05", 120, SHORT_DECK), play("09-09", 25, SHORT_DECK)
    assert report("flags", "--from=2026-12-18", "--to=2026-12-18") == december
    assert incidents() == ["12-18 12-18 closed", "11-05 11-05 open", "09-09 09-09 open"]
    before = report("flags")
    run("reconcile", "--rebuild"), run("reconcile", "--from=2026-01-01")
    assert report("flags") == before


def test_honest_play_after_a_closed_flag_leaves_it_closed_and_raises_no_other(floor, play):
    play("01-05", 60, SHORT_DECK)
    flag = Flag.objects.get()
    take_flag(flag, by=floor.pit_boss, now=now())
    add_note(flag, "Seen", by=floor.auditor, now=now())
    with refused("not_your_role"):
        close_flag(flag, "Fine", by=floor.auditor, now=now())
    close(floor), play("01-05", 10), play("01-06", 20), play("01-07", 20)
    assert [row["notes"] for row in report("flags")] == [
        "pit_boss: Taken. / auditor: Seen / pit_boss: Closed: Dealt with"
    ]


def test_a_deck_that_stays_short_after_its_flag_is_closed_is_a_new_incident(floor, play):
    play("01-05", 25, SHORT_DECK), close(floor), play("01-05", 30, SHORT_DECK), play("01-05", 10, SHORT_DECK)
    assert incidents() == ["01-05 01-05 closed", "01-05 01-05 open"]


def test_an_open_flag_grows_over_the_days_of_its_incident_and_is_not_closed_unread(floor, play):
    play("01-05", 25, SHORT_DECK)
    browser, address = floor.browser("pit_boss"), url("flag", Flag.objects.get().pk)
    left_open = browser.get(address)
    play("01-06", 25, SHORT_DECK), play("01-04", 25, SHORT_DECK)
    assert incidents() == ["01-04 01-06 open"]
    page = browser.post(address, filled_in(left_open, "Close with this finding", reason="One deck"))
    assert "This flag now covers 4 Jan 2026 to 6 Jan 2026." in words_on(page)
    browser.post(address, filled_in(page, "Close with this finding"))
    assert Flag.objects.get().finding == "One deck"


def test_a_leak_too_slow_for_any_day_to_show_is_one_flag_beside_a_closed_one(floor, play):
    play("01-10", 120, SHORT_DECK), close(floor)
    for day in range(1, 8):
        play(f"03-{day:02}", 4, SHORT_DECK)
    assert incidents() == ["01-10 01-10 closed", "03-01 03-07 open"]


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_slow_leaks_flag_takes_in_no_honest_month_and_hides_no_other_leak(floor, play, is_closed):
    def leak(month):
        for day in range(1, 7):
            play(f"{month}-{day:02}", 4, SHORT_DECK)

    play("01-10", 6), leak("03"), play("06-01", 3)
    if is_closed:
        close(floor)
    leak("05"), run("reconcile", "--rebuild")
    assert incidents() == [f"03-01 03-06 {'closed' if is_closed else 'open'}", "05-01 05-06 open"]


def test_closing_a_peek_loses_no_other_that_the_jobs_have_yet_to_reach(floor, play, tmp_path):
    def enter(day):
        run(
            "simulate",
            f"--from=2026-{day}",
            "--rounds=120",
            f"--seed={day[:2]}",
            PEEK,
            f"--output={tmp_path / 'a.csv'}",
        )
        run("import", tmp_path / "a.csv")

    play("11-02", 120, PEEK), enter("09-09"), close(floor, "advantage_play"), run("reconcile")
    assert incidents("advantage_play") == ["11-02 11-02 closed", "09-09 09-09 open"]
    enter("08-08"), catch_up(books_behind(), now())
    close(floor, "advantage_play"), run("reconcile")
    assert incidents("advantage_play")[1:] == ["09-09 09-09 closed", "08-08 08-08 open"]


def test_luck_that_comes_again_has_a_flag_of_its_own(floor, tmp_path):
    for day in ("12-18", "11-05"):
        rounds = (f"T,{day} {n},2026-{day} 21:00,three-card-poker,10,QH KH AH,2S 5D 9C,play\n" for n in range(8))
        (tmp_path / "log.csv").write_text(
            "table,round,played_at,paytable,stake,cards,house_cards,decisions\n" + "".join(rounds)
        )
        run("import", tmp_path / "log.csv", "--add-tables"), run("reconcile"), close(floor, "hold")
    assert incidents("hold") == ["12-18 12-18 closed", "11-05 11-05 closed"]


def test_a_peek_belongs_to_every_day_of_its_evidence_and_to_no_honest_day_before(floor, play):
    play("10-01", 200), play("11-02", 60, PEEK), play("11-04", 60, PEEK)
    assert incidents("advantage_play") == ["11-02 11-04 open"]
    assert [row["kind"] for row in report("flags", "--from=2026-11-02", "--to=2026-11-02")] == ["advantage_play"]
    for day, listed in (("2026-11-03", 1), ("2026-11-05", 0)):
        page = floor.browser("auditor").get(
            url("reports_flag_changelist"), {"last_day__gte": day, "first_day__lte": day}
        )
        assert len(rows_on(page)) == listed


def test_a_player_who_peeks_again_after_a_finding_is_flagged_again(floor, play):
    play("11-02", 200, PEEK), close(floor, "advantage_play"), play("11-03", 20)
    assert incidents("advantage_play") == ["11-02 11-02 closed"]
    play("09-09", 120, PEEK), run("reconcile", "--rebuild")
    assert incidents("advantage_play") == ["11-02 11-02 closed", "09-09 09-09 open"]


def test_an_upgrade_keeps_a_flag_of_several_days_from_being_raised_again(floor, play):
    play("01-05", 25, SHORT_DECK), play("01-06", 25, SHORT_DECK)
    Flag.objects.update(days={}, signs=[])  # as 1.0.0 stored it
    import_module("reports.migrations.0004_fill_and_guard").fill_in_days(apps, None)
    close(floor), run("reconcile", "--rebuild")
    assert incidents() == ["01-05 01-06 closed"]


def test_the_database_refuses_to_change_a_closed_flag(floor, play):
    play("01-05", 25, SHORT_DECK), close(floor)
    with pytest.raises(IntegrityError, match="the record stands"), transaction.atomic():
        Flag.objects.update(first_day=date(2026, 1, 1))


def test_a_voided_hand_leaves_its_dealers_total_of_errors(floor, play):
    play("01-05", 30, "--fault=overpay=0.2")
    flag = Flag.objects.first()
    sign(ask_to_void(flag.round, "Why", by=floor.pit_boss, now=now()), by=floor.shift_manager, now=now())
    standing = Flag.objects.exclude(round=flag.round).count()
    page = floor.browser("auditor").get(url("flag", flag.pk))
    assert page.context["by_dealer"] == {"hands": standing, "net": 10_00 * standing}


def test_a_hand_of_another_game_than_its_tables_is_flagged(floor):
    floor["VP-1"], floor["TCP-1"], run("import", DATA / "faults" / "wrong-game.csv"), run("reconcile"), run("reconcile")
    (flag,) = report("flags")
    assert (flag["kind"], "1 round of Three Card Poker" in flag["reason"]) == ("wrong_game", True)


def test_the_gaming_day_says_which_waiting_approvals_hold_it_up(floor):
    slip = ask_for_slip(floor["TCP-1"], "fill", {"500": 1}, by=floor.dealer, now=now())
    assert f"{slip} holds up the day." in words_on(floor.browser("shift_manager").get(url("gaming_day")))
