"""Tables with no terminal: their notes, their counts, and putting those right."""

from datetime import timedelta

import pytest
from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import sign
from casino.models import Casino
from ledger.chips import corrections
from ledger.chips.counts import count_drop
from ledger.chips.models import Box
from ledger.chips.sessions import ask_to_close, ask_to_open
from ledger.chips.slips import ask_to_void_slip
from ledger.models import PitNote, Session
from ledger.night.estimates import estimate_of
from ledger.night.notes import strike_out
from ledger.rounds.play import enter_late_round
from reports.closing import close_day
from reports.flags.casework import close_flag
from reports.models import Flag
from tests.support.floor import FLOAT, behind_the_triggers, faults, hundreds, refused, report, run
from tests.support.forms import everything_stored, filled_in, submit, words_on
from tests.support.logs import text
from tests.support.play import LOSES_100


def correct(floor, ask, session, *figures, second="second_pit_boss"):
    floor.approve(ask(session, *figures, "Miscounted", by=floor.pit_boss, now=now()), getattr(floor, second))
    session.refresh_from_db()


def income():
    return {row["account"]: row["closing"] for row in report("trial-balance") if row["type"] == "Income"}


def reasons():
    run("reconcile")
    return [flag["reason"] for flag in report("flags")]


class TestTheCount:
    def test_it_books_the_whole_win_as_income_and_flags_nothing(self, floor):
        floor.counted(), floor.slip("DICE-1", "fill", {"10000": 20}), floor.slip("DICE-1", "credit", {"500": 100})
        floor.count(
            floor.close("DICE-1", hundreds(70)), Box(notes={"2000": 150, "5000": 10}, chips=300_00, plaques=500_00)
        )
        (row,) = report("master-games", "--game=Craps")
        assert [row[name] for name in ("drop", "win", "over_short", "kept_as")] == [
            "4300.00",
            "800.00",
            "0.00",
            "counted",
        ]
        assert (income(), reasons(), faults()) == ({"win:counted": "-800.00"}, [], [])

    def test_two_counts_with_one_total_but_other_parts_do_not_agree(self, floor):
        floor.counted()
        session = floor.close("DICE-1")
        count_drop(session, Box(100_00), by=floor.cashier, now=now())
        assert "differ" in count_drop(session, Box(chips=100_00), by=floor.second_cashier, now=now())

    def test_a_hand_log_of_its_hours_explains_it_and_adds_no_income(self, floor, tmp_path):
        floor.counted("T1", "three-card-poker")
        (tmp_path / "log.csv").write_text(text({"played_at": now().isoformat(), "stake": 50}))
        session = floor.count(floor.close("T1"), 100_00)
        run("import", tmp_path / "log.csv")
        assert (income(), report("hold")[0]["win"]) == ({"win:counted": "-100.00"}, "100.00")
        assert [
            floor.browser("pit_boss").get(url("session", session.pk)).context[name]
            for name in ("logged", "unexplained")
        ] == [100_00, 0]

    def test_a_log_also_explains_what_a_recorded_table_was_over(self, floor, tmp_path):
        floor["TCP-1"]
        (tmp_path / "log.csv").write_text(text({"played_at": now().isoformat(), "stake": 50, "table": "TCP-1"}))
        floor.count(floor.close("TCP-1"), 100_00)
        assert "£100.00 over" in reasons()[0]
        run("import", tmp_path / "log.csv")
        assert reasons()[0].endswith("corrected or explained.")
        assert income() == {"over_short": "-100.00"}

    @pytest.mark.parametrize("kept_as", ["recorded", "counted"])
    def test_and_so_does_a_round_that_came_too_late_for_the_count(self, floor, kept_as):
        table, played_at = floor["TCP-1"], now()
        session = floor.count(floor.close("TCP-1"), 130_00)
        if kept_as == "counted":
            correct(floor, corrections.ask_to_keep_as, session, kept_as)
        enter_late_round(table.pk, LOSES_100, played_at, now=now())
        page = floor.browser("pit_boss").get(url("session", session.pk))
        assert "Explained by late rounds £100.00 Left unexplained £30.00" in words_on(page)

    def test_a_table_that_never_closes_is_counted_and_plays_on_into_the_next_day(self, floor):
        table = floor.counted()
        floor.approve(ask_to_close(table, hundreds(85), plays_on=True, by=floor.pit_boss, now=now()), floor.dealer)
        tomorrow, today = table.sessions.all()
        assert (floor["DICE-1"].is_open, tomorrow.opener, tomorrow.gaming_day) == (
            True,
            hundreds(85),
            today.gaming_day + timedelta(days=1),
        )
        with refused("already_counted"):
            ask_to_close(table, FLOAT, plays_on=True, by=floor.pit_boss, now=now())
        close_day(floor.count(today, 700_00).gaming_day, by=floor.shift_manager, now=now())
        correct(floor, corrections.ask_to_correct_closer, today, hundreds(86))
        assert (floor.count(floor.close("DICE-1", hundreds(86)), 0).counted_win, today.counted_win) == (0, 300_00)
        assert (floor.balances("table/DICE-1")["chips"], faults()) == (9_600_00, [])

    def test_a_wheel_that_is_counted_takes_results_and_no_bets(self, floor):
        floor.counted("AR-2", "roulette")
        terminal = floor.terminal("AR-2")
        assert terminal.ok("rounds/", outcome="17")["outcome"] == "17"
        assert terminal.post("rounds/", outcome="17", hands=[{"bets": {"red": "5"}}]).json()["code"] == "table_counted"


class TestFallingBack:
    def test_what_the_rounds_missed_is_win_for_that_session_alone(self, floor):
        floor.settle("TCP-1", LOSES_100)
        correct(floor, corrections.ask_to_keep_as, floor["TCP-1"].sessions.get(), "counted")
        floor.count(floor.close("TCP-1"), 450_00), floor.open(floor["TCP-1"], now())
        assert (income(), reasons()) == ({"win:ante": "-100.00", "win:counted": "-350.00"}, [])
        assert floor["TCP-1"].sessions.first().kept_as == "recorded"

    def test_it_can_be_done_after_the_count_and_a_late_round_is_not_then_counted_twice(self, floor):
        table, played_at = floor["TCP-1"], now()
        session = floor.count(floor.close("TCP-1"), 450_00)
        correct(floor, corrections.ask_to_keep_as, session, "counted")
        enter_late_round(table.pk, LOSES_100, played_at, now=now())
        assert (income(), faults()) == ({"over_short": "0.00", "win:ante": "-100.00", "win:counted": "-350.00"}, [])

    def test_it_takes_two_people(self, floor):
        asked = corrections.ask_to_keep_as(
            floor["TCP-1"].sessions.get(), "counted", "Dead", by=floor.pit_boss, now=now()
        )
        with refused("second_person"):
            sign(asked, by=floor.pit_boss, now=now())

    def test_a_late_round_that_explained_its_count_is_not_booked_again(self, floor):
        played_at = floor["TCP-1"] and now()
        session = floor.count(floor.close("TCP-1", hundreds(91)), 0)
        enter_late_round(floor["TCP-1"].pk, LOSES_100, played_at, now=now())
        for kept_as in ("counted", "recorded"):
            correct(floor, corrections.ask_to_keep_as, session, kept_as)
            session.refresh_from_db()
            books = floor.balances("table/TCP-1")
            assert (books, reasons(), faults()) == (
                {"chips": 10_100_00, "cage": -10_000_00, "win:ante": -100_00},
                [],
                [],
            )

    def test_a_slip_that_was_voided_after_its_count_is_in_no_win(self, floor):
        slip = floor.slip("TCP-1", "fill", {"10000": 10})
        session = floor.count(floor.close("TCP-1"), 0)
        floor.approve(ask_to_void_slip(slip, "Never came", by=floor.pit_boss, now=now()), floor.second_pit_boss)
        assert [report("master-games")[0][name] for name in ("fills", "win", "over_short")] == ["0.00"] * 3
        correct(floor, corrections.ask_to_keep_as, session, "counted")
        assert (floor.balances("table/TCP-1"), faults()) == ({"chips": 10_000_00, "cage": -10_000_00}, [])


class TestPuttingItRight:
    def test_a_correction_is_among_the_exceptions_of_the_day_that_it_changes(self, floor):
        floor.began = then = now() - timedelta(days=2)
        table, day = floor.counted(), Casino.get().calendar.day_of(then)
        sign(ask_to_close(table, FLOAT, by=floor.pit_boss, now=then), by=floor.dealer, now=then)
        correct(floor, corrections.ask_to_correct_closer, table.sessions.get(), hundreds(80))
        for period in ((f"--from={day}", f"--to={day}"), ("--period=today",), ()):
            assert [row["kind"] for row in report("exceptions", *period)].count("closer_correction") == 1

    def test_a_wrong_closer_and_a_wrong_drop_are_reversed_and_booked_again(self, floor):
        floor.start_cage(), floor.counted()
        session = floor.count(floor.close("DICE-1", hundreds(8)), 15_000_00)
        correct(floor, corrections.ask_to_correct_closer, session, hundreds(80))
        correct(floor, corrections.ask_to_correct_drop, session, Box(1_500_00), second="cashier")
        assert (income(), floor.balances("cage")["cash"], faults()) == ({"win:counted": "-500.00"}, 101_500_00, [])
        assert [row["kind"] for row in report("exceptions")][-2:] == ["closer_correction", "drop_correction"]

    def test_a_closed_days_accounts_stay_and_the_correction_is_booked_to_the_next(self, floor):
        floor.counted()
        session = floor.count(floor.close("DICE-1"), 900_00)
        close_day(session.gaming_day, by=floor.shift_manager, now=now())
        before = report("trial-balance", f"--to={session.gaming_day}")
        correct(floor, corrections.ask_to_correct_drop, session, Box(90_00), second="cashier")
        assert (report("trial-balance", f"--to={session.gaming_day}"), income()) == (before, {"win:counted": "-90.00"})

    def test_a_short_opener_is_booked_as_found_and_flagged_until_the_closer_is_corrected(self, floor):
        table = floor.counted()
        first = floor.count(floor.close("DICE-1"), 0)
        floor.approve(ask_to_open(table, hundreds(89), as_found=True, by=floor.pit_boss, now=now()), floor.dealer)
        assert (income(), "was found £100.00 short" in reasons()[0]) == ({"over_short": "100.00"}, True)
        assert report("exceptions")[-1]["amount"] == "-100.00"
        correct(floor, corrections.ask_to_correct_closer, first, hundreds(89))
        assert income() == {"over_short": "0.00", "win:counted": "100.00"}
        assert (reasons()[0].endswith("corrected or explained."), floor.balances("table/DICE-1")["chips"]) == (
            True,
            9_900_00,
        )

    def test_a_correction_that_leaves_another_gap_is_flagged_though_the_first_was_closed(self, floor):
        session = floor.count(floor.close("TCP-1"), 50_00)
        reasons(), close_flag(Flag.objects.get(), "Tip box", by=floor.pit_boss, now=now())
        correct(floor, corrections.ask_to_correct_drop, session, Box(500_00), second="cashier")
        assert [reason.partition(" is ")[2][:12] for reason in reasons()] == ["£50.00 over:", "£500.00 over"]

    def test_a_slip_that_is_voided_after_the_count_changes_the_win(self, floor):
        floor.counted()
        never_delivered = floor.slip("DICE-1", "fill", {"10000": 5})
        floor.count(floor.close("DICE-1"), 0)
        floor.approve(ask_to_void_slip(never_delivered, "Lost", by=floor.pit_boss, now=now()), floor.second_pit_boss)
        assert (income(), report("master-games")[0]["fills"], faults()) == ({"win:counted": "0.00"}, "0.00", [])

    @pytest.mark.parametrize(
        ("change", "fault"),
        [
            ("UPDATE ledger_pitnote SET amount = 1", "its note is not the one on record"),
            ("DELETE FROM ledger_reversal", "its count is not the one on record"),
            ("UPDATE ledger_session SET unrecorded = 1", "its count is not the one on record"),
        ],
    )
    def test_a_row_that_is_changed_behind_the_triggers_is_caught(self, floor, change, fault):
        floor.counted(), floor.note("DICE-1", "buy_in", 100_00)
        session = floor.count(floor.close("DICE-1"), 10_00)
        correct(floor, corrections.ask_to_correct_drop, session, Box(100_00), second="cashier")
        behind_the_triggers(change)
        assert fault in faults()[0]


class TestNotes:
    def test_the_estimate_is_float_plus_credits_plus_noted_drop_less_opener_and_fills(self, floor):
        floor.counted(), floor.slip("DICE-1", "fill", {"10000": 20}), floor.slip("DICE-1", "credit", {"500": 100})
        floor.note("DICE-1", "buy_in", 3_000_00), floor.note("DICE-1", "chips_out", 400_00)
        assert estimate_of(Session.objects.get()).win() is None
        floor.note("DICE-1", "float_check", 9_200_00), floor.note("DICE-1", "buy_in", 500_00)
        estimate = estimate_of(Session.objects.get())
        assert (estimate.drop(), estimate.win(), floor.balances("table/DICE-1")["chips"]) == (
            3_500_00,
            700_00,
            11_500_00,
        )

    def test_one_that_is_struck_out_counts_for_nothing_and_only_once(self, floor):
        floor.counted()
        wrong = floor.note("DICE-1", "buy_in", 5_000_00)
        strike_out(wrong, "A nought too many", by=floor.pit_boss, now=now())
        with refused("already_reversed"):
            strike_out(wrong, "Again", by=floor.pit_boss, now=now())
        assert (estimate_of(wrong.session).drop(), report("exceptions")[-1]["kind"], faults()) == (
            0,
            "note_struck_out",
            [],
        )

    @pytest.mark.parametrize(("drop", "flags"), [(1_700_00, 0), (1_500_00, 1), (2_600_00, 1)])
    def test_a_drop_far_from_the_buy_ins_is_flagged(self, floor, drop, flags):
        floor.counted(), floor.note("DICE-1", "buy_in", 2_000_00)
        floor.count(floor.close("DICE-1"), drop)
        assert ["£2,000.00 was noted" in reason for reason in reasons()] == [True] * flags

    def test_a_terminal_notes_a_buy_in_once_however_often_it_is_sent(self, floor):
        floor.counted()
        terminal = floor.terminal("DICE-1")
        assert {terminal.post("buy-in/", key="k", amount="200", player="M1").status_code for _ in range(2)} == {200}
        terminal.ok("chips-out/", amount="50")
        assert list(PitNote.objects.values_list("what", "amount", "player")) == [
            ("buy_in", 200_00, "M1"),
            ("chips_out", 50_00, ""),
        ]
        floor.close("DICE-1")
        assert terminal.post("buy-in/", amount="200").json()["code"] == "table_closed"

    @pytest.mark.parametrize(
        ("code", "what", "amount", "said"),
        [
            ("DICE-2", "buy_in", "100", "DICE-2 is closed."),
            ("DICE-1", "buy_in", "2,000", "£2,000.00 is at least ten times the usual £200.00"),
            ("DICE-1", "float_check", "1,000", "£1,000.00 is far less than the last look"),
            ("DICE-1", "headcount", "2.5", "A headcount is a whole number."),
            ("DICE-1", "fill", "100,000", "at least ten times the float"),
        ],
    )
    def test_the_stand_refuses_or_asks_and_writes_nothing(self, floor, code, what, amount, said):
        pit = floor.counted().pit_id
        floor.counted("DICE-2", is_open=False)
        browser = floor.browser("pit_boss")
        before = everything_stored()
        page = submit(browser, url("stand", pit), table=floor[code].pk, what=what, amount=amount)
        assert (said in words_on(page), everything_stored()) == (True, before)

    def test_a_count_far_from_the_estimate_is_questioned_without_telling_it(self, floor):
        floor.counted(), floor.note("DICE-1", "buy_in", 1_234_00)
        browser, address = floor.browser("cashier"), url("count_drop", floor.close("DICE-1").pk)
        page = submit(browser, address, note2000="617")
        assert ("£12,340.00 is far more than the buy-ins" in words_on(page), "1,234" in words_on(page)) == (True, False)
        sure = browser.post(address, filled_in(page, sure=page.context["doubted"]), follow=True)
        assert "The first count is in" in words_on(sure)
