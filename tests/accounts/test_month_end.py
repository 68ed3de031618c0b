import io
import zipfile
from datetime import date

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
from reports.accounts.tariff import replace_rates, shipped_rates
from reports.evidence.database import check_database
from reports.evidence.reading import read_checkpoint
from reports.exports.jobs import content_of, make_waiting_exports
from reports.models import ClosedMonth, Export
from tests.support.accounts import close_days, close_month, correct_the_drop, figures
from tests.support.floor import behind_the_triggers, refused, run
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
    assert all(words in words_on(page) for words in ("March 2025 has not been closed", "In the way Nothing.", "6 of 6"))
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
        ClosedMonth.objects.update(duty_to_date=0)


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


def test_months_close_in_order_from_the_first_that_is_closed(clock, march):
    close_month(march, FEBRUARY), end_april(clock, march)
    assert in_the_way(APRIL) == ["March 2025 must be closed first."]
    assert in_the_way(date(2025, 1, 1)) == ["January 2025 is before February 2025, which is closed."]


def test_it_points_out_what_need_not_hold_it_up(clock, floor):
    floor.settle("LIR-1", ROYAL_RIDE), floor.read("SL-1"), clock.on(MAY)
    assert [matter.words for matter in figures(MARCH).worth_a_look()] == [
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
            {"The cage's count to the journal": 9, "The journal to the general ledger": 9},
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


def test_duty_that_new_rates_restate_is_caught_up_in_the_next_month(clock, march):
    close_month(march, MARCH), replace_rates(shipped_rates().replace("15%", "17%"), by=march.accountant, now=clock())
    assert (figures(APRIL).duty_restated, figures(APRIL).duty) == (10_00, 10_00)
    assert "It was closed with duty of £95.00" in run("export", "month-end", "--period=last-month")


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
