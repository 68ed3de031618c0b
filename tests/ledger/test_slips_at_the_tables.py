"""Slips of the finger in a table's counts, corrections and handovers."""

import re

import pytest
from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import waiting
from casino.models import Casino
from ledger.chips import corrections
from ledger.chips.counts import count_drop
from ledger.chips.doubts import about_closer
from ledger.chips.models import Box
from ledger.models import Handover, Session
from tests.support.forms import everything_stored, filled_in, submit, words_on


class TestSlipsOfTheFinger:
    @pytest.mark.parametrize(("noted", "left", "is_questioned"), [(500, 80, False), (500, 79, True), (0, 20, False)])
    def test_a_recorded_closer_is_set_against_the_likely_drop(self, floor, noted, left, is_questioned):
        if noted:
            floor.note("TCP-1", "buy_in", noted * 100)
        assert bool(about_closer(floor["TCP-1"].pk, {"10000": left})) == is_questioned

    def test_a_drop_is_corrected_from_the_notes_that_were_counted_or_last_given(self, floor):
        floor.counted()
        session = floor.count(floor.close("DICE-1"), Box(2_50, {"2000": 65, "5000": 1}))
        Casino.objects.update(banknotes=[20_00])
        for typed, drop in (({"note2000": "55"}, 1_152_50), ({"note5000": "2"}, 1_202_50)):
            submit(floor.browser("pit_boss"), url("correct_drop", session.pk), reason="Miscounted", **typed)
            floor.approve(waiting().get(), floor.cashier)
            assert Session.objects.get().drop == drop

    @pytest.mark.parametrize("what", ["opener", "closer", "drop"])
    def test_whoever_signs_an_unlikely_correction_is_warned(self, floor, what):
        floor.counted()
        session, ask = floor.count(floor.close("DICE-1"), 10_000_00), getattr(corrections, f"ask_to_correct_{what}")
        found = Box(100_000_00) if what == "drop" else {"10000": 1000}
        address = url(
            "approval", ask(Session.objects.get(pk=session.pk), found, "Typo", by=floor.pit_boss, now=now()).pk
        )
        assert "far more than the figure that it replaces" in words_on(floor.browser("second_pit_boss").get(address))

    def test_counts_that_differed_are_shown_as_set_aside(self, floor):
        floor.counted()
        session = floor.close("DICE-1")
        count_drop(session, 5_00, by=floor.cashier, now=now())
        count_drop(session, 6_00, by=floor.second_cashier, now=now())
        shown = words_on(floor.browser("pit_boss").get(url("session", floor.count(session, 7_00).pk)))
        assert re.findall(r"set aside £(\S+)", shown) == ["5.00", "6.00"]

    def test_a_sheet_whose_column_has_gone_is_refused_and_not_cut_short(self, floor):
        table, browser = floor.counted(), floor.browser("cashier")
        session, address = floor.close("DICE-1"), url("count_pit", table.pit_id)
        sent = filled_in(browser.get(address), **{f"{session.pk}-note2000": "5", f"{session.pk}-note5000": "1"})
        Casino.objects.update(banknotes=[20_00])
        before, page = everything_stored(), browser.post(address, sent)
        assert ("is no longer on this sheet" in words_on(page), everything_stored()) == (True, before)

    def test_the_same_handover_again_is_questioned(self, floor):
        browser, address = floor.browser("pit_boss"), url("hand_over", floor.counted().pit_id)
        _, again = (submit(browser, address, text="All quiet") for _ in range(2))
        assert ("This would be another" in words_on(again), Handover.objects.count()) == (True, 1)
