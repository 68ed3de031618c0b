"""Putting right what the cage has since counted."""

import pytest
from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import sign
from ledger.cage.first_count import ask_to_correct_first_count
from ledger.cage.holdings import last_count
from ledger.cage.taking_back import ask_to_take_back
from ledger.chips.corrections import ask_to_correct_drop, ask_to_correct_opener
from ledger.chips.models import Box
from ledger.chips.sessions import ask_to_open
from ledger.chips.slips import ask_to_void_slip
from tests.support.cage import held, take_back
from tests.support.floor import FLOAT, faults, refused, report, run
from tests.support.forms import words_on


class TestACorrectionAfterACount:
    def stands_at(self, floor):
        return held().cash, held().chips, floor.balances("cage").get("over_short"), faults()

    @pytest.mark.parametrize("has_begun", [False, True])
    def test_of_a_drop(self, floor, has_begun):
        if has_begun:
            floor.start_cage(chips=510_000_00)
        floor.counted()
        session = floor.count(floor.close("DICE-1"), 5_000_00)
        floor.start_cage(100_500_00)
        floor.approve(
            ask_to_correct_drop(session, Box(500_00), "A nought", by=floor.cashier, now=now()), floor.pit_boss
        )
        assert self.stands_at(floor) == (100_500_00, 500_000_00, None, [])

    @pytest.mark.parametrize("has_begun", [False, True])
    def test_of_a_first_float(self, floor, has_begun):
        if has_begun:
            floor.start_cage(chips=509_000_00)
        dice = floor.counted(is_open=False)
        floor.approve(ask_to_open(dice, FLOAT, by=floor.pit_boss, now=now()), floor.dealer)
        session, right = dice.sessions.get(), FLOAT | {"10000": 80}
        floor.start_cage()
        correction = ask_to_correct_opener(session, right, "Miskeyed", by=floor.pit_boss, now=now())
        floor.approve(correction, floor.second_pit_boss)
        assert self.stands_at(floor) == (100_000_00, 500_000_00, None, [])

    def test_keeps_the_count_that_it_explained_from_being_taken_back(self, cage):
        sale = cage.order("sell_chips", 500_00)
        cage.start_cage()
        asked = ask_to_take_back(last_count(), "Mistake", by=cage.second_cashier, now=now())
        take_back(cage, sale)
        with refused("not_reversible", "explained"):
            sign(asked, by=cage.pit_boss, now=now())
        assert self.stands_at(cage) == (100_000_00, 500_000_00, None, [])
        cage.start_cage(99_000_00), take_back(cage, last_count())
        assert self.stands_at(cage) == (100_000_00, 500_000_00, None, [])

    def test_of_a_sale_that_never_was(self, cage):
        sale = cage.order("sell_chips", 500_00)
        cage.start_cage(), take_back(cage, sale)
        assert self.stands_at(cage) == (100_000_00, 500_000_00, None, [])
        assert report("flags")[0]["reason"].endswith("A correction has explained £500.00.")

    def test_explains_no_loss_of_another_size(self, cage):
        sale = cage.order("sell_chips", 500_00)
        cage.start_cage(98_500_00, 499_500_00), take_back(cage, sale)
        assert self.stands_at(cage) == (98_000_00, 500_000_00, 2_000_00, [])

    def test_of_a_fill_that_went_to_another_table(self, cage):
        slip = cage.slip("TCP-1", "fill", {"10000": 10})
        cage["TCP-2"], cage.start_cage(chips=479_000_00)
        cage.approve(ask_to_void_slip(slip, "Wrong table", by=cage.pit_boss, now=now()), cage.second_pit_boss)
        cage.slip("TCP-2", "fill", {"10000": 10})
        assert self.stands_at(cage) == (100_000_00, 479_000_00, None, [])

    @pytest.mark.parametrize("is_counted_again", [False, True])
    def test_of_the_first_count(self, floor, is_counted_again, tmp_path):
        floor.start_cage(10_000_00, 5_000_000_00, with_players=9_000_00)
        if is_counted_again:
            floor.start_cage()
        right = Box(100_000_00, chips=500_000_00, with_players=900_00)
        floor.approve(ask_to_correct_first_count(right, "Noughts", by=floor.cashier, now=now()), floor.shift_manager)
        assert (*self.stands_at(floor), held().owed_in_chips) == (100_000_00, 500_000_00, None, [], 900_00)
        assert [row["kind"] for row in report("exceptions")] == ["first_count"]
        run("export", "evidence", f"--output={tmp_path / 'pack.zip'}")
        assert run("verify", tmp_path / "pack.zip").startswith("Sound")


def test_only_its_approver_sees_the_first_count_that_a_correction_replaces(cage):
    address = url("approval", ask_to_correct_first_count(Box(10_000_00), "A nought", by=cage.cashier, now=now()).pk)
    shown = {who: words_on(cage.browser(who).get(address)) for who in ("shift_manager", "cashier")}
    assert "As it stands Cash £100,000.00 Chips and plaques £500,000.00" in shown["shift_manager"]
    assert "100,000" not in shown["cashier"]
