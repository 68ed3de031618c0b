"""A table that pays by the wrong paytable has one flag."""

from fractions import Fraction

import pytest
from django.utils.timezone import now

from casino.approvals.procedures import sign
from games.paytables.changes import propose_paytable
from games.paytables.files import stored_paytable
from reports.flags.casework import close_flag, take_flag
from reports.models import Flag
from reports.rollups import sweep
from tests.support.floor import report, run
from tests.support.play import BLACKJACK, THREE_CARD, deal, hand, source

STINGY = ('flush = "4 to 1"', 'flush = "3 to 1"'), ('straight = "6 to 1"', 'straight = "5 to 1"')


@pytest.fixture
def pays_by(tmp_path):
    def pays_by(paytable, *changes):
        (tmp_path / "wrong.toml").write_text(source(paytable, *changes))
        return f"--fault=wrong-paytable={tmp_path / 'wrong.toml'}"

    return pays_by


def errors():
    return -sum(Fraction(row["payout_errors"]) for row in report("hold"))


def test_the_approved_paytable_that_fits_is_named(simulate, floor, pays_by):
    changes = (*STINGY, ('name = "three-card-poker"', 'name = "stingy"'))
    sign(
        propose_paytable(stored_paytable(source(THREE_CARD, *changes)), None, by=floor.pit_boss, now=now()),
        by=floor.shift_manager,
        now=now(),
    )
    (flag,) = simulate("--rounds=60", pays_by(THREE_CARD, *changes))
    assert (
        "were paid by D1 as if by stingy v1, and not three-card-poker v1: Pair Plus, flush, at 3 to 1" in flag["reason"]
    )
    assert Fraction(flag["amount"]) == errors() < 0


def test_one_that_nobody_has_approved_is_worked_out_line_by_line(simulate, pays_by, monkeypatch):
    (flag,) = simulate("--rounds=60", pays_by(THREE_CARD, *STINGY))
    assert "flush, at 3 to 1 and not 4 to 1; Pair Plus, straight, at 5 to 1 and not 6 to 1." in flag["reason"]
    monkeypatch.setattr(sweep, "BATCH", 7)
    run("reconcile", "--rebuild")
    assert report("flags") == [flag]


def test_six_to_five_for_a_blackjack(simulate, pays_by):
    wrong = pays_by(BLACKJACK, ('blackjack = "3 to 2"', 'blackjack = "6 to 5"'))
    (flag,) = simulate("--rounds=40", "--paytable=blackjack", wrong)
    assert "blackjack, at 6 to 5 and not 3 to 2" in flag["reason"]


def test_live_errors_give_way_to_their_cause_unless_somebody_has_taken_them(floor):
    def mispay():
        floor.settle("TCP-1", deal("JS 9D 4C", hand("7H 2H 4H", "play", side_stake=10, result=40_00)))
        sweep.catch_up(sweep.books_behind(), now())
        return [(flag.state, flag.amount) for flag in Flag.objects.filter(kind="payout_error").order_by("id")]

    assert [mispay() for _ in range(2)][-1] == [("open", -10_00)] * 2
    take_flag(Flag.objects.last(), by=floor.pit_boss, now=now())
    assert mispay() == [("taken", -10_00), ("closed", -10_00), ("open", -30_00)]
    assert mispay()[-1] == ("open", -40_00)
    close_flag(Flag.objects.first(), "The sign was wrong.", by=floor.pit_boss, now=now())
    run("reconcile", "--rebuild")
    assert mispay()[-2:] == [("closed", -40_00), ("open", -10_00)]
