"""Evidence goes with a person, and one cause makes one flag."""

import csv
from datetime import date

import pytest
from django.utils.timezone import now

from casino.admin.pages import url
from ledger.models import Player, Table
from ledger.players.records import merge
from reports.flags.casework import close_flag
from reports.models import Flag, Run, Sitting
from tests.support.floor import report, run
from tests.support.forms import rows_on, words_on
from tests.support.world import HTML


@pytest.fixture
def enter(db, tmp_path):
    """Rounds in which seat 3 is favoured. Each change gives a cell's new value from its row and the round's number."""

    def enter(rounds, *options, seed=1, day="01-05", honest=False, **changes):
        log = run(
            "simulate",
            f"--rounds={rounds}",
            f"--seed={seed}",
            f"--from=2026-{day}",
            *options,
            *["--fault=favoured=3"] * (not honest),
        )
        rows = list(csv.DictReader(log.splitlines()))
        with (tmp_path / "log.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            for row in rows:
                writer.writerow(
                    row | {name: change(row, int(row["round"].split("-")[1])) for name, change in changes.items()}
                )
        run("import", tmp_path / "log.csv", "--add-tables"), run("reconcile")
        assert not Run.objects.exclude(failure="").exists()
        return list(Flag.objects.filter(kind="favoured").order_by("id"))

    return enter


def test_a_few_rounds_a_night_at_a_new_table_add_up(enter, floor):
    found = [enter(8, f"--table=T{night}", seed=night, day=f"01-0{night}") for night in range(1, 6)]
    (flag,) = found[-1]
    assert (found[0], flag.player, len(flag.tables), flag.covers.days) == (
        [],
        "P3",
        5,
        (date(2026, 1, 1), date(2026, 1, 5)),
    )
    auditor, table = floor.browser("auditor"), Table.objects.get(code="T4")
    assert [row["player"] for row in report("flags", "--table=T4")] == ["P3"]
    assert len(rows_on(auditor.get(url("reports_flag_changelist"), {"table__id__exact": table.pk}))) == 1
    page = auditor.get(url("flag", flag.pk))
    assert len(rows_on(auditor.get(page.context["buttons"][0].url))) == 40
    assert len(rows_on(auditor.get(page.context["sittings"][0]["url"]))) == 8
    assert flag.reason in words_on(auditor.get(url("player", Player.objects.known_as("P3").pk)))


def test_a_seat_is_named_when_its_players_keep_changing(enter):
    (flag,) = enter(60, player=lambda row, number: f"{row['player']}-{number // 3}")
    assert (flag.reason[:11], flag.seat, flag.player) == ("Seat 3 held", 3, "")


def test_a_player_with_no_name_is_known_by_their_seat(enter):
    (flag,) = enter(40, player=lambda *_: "")
    assert flag.reason.startswith("The player in seat 3 held")


def test_a_player_who_is_favoured_by_one_dealer_is_named_with_them(enter, floor):
    enter(150, honest=True)
    (flag,) = enter(30, seed=2, dealer=lambda *_: HTML)
    assert (flag.reason.startswith(f"Player P3, with {HTML} dealing, held"), flag.staff) == (True, [HTML])
    auditor = floor.browser("auditor")
    for page in (
        auditor.get(url("flag", flag.pk)),
        auditor.get(url("person"), {"name": HTML}),
        auditor.get(url("dealers"), {"first": "2026-01-01"}),
    ):
        assert (HTML in words_on(page), HTML in page.content.decode()) == (True, False)


def test_two_records_of_one_person_are_weighed_together_once_they_are_merged(enter, floor):
    def named(reference):
        return lambda row, _: reference if row["seat"] == "3" else ""

    assert enter(12, player=named("A1")) == enter(12, "--table=B", seed=2, player=named("B2")) == []
    merge(Player.objects.known_as("B2"), Player.objects.known_as("A1"), by=floor.shift_manager, now=now())
    (flag,) = enter(1, "--table=C", seed=3, player=named("b2"))
    assert (flag.player, flag.reason.split(" at ")[1][:11]) == ("A1", "B and SIM-1")


def test_a_closed_flag_answers_for_its_own_hands_and_no_later_ones_of_that_day(enter, floor):
    (first,) = enter(40)
    close_flag(first, "Barred", by=floor.shift_manager, now=now())
    run("reconcile", "--rebuild")
    assert enter(3, seed=2) == [first]
    _, second = enter(40, seed=3)
    assert "Barred" in words_on(floor.browser("auditor").get(url("flag", second.pk)))
    assert (" in 43 at " in second.reason, second.incident) == (True, 2)
    run("reconcile", "--rebuild")
    assert [flag.reason for flag in Flag.objects.filter(kind="favoured").order_by("id")] == [
        first.reason,
        second.reason,
    ]


def test_a_long_honest_past_hides_nothing_and_is_left_out_of_the_flag(enter):
    assert enter(200, honest=True) == []
    (flag,) = enter(35, seed=2, day="01-09")
    assert flag.covers.days == (date(2026, 1, 9),) * 2


def test_a_crowd_shares_its_tables_stake(enter):
    enter(2, honest=True), enter(2, seed=2, honest=True, player=lambda row, number: f"{row['player']}-{number}")
    crowds = Sitting.objects.values_list("role", "crowd", "unchecked_since").distinct()
    assert set(crowds) == {("player", 21, None), ("pair", 21, None), ("seat", 7, None), ("dealer", 1, None)}


def test_the_list_puts_the_costliest_first_and_the_closed_last(floor):
    for cause, kind, amount, state in [
        ("a", "chips", -900_00, "open"),
        ("b", "books", None, "open"),
        ("c", "over_cap", 80_000_00, "closed"),
        ("d", "favoured", 5_000_00, "taken"),
        ("e", "no_session", None, "open"),
    ]:
        days = {"first_day": date(2026, 1, 5), "last_day": date(2026, 1, 5), "raised_at": now()}
        Flag.objects.create(cause=cause, reason=cause, kind=kind, amount=amount, state=state, **days)
    for query, order in (({}, "bdaec"), ({"sort": "latest"}, "edcba")):
        page = floor.browser("auditor").get(url("reports_flag_changelist"), query)
        assert "".join(row[3] for row in rows_on(page)) == order


def test_a_wheel_is_drawn_with_the_part_that_stands_out(simulate, floor):
    simulate("--paytable=double-zero-roulette", "--seats=1", "--rounds=300", "--fault=tilt=3", "--table=W")
    flag, auditor = Flag.objects.get(kind="wheel"), floor.browser("auditor")
    (of_all_time,) = auditor.get(url("wheels"), {"first": "2026-01-01"}).context["wheels"]
    for wheel in (auditor.get(url("flag", flag.pk)).context["wheel"], of_all_time):
        marked = {wedge["pocket"]: wedge["hits"] for wedge in wheel["wedges"] if wedge["is_marked"]}
        assert (list(marked), len(wheel["wedges"])) == (["7", "20", "32", "17", "5"], 38)
        assert wheel["arc"].winnings == flag.amount == 10_00 * (36 * sum(marked.values()) - 5 * 300)


def test_a_flagged_seat_hides_no_player_in_another(enter, floor):
    (seat,) = enter(60, player=lambda row, number: f"{row['player']}-{number // 3}")
    close_flag(seat, "The shuffler was changed.", by=floor.shift_manager, now=now())
    _, player = enter(40, "--fault=favoured=5", seed=2, honest=True)
    assert player.reason.startswith("Player P5 held")


def test_two_open_flags_become_one_when_their_players_are_merged(enter, floor):
    def named(reference):
        return lambda row, _: reference if row["seat"] == "3" else ""

    enter(30, player=named("A1")), enter(30, "--table=B", seed=2, player=named("B2"))
    merge(Player.objects.known_as("B2"), Player.objects.known_as("A1"), by=floor.shift_manager, now=now())
    whole, part = enter(10, "--table=B", seed=3, player=named("B2"))
    run("reconcile", "--rebuild"), whole.refresh_from_db()
    assert (" in 70 at " in whole.reason, whole.state, part.state) == (True, "open", "closed")
    assert f"number {whole.pk}" in words_on(floor.browser("auditor").get(url("flag", part.pk)))


def test_a_table_that_shares_one_players_luck_has_one_flag_for_it(simulate):
    flags = simulate("--paytable=punto-banco", "--rounds=200", "--seats=4", "--fault=lucky=2")
    assert [flag["kind"] for flag in flags].count("favoured") == 1


def test_a_repeat_names_the_player_and_is_found_by_their_name(enter, floor):
    floor.enrol("P3", "Violet Bishop"), close_flag(enter(40)[0], "Warned", by=floor.shift_manager, now=now())
    assert enter(40, seed=2, day="01-06")[1].reason.startswith("Player P3 held")
    for words, found in (("violet", 2), ("Bishop Violet", 2), ("Rook", 0)):
        assert len(rows_on(floor.browser("auditor").get(url("reports_flag_changelist"), {"q": words}))) == found
