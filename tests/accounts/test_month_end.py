import io
import time
import zipfile
from datetime import date
from threading import Event
from unittest import mock

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone
from pypdf import PdfReader

from casino.admin.pages import url
from casino.approvals.procedures import sign
from casino.models import Approval
from ledger.history.undoing import ask_to_take_back_import
from ledger.models import Intake
from reports.accounts.chart import Chart, set_codes
from reports.accounts.closing import ask_to_close_month
from reports.accounts.new_rates import replace_rates
from reports.accounts.tariff import shipped_rates
from reports.evidence.database import check_database
from reports.evidence.reading import read_checkpoint
from reports.exports.jobs import content_of, make_waiting_exports
from reports.models import ClosedMonth, Export
from reports.rollups.pacing import catch_up_if_quick
from reports.rollups.proof import forget_roll_ups
from tests.support.accounts import close_days, close_month, correct_the_drop, figures
from tests.support.floor import behind_the_triggers, race, refused, run
from tests.support.forms import filled_in, submit, words_on
from tests.support.logs import import_figures
from tests.support.play import ROYAL_RIDE

FEBRUARY, MARCH, APRIL, MAY = (date(2025, month, 1) for month in (2, 3, 4, 5))


def ask(floor, first=MARCH, by="accountant", reason=""):
    return ask_to_close_month(first, reason, by=getattr(floor, by), now=timezone.now())


def in_the_way(first):
    return [matter.words for matter in figures(first).in_the_way()]


def end_april(clock, floor):
    clock.on(date(2025, 4, 30)), close_days(floor, date(2025, 4, 30)), clock.on(MAY)


def the_pack(tmp_path):
    Export.objects.filter(state="waiting").exclude(report="month-end").update(state="expired")
    make_waiting_exports(timezone.now())
    (path := tmp_path / "pack.zip").write_bytes(b"".join(content_of(ClosedMonth.objects.get().pack)))
    return path


def test_two_people_close_it_from_its_page(march):
    page = march.browser("accountant").get(url("month_end"))
    assert all(words in words_on(page) for words in ("March 2025 has not been closed", "In the way Nothing.", "7 of 7"))
    approval = submit(march.browser("accountant"), url("month_end")).context["approval"]
    assert (approval.title, approval.terms["duty"]) == ("Close March 2025, with revenue of £600.00", 95_00)
    for name, code in [("accountant", "second_person"), ("auditor", "not_your_role"), ("pit_boss", "not_your_role")]:
        with refused(code):
            sign(approval, by=getattr(march, name), now=timezone.now())
    submit(march.browser("shift_manager"), url("approval", approval.pk), "Sign, and close the month")
    closed = words_on(march.browser("auditor").get(url("month", 2025, 3)))
    assert "By accountant and shift_manager, on 2 Apr 2025" in closed
    assert "Not final" not in closed
    assert "Month end: April 2025" in words_on(march.browser("auditor").get(url("month_end")))
    with refused("month_not_ready", "March 2025 is already closed"):
        ask(march)
    with pytest.raises(IntegrityError), transaction.atomic():
        ClosedMonth.objects.update(duty=0)


def test_it_lists_what_stands_in_the_way(clock, march):
    assert in_the_way(APRIL) == [
        "The month has not ended. Its last gaming day is 30 Apr 2025.",
        "These gaming days are still open: 1 Apr 2025 to 2 Apr 2025.",
    ]
    who = {"by": march.accountant, "now": clock()}
    set_codes({"cash": Chart().now("cash")._replace(code="")}, **who)
    replace_rates(shipped_rates().replace("2022-04-01", "2025-04-01"), **who)
    with refused("month_not_ready", "with no account code.* Gaming duty has no rates for 1 Oct 2024 to 31 Mar 2025"):
        ask(march)


def test_months_close_in_order_from_the_first_that_is_closed(clock, march, tmp_path):
    assert in_the_way(FEBRUARY) == [
        "Nothing was counted or read in February 2025, so it cannot be the first month to be closed."
    ]
    import_figures(tmp_path, "counts", "2025-02-01,DICE-1,craps,900,90")
    assert "every month since must be closed" in next(figures(FEBRUARY).worth_a_look()).words
    close_month(march, FEBRUARY), end_april(clock, march)
    assert in_the_way(APRIL) == ["March 2025 must be closed first."]
    assert in_the_way(date(2025, 1, 1)) == ["January 2025 is before February 2025, which is closed."]


def test_it_points_out_what_need_not_hold_it_up(clock, floor):
    floor.settle("LIR-1", ROYAL_RIDE), floor.read("SL-1"), clock.on(MAY)
    assert [matter.words for matter in figures(MARCH).worth_a_look()] == [
        "Once this is closed, every month since must be closed in its turn.",
        "The account codes are still Pitbook's own.",
        "Payouts of £80,000.00 are on hold. They come off revenue in the count after their release.",
        "1 approval still waiting. Whatever is approved now goes in a later month.",
        "1 flag on this month, not yet closed.",
        "Not read on the month's last day, so their latest play is in the next: SL-1.",
        "The cage has no book, so the drop is tied to nothing.",
    ]
    assert "The months before it could then never be" in next(figures(APRIL).worth_a_look()).words


def test_nobody_signs_for_figures_that_they_were_not_shown(march, tmp_path):
    browser = march.browser("accountant")
    stale, approval = filled_in(browser.get(url("month_end"))), ask(march)
    import_figures(tmp_path, "counts", "2025-03-01,DICE-1,craps,900,90")
    assert "changed while your page was open" in words_on(browser.post(url("month_end"), stale))
    with refused("figures_changed", "since accountant signed"):
        sign(approval, by=march.shift_manager, now=timezone.now())
    assert "need two signatures afresh" in words_on(browser.get(url("month_end")))
    close_month(march, MARCH)
    assert Approval.objects.get(pk=approval.pk).state == "lapsed"


@pytest.mark.parametrize(
    ("damage", "differ"),
    [
        ("UPDATE ledger_session SET fills = 700", {"Counts and meters to revenue": 700}),
        ("UPDATE ledger_reading SET won = won + 1 WHERE won > 0", {"Counts and meters to revenue": 1}),
        ("UPDATE reports_takings SET drop = drop + 5 WHERE drop = 200000", {"The drop to the cage": -5}),
        ("UPDATE reports_takings SET variances = 3 WHERE drop = 200000", {"Revenue to the journal": -3}),
        (
            """UPDATE reports_accounttotal SET debits = debits || '{"cash": 10200009}' WHERE debits ? 'cash'""",
            {"The general ledger's two sides": -9},
        ),
        (
            "UPDATE reports_mark SET balances = balances || jsonb_build_object('cash', (balances -> 'cash')::int + 9)"
            " WHERE balances ? 'cash'",
            {"The cage's count to the journal": 9},
        ),
    ],
)
def test_each_tie_can_fail_and_the_month_then_closes_only_with_a_reason(march, damage, differ):
    figures(MARCH), behind_the_triggers(damage)
    assert {tie.title: tie.difference for tie in figures(MARCH).differences} == differ
    assert "Unexplained" in words_on(march.browser("auditor").get(url("month_end")))
    with refused("no_reason", next(iter(differ))):
        ask(march)
    close_month(march, MARCH, "Under investigation")
    assert "Their remark: Under investigation" in run("export", "month-end", "--from=2025-03-09")


def test_a_journal_that_leaves_out_income_does_not_tie(march):
    with mock.patch("reports.accounts.month.ledger_lines", return_value=[]):
        differ = {tie.title: tie.difference for tie in figures(MARCH).differences}
    assert differ == {"The journal to the general ledger": -600_00}


def test_two_who_had_the_page_open_together_are_its_two_signatures(march):
    address, browsers = url("month", 2025, 3), [march.browser(name) for name in ("accountant", "shift_manager")]
    for browser, form in [(browser, filled_in(browser.get(address))) for browser in browsers]:
        page = browser.post(address, form, follow=True)
    assert "March 2025 is closed." in words_on(page)
    assert ClosedMonth.objects.get().approval.signatures.count() == 2


def test_new_rates_and_the_second_signature_at_one_moment_take_turns(clock, live_floor):
    live_floor.counted("DICE-1"), live_floor.count(live_floor.close("DICE-1"), 700_00), live_floor.read("SL-1")
    clock.on(APRIL), close_days(live_floor, APRIL)
    approval, browser, rolled_up = ask(live_floor), live_floor.browser("accountant"), Event()
    live_floor.read("SL-1", staked=10, cash_in=10)

    def roll_up_and_linger(now):
        catch_up_if_quick(now), rolled_up.set(), time.sleep(0.3)

    def second_signature():
        assert rolled_up.wait(30)
        return sign(approval, by=live_floor.shift_manager, now=clock())

    with mock.patch("reports.admin.accounts.rates.catch_up_if_quick", roll_up_and_linger):
        renamed = shipped_rates().replace("Great Britain", "GB")
        page, signed = race(lambda: submit(browser, url("duty_rates"), source=renamed), second_signature)
    assert ("The rates are saved." in words_on(page), signed.state) == (True, "approved")


def test_nobody_signs_for_a_reason_that_they_have_not_read(march):
    first = ask(march, reason="Mine")
    assert ask(march, reason="Mine") == first
    with refused("already_asked", "accountant has just signed"):
        ask(march, by="shift_manager", reason="Another")
    assert ask(march, reason="Reworded") != first


def test_its_page_opens_while_the_roll_ups_are_being_made_again(march):
    figures(MARCH), forget_roll_ups()
    with mock.patch("reports.rollups.pacing.QUICK", 0):
        assert "this page is behind" in words_on(march.browser("accountant").get(url("month_end")))


def test_win_that_no_rates_charge_does_not_tie_to_duty(clock, march):
    replace_rates(shipped_rates().replace("2015-03-01", "2025-04-01"), by=march.accountant, now=clock())
    assert {tie.title: tie.difference for tie in figures(MARCH).differences} == {"Duty to revenue": 100_00}


def test_nothing_that_is_done_later_changes_a_closed_months_revenue(clock, march, tmp_path):
    import_figures(tmp_path, "counts", "2025-03-01,DICE-1,craps,900,90")
    close_month(march, MARCH)
    march.approve(
        ask_to_take_back_import(Intake.objects.get(), "Wrong", by=march.shift_manager, now=clock()), march.pit_boss
    )
    import_figures(tmp_path, "counts", "2025-03-01,DICE-1,craps,900,80"), correct_the_drop(march, 2_001_00)
    then, later = figures(MARCH), figures(APRIL)
    assert (then.revenue.win, then.duty, later.revenue.win, later.revenue.corrections) == (690_00, 108_50, -9_00, -9_00)
    assert then.differences == later.differences == []


def test_duty_that_new_rates_restate_is_caught_up_in_the_next_month_and_once(clock, march, tmp_path):
    higher, who = shipped_rates().replace("15%", "17%"), {"by": march.accountant, "now": clock()}
    close_month(march, MARCH)
    with refused("books_busy", "still making the pack for March 2025"):
        replace_rates(higher, **who)
    filed = the_pack(tmp_path).read_bytes()
    with refused("bad_rates", "no rates for 1 Oct 2024 to 31 Mar 2025, which has a closed month"):
        replace_rates(shipped_rates().replace("2022-04-01", "2025-04-01"), **who)
    with refused("bad_rates", "To end a duty, add 0%"):
        replace_rates("", **who)
    replace_rates(higher, **who)
    assert "Closed months, restated by new rates or history" in run("export", "month-end")
    assert (figures(APRIL).duty_restated, figures(APRIL).duty) == (10_00, 10_00)
    assert "It was closed with duty of £95.00" in run("export", "month-end", "--period=last-month")
    run("export", "month-end", "--period=last-month", f"--output={tmp_path / 'again.zip'}")
    assert (tmp_path / "again.zip").read_bytes() == filed
    end_april(clock, march), close_month(march, APRIL)
    assert figures(MAY).duty == 0


@pytest.mark.parametrize(
    ("count", "restated"),
    [
        ("2023-06-01,DICE-1,craps,90000,9000", 0),
        ("2025-02-01,DICE-1,craps,900,90", 0),
        ("2024-09-01,DICE-1,craps,900,-100", -15_00),
    ],
)
def test_earlier_history_restates_only_what_it_changes_in_closed_months(march, tmp_path, count, restated):
    close_month(march, MARCH), import_figures(tmp_path, "counts", count)
    assert figures(APRIL).duty == restated


def test_duty_from_before_the_first_closed_month_is_named(march, tmp_path):
    close_month(march, MARCH), import_figures(tmp_path, "counts", "2025-02-01,DICE-1,craps,900,100")
    page = march.browser("accountant").get
    assert "Duty of £15.00 had accrued before March 2025" in words_on(page(url("month", 2025, 4)))
    assert "Never closed: It is before the first month" in words_on(page(url("month", 2025, 2)))
    assert "1 row of counts, with a win of £100.00" in words_on(
        march.browser("shift_manager").get(url("take_back_import", Intake.objects.get().pk))
    )


def test_days_with_no_play_are_said_to_close_with_a_later_one(clock, floor):
    assert in_the_way(FEBRUARY)[-1].endswith("close along with the next day that is closed.")


def test_a_pack_that_failed_is_made_again_in_its_place(march, tmp_path):
    close_month(march, MARCH), Export.objects.filter(report="month-end").update(state="failed")
    browser, address = march.browser("auditor"), url("report_file", "month-end", "zip") + "?period=last-month"
    assert browser.get(address).status_code == 302
    filed = the_pack(tmp_path).read_bytes()
    assert (b"".join(browser.get(address)), Export.objects.filter(report="month-end").count()) == (filed, 1)


def test_its_pack_is_signed_and_a_changed_file_is_found(march, tmp_path):
    with refused("month_open", "March 2025 has not been closed"):
        run("export", "month-end", f"--output={tmp_path / 'early.zip'}")
    close_month(march, MARCH), run("export", "public-key", f"--output={tmp_path / 'casino.pub'}")
    path = the_pack(tmp_path)
    assert run("verify", path, f"--key={tmp_path / 'casino.pub'}").splitlines()[:2] == [
        "Sound: its 22 files are the ones that were signed. It holds no entries.",
        "New casino: March 2025, closed by accountant and shift_manager.",
    ]
    assert check_database(since=read_checkpoint(path).statement)[0].faults == []
    with zipfile.ZipFile(path) as pack:
        files = {name: pack.read(name) for name in pack.namelist()}
    journal = run("export", "general-ledger", "--period=last-month", "--format=csv")
    assert files["general-ledger-2025-03.csv"].decode() == journal
    pdfs = [PdfReader(io.BytesIO(file)) for name, file in files.items() if name.endswith(".pdf")]
    assert not any("Not final" in page.extract_text() for pdf in pdfs for page in pdf.pages)
    for change in ({"revenue-2025-03.csv": b"game,drop,win"}, {"extra.txt": b""}):
        with zipfile.ZipFile(path, "w") as pack:
            for name, content in (files | change).items():
                pack.writestr(name, content)
        with pytest.raises(SystemExit):
            run("verify", path)


def test_it_is_of_one_month_of_the_whole_casino(march):
    with refused("bad_period", "one month"):
        run("export", "month-end", "--period=year")
    with refused("bad_filter", "whole casino"):
        run("export", "month-end", "--table=DICE-1")
    with refused("bad_format", "no CSV"):
        run("export", "month-end", "--output=month.csv")
    browser = march.browser("auditor")
    assert [browser.get(url("month", *month)).status_code for month in [(2025, 13), (2025, 5), (0, 1)]] == [404] * 3
