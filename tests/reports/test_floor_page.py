"""The night's figures on the first page."""

from datetime import timedelta

from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import sign
from casino.models import Casino, Pulse
from ledger.chips.sessions import ask_to_close
from ledger.models import Session
from tests.support.floor import hundreds, run
from tests.support.forms import words_on
from tests.support.play import LOSES_100


class TestTheFloorPage:
    def test_it_shows_what_a_recorded_table_was_short_beside_its_win(self, floor):
        floor.settle("TCP-1", LOSES_100), floor.count(floor.close("TCP-1"), 30_00), run("reconcile")
        shown = words_on(floor.browser("pit_boss").get(url("index")))
        assert ("Win £100.00" in shown, "counts were −£70.00 over or short" in shown) == (True, True)
        assert "£30.00 −£70.00 at the count £100.00" in shown

    def test_it_says_while_old_play_is_still_to_be_added_up(self, clock, floor):
        def is_said():
            for job in Pulse.Job:
                Pulse.beat(job, clock())
            return "not whole yet" in words_on(floor.browser("pit_boss").get(url("index")))

        floor.settle("TCP-1", LOSES_100)
        assert not is_said()
        clock.on(clock().date(), 14)
        assert is_said()
        run("reconcile")
        assert not is_said()

    def test_it_adds_estimates_to_recorded_play_by_pit_and_house(self, floor):
        floor.counted(), floor.counted("DICE-2"), floor.counted("AR-2", "roulette", pit="Pit 2")
        floor.note("DICE-1", "buy_in", 1_000_00), floor.note("DICE-1", "float_check", 9_300_00)
        floor.note("AR-2", "buy_in", 400_00), floor.count(floor.close("DICE-2", hundreds(89)), 150_00)
        floor.settle("TCP-1", LOSES_100), run("reconcile")
        page = floor.browser("pit_boss").get(url("index"))
        totals = {group.name: (group.total.drop, group.total.win) for group in page.context["groups"]}
        assert totals == {"Tables in no pit": (None, 100_00), "Pit 1": (1_150_00, 350_00), "Pit 2": (400_00, None)}
        assert "Drop ≈ £1,550 Win ≈ £450" in words_on(page)

    def test_a_table_is_overdue_until_its_float_is_checked(self, floor):
        floor.counted(), floor["TCP-1"]
        Session.objects.update(opened_at=now() - timedelta(minutes=61))
        browser = floor.browser("pit_boss")
        assert "Overdue a float check: DICE-1." in words_on(browser.get(url("index")))
        floor.note("DICE-1", "float_check", 10_000_00)
        assert "Overdue" not in words_on(browser.get(url("index")))

    def test_the_night_is_set_beside_the_same_weekday(self, floor):
        floor.began = Casino.get().calendar.start_of(Casino.get().calendar.day_of(now() - timedelta(days=7)))
        table = floor.counted()
        sign(ask_to_close(table, hundreds(82), by=floor.pit_boss, now=floor.began), by=floor.dealer, now=floor.began)
        floor.count(table.sessions.get(), 1_000_00)
        page = words_on(floor.browser("auditor").get(url("index")))
        assert f"last {floor.began:%A}, the drop was about £1,000 and the win about £200" in page
