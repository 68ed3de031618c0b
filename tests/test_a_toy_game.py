"""Nothing outside games/ knows one game from another: a new one needs only its line in the catalogue."""

import io
from decimal import Decimal

import msgspec
import pytest
from django.core.management import call_command
from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import sign
from casino.refusals import Refused
from games.catalogue import GAMES, Game, engine_for
from games.deals import WagerResult
from games.engines.one_result import OneResult
from games.engines.three_card_poker import ThreeCardPoker
from games.odds.one_result import OneResultAnalyst
from games.paytables.files import read_paytable
from games.paytables.terms import Section
from games.wagers import Wager
from ledger.models import Round
from ledger.rounds.voids import ask_to_void
from tests.support.floor import faults, report, run
from tests.support.forms import submit, words_on
from tests.support.play import PAIR_OF_SEVENS, THREE_CARD

PAYTABLE = b"""
name = "one-die"
game = "die"
[pays.bets]
small = "1 to 1"
six = "4 to 1"
"""
LOG = """round,played_at,table,paytable,seat,bet_on,stake,outcome
1,2026-03-14 20:02,DIE-1,one-die,1,six,6,6
1,2026-03-14 20:02,DIE-1,one-die,1,small,12,6
2,2026-03-14 20:03,DIE-1,one-die,,,,2
"""


class Die(OneResult[str]):
    """Small wins on a one or a two."""

    title = "One die"
    menu = (Wager("six", is_main=True), Wager("small", is_main=True))
    house_rules = ("max_payout",)
    sections = {"bets": Section(("small", "six"), every_line=True)}
    seats = 3
    outcomes = falls = pack = tuple("123456")

    def bet(self, name, stake, fall):
        pay = self.pays["bets"][name]
        if fall in {"six": "6", "small": "12"}[name]:
            return WagerResult(name, stake, pay.net(stake), pay.payout(stake), "Wins")
        return WagerResult(name, stake, -stake, 0, "Loses")

    def fall_of(self, deal):
        if deal.outcome not in self.outcomes:
            raise Refused("bad_outcome", "A die has 1 to 6.", field="outcome")
        return deal.outcome

    def name_of(self, deal):
        return f"a {deal.outcome}"


class DieAnalyst(OneResultAnalyst[Die]):
    fall_ways = (1,) * 6


@pytest.fixture
def die(monkeypatch):
    monkeypatch.setitem(GAMES, "die", Game(Die, f"{__name__}:DieAnalyst"))
    return read_paytable(PAYTABLE)


def test_a_toy_game_goes_through_the_api_a_hand_log_hold_the_pages_and_verify(floor, die, tmp_path):
    terminal, by_the_server = floor.furnish("DIE-1", die), floor.furnish("DIE-2", die, "server")
    assert terminal.ok("rounds/", outcome="6", hands=[{"bets": {"six": 6}}])["hands"][0]["net"] == "24.00"
    assert terminal.post("rounds/", outcome="6", hands=[{"bets": {"six": 501}}]).json()["code"] == "outside_limits"
    terminal.bet({"seat": 3, "bets": {"small": 30}})
    lost = Round.objects.get(reference=terminal.act("show", None, outcome="3")["id"])
    assert by_the_server.bet({"bets": {"small": 3}})["outcome"] in Die.outcomes

    (log := tmp_path / "log.csv").write_text(LOG)
    assert "Imported 2 rounds (1 hand), a house win of -£12.00" in run("import", log)
    hold = [(row["wager"], row["staked"], row["win"], row["theoretical"]) for row in report("hold", "--table=DIE-1")]
    assert hold == [("six", "12.00", "-48.00", "2.00"), ("small", "42.00", "42.00", "14.00")]
    sign(ask_to_void(lost, "Cocked die", by=floor.dealer, now=now()), by=floor.pit_boss, now=now())
    assert [Decimal(row["win"]) for row in report("hold", "--table=DIE-1")] == [-48, 12]

    pit_boss = floor.browser("pit_boss")
    assert "Small, £30.00: Loses" in words_on(pit_boss.get(url("round", lost.pk)))
    assert pit_boss.get(url("one_hold", lost.table_id, lost.version_id, "six")).status_code == 200
    assert "16.6667%" in words_on(submit(pit_boss, url("edit_paytable", lost.version_id)))

    (paytable := tmp_path / "die.toml").write_bytes(PAYTABLE)
    run("simulate", f"--paytable={paytable}", "--rounds=200", "--table=DIE-1", f"--output={log}"), run("import", log)
    run("reconcile"), run("export", "evidence", f"--output={tmp_path / 'pack.zip'}")
    assert (report("flags"), faults()) == ([], [])
    call_command("verify", str(tmp_path / "pack.zip"), stdout=(said := io.StringIO()))
    assert "604 hands" in said.getvalue()


def test_rounds_keep_the_reading_of_the_rules_that_they_began_under(floor, die, monkeypatch):
    terminal, small = floor.furnish("DIE-1", die), {"outcome": "3", "hands": [{"bets": {"small": 10}}]}
    assert terminal.ok("rounds/", **small)["hands"][0]["net"] == "-10.00"
    with monkeypatch.context() as mended:  # a three is now as good as a two
        mended.setattr(Die, "edition", 2)
        mended.setattr(
            Die, "fall_of", lambda _, deal: "2" if (deal.outcome, deal.edition) == ("3", 2) else deal.outcome
        )
        assert terminal.ok("rounds/", **small)["hands"][0]["net"] == "10.00"
        assert faults() == []
    assert "Edition 2 of the rules of One die needs a newer Pitbook" in faults()[0]


def test_a_scripts_own_engine_may_still_name_just_its_two_wagers():
    class Renamed(ThreeCardPoker):
        wagers = ("ante", "pair_plus")

    assert Renamed(THREE_CARD).settle(PAIR_OF_SEVENS) == engine_for(THREE_CARD).settle(PAIR_OF_SEVENS)


def test_a_line_with_a_field_that_no_hand_has_does_not_replay():
    with pytest.raises(msgspec.ValidationError, match="unknown field `tip`"):
        msgspec.convert({"hands": [{"seat": 1, "stake": 5, "tip": 1}]}, type(PAIR_OF_SEVENS))
