"""Each fault that `simulate` plants makes one flag, which says what was seen."""

import re

import pytest
from django.utils.timezone import now

from casino.admin.pages import url
from casino.models import Casino
from casino.refusals import Refused
from ledger.journal.events import round_in
from ledger.models import Player, Round
from ledger.rounds.voids import ask_to_void
from reports.checks.naming import FADED
from reports.compliance.dossier import _sections
from reports.flags.casework import close_flag
from reports.models import Flag, Run
from tests.support.floor import refused, report, run
from tests.support.forms import words_on
from tests.support.play import PAIR_OF_SEVENS, chips, deal, hand


@pytest.fixture
def meddle(floor):
    def meddle(table, *options):
        Casino.objects.update(is_demo=True)
        run("simulate", "--in-demo", f"--table={floor[table]}", *options)
        run("reconcile")
        assert not Run.objects.exclude(failure="").exists()
        return Flag.objects.get()

    return meddle


@pytest.mark.parametrize(
    ("options", "kind", "says"),
    [
        (
            "--rounds=60 --fault=favoured=3 --across=3",
            "favoured",
            "Player P3 held a hand from the best quarter",
        ),
        ("--rounds=150 --fault=lucky=2 --paytable=roulette --seats=2", "favoured", "Player P2 was £"),
        ("--rounds=80 --fault=peek=4 --across=4", "advantage_play", "Player P4 chose as if seeing the dealer's first"),
        (
            "--rounds=300 --fault=counter=2 --paytable=blackjack --seats=2 --across=2",
            "advantage_play",
            "Player P2 staked as if counting cards",
        ),
        ("--rounds=700 --fault=tilt=2 --paytable=roulette --seats=1", "wheel", "Pockets 2, 25, 17, 34 and 6 came"),
    ],
)
def test_a_fault_in_a_log_makes_one_flag(simulate, options, kind, says):
    flags = simulate(*options.split())
    (flag,) = (each for each in flags if each["kind"] != "hold")
    assert (flag["kind"], flag["reason"][: len(says)]) == (kind, says)
    run("reconcile", "--rebuild")
    assert report("flags") == flags


def test_a_flag_says_when_its_chance_is_of_an_early_run(db, tmp_path):
    def reason_after(rows):
        (tmp_path / "log.csv").write_text("\n".join([header, *rows]))
        run("import", tmp_path / "log.csv", "--add-tables")
        run("reconcile")
        return Flag.objects.get(watch="good_cards").reason

    header, *favoured = run("simulate", "--rounds=30", "--seats=1", "--fault=favoured").splitlines()
    honest = run("simulate", "--rounds=300", "--seats=1", "--seed=2").splitlines()[1 + len(favoured) :]
    assert FADED not in reason_after(favoured)
    assert re.search(f"times in 300 at SIM-1 .* {FADED}$", reason_after(honest))


def test_voids_that_all_favour_the_players(meddle, floor):
    flag = meddle("TCP-1", "--rounds=70", "--seats=2", "--fault=voids=0.8")
    voided = Round.objects.exclude(voids=None)
    assert (flag.kind, flag.staff, flag.player) == ("voids", ["dealer", "pit_boss"], "")
    assert f"{len(voided)} of 70 rounds" in flag.reason
    assert f"asked for by dealer ({len(voided)}) and signed by pit_boss ({len(voided)})" in flag.reason
    assert flag.amount == sum(round.win for round in voided)
    assert set(floor.browser("auditor").get(url("flag", flag.pk)).context["rounds"]) == set(voided)
    theirs, nobodys = (floor.browser("auditor").get(url("person"), {"name": name}) for name in ("pit_boss", "Pit boss"))
    assert (flag.reason in words_on(theirs), "Nobody called" in words_on(nobodys)) == (True, True)
    assert theirs.context["parts"] == {"asked for": 0, "signed": len(voided), "called": 0}
    with refused("second_person", "concerns you"):
        close_flag(flag, "Nothing in it", by=floor.pit_boss, now=now())
    (work,) = report("dealers")
    assert (work["dealer"], work["rounds"], work["voids"], work["corrections"]) == ("dealer", 70, len(voided), 0)


def test_a_flag_for_voids_hides_no_favoured_newcomer_and_tells_no_player_of_another(meddle, floor):
    meddle("TCP-1", "--rounds=30", "--seats=1", "--fault=voids=1")
    run("simulate", "--in-demo", "--table=TCP-1", "--rounds=35", "--seats=2", "--fault=favoured=2"), run("reconcile")
    assert Flag.objects.get(kind="favoured").player == "P2"
    (theirs,) = dict(_sections(Player.objects.known_as("P1"), False, now()))["flags"]
    assert (theirs["kind"], theirs["reason"]) == ("voids", "It concerns other people too.")


def test_a_players_seats_that_are_voided_one_by_one_are_one_round(floor):
    for _ in range(2):
        hands = (chips({"red": 5}, seat, player="Ann") for seat in range(1, 8))
        round = floor.settle("AR-1", deal("", *hands, outcome="2"))
        for seat in range(1, 8):
            floor.approve(ask_to_void(round, "Why", seat=seat, by=floor.pit_boss, now=now()), floor.shift_manager)
    run("reconcile")
    assert (report("flags"), report("dealers")[0]["voids"]) == ([], 2)


def test_misdeals_of_one_players_folds(meddle):
    flag = meddle("TCP-1", "--rounds=60", "--seats=3", "--fault=misdeals=2")
    assert (flag.kind, flag.player, flag.staff) == ("voids", "P2", ["dealer", "pit_boss"])
    assert f"called by pit_boss ({Round.objects.filter(source='misdeal').count()})" in flag.reason


def test_late_rounds_that_one_player_always_wins(meddle):
    flag = meddle("AR-1", "--rounds=80", "--seats=4", "--fault=late=2")
    assert (flag.kind, flag.player, "were entered late" in flag.reason) == ("favoured", "P2", True)


def test_corrections_that_all_help_one_player(meddle):
    flag = meddle("AR-1", "--rounds=40", "--seats=2", "--fault=corrections=2")
    assert (flag.kind, flag.player, flag.dealer) == ("voids", "P2", "dealer")
    assert flag.amount == sum(gain for each in Round.objects.all() for _, gain in round_in(each.entry.line).corrected)


def test_voids_with_no_leaning_are_flagged_only_if_they_are_more_than_the_casino_allows(floor):
    for number in range(24):
        round = floor.settle("TCP-1", PAIR_OF_SEVENS if number % 4 else deal("JS 9D 4C", hand("", "fold")))
        if number % 4 < 2:
            floor.approve(ask_to_void(round, "Why", by=floor.pit_boss, now=now()), floor.shift_manager)
    Casino.objects.update(rounds_to_a_void=3), run("reconcile")
    assert not Flag.objects.filter(kind="voids").exists()
    Casino.objects.update(rounds_to_a_void=100), run("reconcile", "--rebuild")
    assert "12 of 24 rounds" in Flag.objects.get(kind="voids").reason


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ("--fault=voids", "Use --in-demo"),
        ("--fault=skim", "Use --counts"),
        ("--fault=peek --counts=5", "only fault"),
        ("--fault=skim=2 --counts=5", "share from 0 to 1"),
        ("--fault=counter", "needs blackjack"),
        ("--fault=tilt", "needs roulette"),
        ("--fault=tilt=nan --paytable=roulette", "runs from 0 to 7"),
        ("--fault=favoured=0", "seats run from 1 to 7"),
        ("--fault=favoured --paytable=roulette", "table game of poker"),
    ],
)
def test_a_fault_that_cannot_be_planted_is_refused(options, says):
    with pytest.raises(Refused, match=says):
        run("simulate", *options.split())


def test_only_a_demo_takes_simulated_rounds(floor):
    with refused("not_a_demo"):
        run("simulate", "--in-demo", f"--table={floor['TCP-1']}")
