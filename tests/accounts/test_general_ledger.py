from datetime import date

import pytest
from django.utils import timezone

from casino.admin.pages import url
from ledger.journal import accounts
from reports.accounts import general_ledger
from reports.accounts.chart import NAMES, Chart, set_codes
from tests.support.accounts import correct_the_drop, figures, within
from tests.support.floor import refused, report, run
from tests.support.forms import filled_in, submit, words_on
from tests.support.logs import import_figures
from tests.support.play import WORKED

MARCH, APRIL = within("2025-03-01", "2025-03-31"), within("2025-04-01", "2025-04-30")


def lines(*period):
    return {line["AccountCode"]: line["Amount"] for line in report("general-ledger", *period)}


def recode(floor, account, recodes=False, **changes):
    wanted = {account: Chart().now(account)._replace(**changes)}
    set_codes(wanted, recodes=recodes, by=floor.accountant, now=timezone.now())


def test_the_file_is_a_manual_journal_as_xero_takes_it(march, tmp_path):
    run("export", "general-ledger", *MARCH, "--table=DICE-1", f"--output={tmp_path / 'journal.csv'}")
    journal = '"Pitbook, 1 Mar 2025 to 31 Mar 2025, Table DICE-1",31/03/2025'
    assert (tmp_path / "journal.csv").read_bytes().decode("ascii").split("\r\n") == [
        "Narration,Date,Description,AccountCode,TaxRate,Amount",
        f"{journal},Table floats and drop boxes,1030,No VAT,8500.00",
        f"{journal},With the cage,1060,No VAT,-8000.00",
        f"{journal},Win at counted tables,4020,No VAT,-500.00",
        "",
    ]


def test_every_account_of_the_journal_has_a_usual_code():
    assert accounts.CHART.keys() - NAMES.keys() == {accounts.WIN, accounts.HISTORY}


def test_history_stays_out(march, tmp_path):
    before = lines()
    run("import", WORKED, "--add-tables"), import_figures(tmp_path, "counts", "2025-03-01,DICE-1,craps,900,90")
    assert lines() == before != {}


def test_a_period_gives_the_same_lines_again_and_a_later_correction_goes_in_the_later_one(march):
    first = report("general-ledger", *MARCH)
    correct_the_drop(march, 2_100_00), recode(march, "win:counted", code="200", tax_rate="Exempt Income")
    assert report("general-ledger", *MARCH) == first
    april = report("general-ledger", *APRIL)
    assert [tuple(line.values())[1:] for line in april] == [
        ("02/04/2025", "Cash in the cage", "1010", "No VAT", "100.00"),
        ("02/04/2025", "Win at counted tables", "200", "Exempt Income", "-100.00"),
    ]
    assert april[0]["Narration"].startswith("NOT FINAL")
    assert (lines()["4020"], lines()["200"]) == ("-500.00", "-100.00")


def test_a_new_type_does_not_part_a_line_that_was_exported(march):
    recode(march, "win:metered", code="4020")
    first = report("general-ledger", *MARCH)
    recode(march, "win:metered", code="2099", type="Liability")
    assert report("general-ledger", *MARCH) == first
    assert figures(date(2025, 3, 1)).differences == []


def test_codes_reach_back_until_a_final_export_and_after_it_only_when_asked(march):
    lines(), recode(march, "win:counted", code="200")
    assert lines(*MARCH)["200"] == "-500.00"
    browser, address = march.browser("accountant"), url("account_codes")
    assert "They apply from 1 Apr 2025" in words_on(submit(browser, address, **{"win:counted-code": "201"}))
    assert "201" not in lines(*MARCH)
    assert "“Cash in the cage” stays on its old code" in words_on(submit(browser, address, **{"cash-code": "090"}))
    page = submit(browser, address, recodes="on")
    assert "Do not post it twice" in words_on(page)
    browser.post(address, filled_in(page, sure=page.context["doubted"]))
    assert lines(*MARCH)["201"] == "-500.00"


def test_accounts_that_share_a_code_are_one_line_and_the_trial_balance_has_their_types(march):
    recode(march, "win:metered", code="4020"), recode(march, "machine_cash", type="Equity")
    (line,) = [line for line in report("general-ledger") if line["AccountCode"] == "4020"]
    assert (line["Description"], line["Amount"]) == ("Win at counted tables; Win at metered machines", "-600.00")
    assert [(row["type"], row["code"]) for row in report("trial-balance", "--table=SL-1")] == [
        ("Equity", "1040"),
        ("Income", "4020"),
    ]


def test_an_account_with_no_code_is_named_if_it_moved(march):
    recode(march, "goodwill", code=""), lines(), recode(march, "cash", code="")
    with refused("no_code", "“Cash in the cage” moved in this period, with no account code"):
        lines()
    recode(march, "cash", code="090")
    assert "090" in lines()


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ({"cash-code": "200 - Sales"}, "Give the code alone"),
        ({"cash-code": "=1+1"}, "is not a code"),
        ({"cash-tax_rate": "=1+1"}, "is not the name of a tax rate"),
        ({"cash-code": "4010"}, "4010 is also the code of “Win at recorded tables”"),
    ],
)
def test_a_code_that_xero_could_not_take_is_refused(floor, typed, says):
    assert says in words_on(submit(floor.browser("accountant"), url("account_codes"), **typed))
    assert Chart().is_untouched


def test_more_lines_than_xero_takes_are_refused(march, monkeypatch):
    monkeypatch.setattr(general_ledger, "MOST_LINES", len(lines()) - 1)
    with refused("too_large", "shorter period"):
        lines()


def test_the_cage_report_has_a_drop_that_was_counted_before_its_day_began(clock, floor):
    floor.start_cage(), floor.counted("DICE-1"), floor.close("DICE-1", plays_on=True)
    floor.count(floor.close("DICE-1"), 70_00)
    tomorrow = date(2025, 3, 31)
    assert [(row["what"], row["cash"]) for row in report("cage", *within(tomorrow, tomorrow))][1:] == [
        ("Drop", "70.00")
    ]
