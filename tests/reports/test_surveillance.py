"""Each fault that `simulate` plants makes one flag, which says what was seen."""

import pytest

from casino.models import Casino
from reports.models import Flag, Run
from tests.support.floor import refused, report, run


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
        ("--rounds=250 --fault=lucky=2 --paytable=punto-banco --seats=2", "favoured", "Player P2 was £"),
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


def test_voids_that_all_favour_the_players(meddle):
    flag = meddle("TCP-1", "--rounds=70", "--seats=2", "--fault=voids=0.8")
    assert (flag.kind, flag.staff, len(flag.grounds["sittings"])) == ("voids", ["dealer", "pit_boss"], 1)


def test_misdeals_of_one_players_folds(meddle):
    flag = meddle("TCP-1", "--rounds=60", "--seats=3", "--fault=misdeals=2")
    assert (flag.kind, flag.player, flag.staff) == ("voids", "P2", ["dealer", "pit_boss"])


def test_late_rounds_that_one_player_always_wins(meddle):
    flag = meddle("PB-1", "--rounds=60", "--seats=5", "--fault=late=2")
    assert (flag.kind, "p2" in flag.players, "were entered late" in flag.reason) == ("favoured", True, True)


def test_corrections_that_all_help_one_player(meddle):
    flag = meddle("AR-1", "--rounds=40", "--seats=2", "--fault=corrections=2")
    assert (flag.kind, flag.player, flag.dealer) == ("voids", "P2", "dealer")


def test_only_a_demo_takes_simulated_rounds(floor):
    with refused("not_a_demo"):
        run("simulate", "--in-demo", f"--table={floor['TCP-1']}")


def test_a_skimmed_table(db, tmp_path):
    run("simulate", "--counts=150", "--fault=skim", "--from=2026-01-05", f"--output={tmp_path / 'counts.csv'}")
    run("import", tmp_path / "counts.csv", "--kind=counts", "--add-tables"), run("reconcile")
    (flag,) = report("flags")
    assert flag["reason"].startswith("Drop hold was")
