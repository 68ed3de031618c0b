from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from casino.admin.pages import url
from casino.days.calendar import Period
from casino.models import Casino
from ledger.machines.categories import describe_machine
from reports.accounts.new_rates import replace_rates
from reports.accounts.tariff import rates_in_use, shipped_rates
from reports.definitions.presets import PRESETS, preset_period
from reports.evidence.database import check_database
from reports.evidence.reading import EvidenceFault
from tests.support.accounts import close_month, correct_the_drop, exported, within
from tests.support.floor import behind_the_triggers, refused, report, run
from tests.support.forms import filled_in, submit, words_on
from tests.support.logs import import_figures
from tests.support.play import PAIR_OF_SEVENS, WORKED

MARCH, APRIL = within("2025-03-01", "2025-03-31"), within("2025-04-01", "2025-04-30")


def some(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def import_counts(folder, *days_and_wins):
    rows = (f"{day},AR-9,roulette,10000,{win}" for day, win in days_and_wins)
    import_figures(folder, "counts", *rows, options=["--add-tables"])


def test_revenue_is_by_game_beside_the_period_before_and_last_year(march, tmp_path):
    import_counts(tmp_path, ("2024-03-31", 700), ("2025-02-01", 300), ("2025-03-01", -50))
    revenue = exported("revenue", *MARCH)
    assert some(revenue["rows"], "game", "drop", "win", "tables", "machines", "previous_win", "last_year_win") == [
        ("craps", "2000.00", "500.00", 1, 0, "0.00", "0.00"),
        ("roulette", "10000.00", "-50.00", 1, 0, "300.00", "700.00"),
        ("slots", "100.00", "100.00", 0, 1, "0.00", "0.00"),
    ]
    assert (revenue["floor"], revenue["previous"]) == ("2 tables and 1 machine", "1 Feb 2025 to 28 Feb 2025")
    assert some(report("revenue", *MARCH, "--game=roulette"), "win", "imported") == [("-50.00", "-50.00")]
    assert some(report("revenue", "--table=SL-1"), "win", "previous_win") == [("100.00", None)]


def test_rounds_at_a_table_and_a_hand_log_are_no_revenue_until_a_count(floor):
    floor.settle("TCP-1", PAIR_OF_SEVENS), run("import", WORKED, "--add-tables")
    assert report("revenue") == report("duty") == []
    floor.count(floor.close("TCP-1"), 70_00)
    assert some(report("revenue"), "game", "win") == [("three_card_poker", "70.00")]


def test_a_correction_of_a_closed_day_is_revenue_on_the_day_that_it_is_booked(march):
    before = report("revenue", *MARCH), report("duty", *MARCH)
    correct_the_drop(march, 2_100_00)
    assert (report("revenue", *MARCH), report("duty", *MARCH)) == before
    assert some(report("revenue", *APRIL, "--game=craps"), "win", "corrections", "tables") == [("100.00", "100.00", 0)]


def test_a_figure_that_is_not_final_says_so_in_every_file_and_on_its_page(march, tmp_path):
    browser, says = march.browser("auditor"), "The gaming days from 1 Apr 2025 are still open."
    for name in ("revenue", "duty"):
        assert exported(name, *MARCH)["not_final"] == "March 2025 has not been closed."
        assert {row["state"] for row in report(name, *MARCH)} == {"not_final"}
    close_month(march, date(2025, 3, 1))
    for name in ("revenue", "duty", "general-ledger", "trial-balance", "master-games"):
        assert "not_final" not in exported(name, *MARCH)
        assert says in exported(name, *APRIL)["not_final"]
        assert says in words_on(browser.get(url("report", name), {"period": "month"}))
        file = browser.get(url("report_file", name, "csv"), {"period": "month"})
        assert file["Content-Disposition"].endswith('-not-final.csv"')
    assert {row["state"] for row in report("revenue", *MARCH) + report("duty", *MARCH)} == {"final"}
    assert {row["state"] for row in report("revenue") + report("duty", *APRIL)} == {"not_final"}


def test_nothing_is_final_until_a_day_has_been_closed(clock, floor):
    assert exported("general-ledger", "--period=last-month")["not_final"] == "No gaming day has been closed yet."


def test_duty_has_a_row_for_each_period_and_shows_what_has_accrued(clock, march, tmp_path):
    import_counts(tmp_path, ("2024-09-30", -300), ("2024-10-01", 1000), ("2025-04-01", 200))
    close_month(march, date(2025, 3, 1))
    assert some(report("duty"), "duty", "from", "to", "win", "loss_brought_forward", "due", "state") == [
        ("gaming", "2024-04-01", "2024-09-30", "-300.00", "0.00", "0.00", "final"),
        ("gaming", "2024-10-01", "2025-03-31", "1500.00", "300.00", "180.00", "final"),
        ("gaming", "2025-04-01", "2025-09-30", "200.00", "0.00", "30.00", "not_final"),
        ("machine_games", "2025-01-01", "2025-03-31", "100.00", "0.00", "20.00", "final"),
        ("machine_games", "2025-04-01", "2025-06-30", "0.00", "0.00", "0.00", "not_final"),
    ]
    (february,) = report("duty", *within("2025-02-01", "2025-02-28"))
    assert (february["due"], february["up_to"], february["state"]) == ("105.00", "2025-02-28", "not_final")
    assert february["rates"] == "Great Britain, from 1 Apr 2022"
    assert february["working"].split("; ") == [
        "The tables' win: £1,000.00",
        "Loss brought forward: -£300.00",
        "Up to £2,686,000: £700.00 at 15% = £105.00",
    ]
    assert some(report("duty", *MARCH, "--table=AR-9"), "duty", "win") == [("gaming", "1500.00")]


def test_a_period_with_no_rates_is_named(march, tmp_path):
    says = "Gaming duty has no rates for 1 Apr 2021 to 30 Sep 2021. Those for Great Britain run from 1 Apr 2022."
    with refused("no_rates", "no rates for 1 Jan 2014 to 31 Jan 2014"):
        report("duty", *within("2014-01-01", "2014-01-31"))
    import_counts(tmp_path, ("2021-05-01", 1000))
    with refused("no_rates", says):
        report("duty", *within("2021-04-01", "2021-09-30"))
    assert says in words_on(march.browser("auditor").get(url("report", "duty"), {"last": "2021-09-30"}))
    all_time = exported("duty")
    assert some(all_time["rows"][:1], "win", "due", "state") == [("1000.00", None, "no_rates")]
    assert "Gaming duty has no rates for 1 Oct 2021" in all_time["not_final"]


def test_a_casino_elsewhere_has_no_duty_until_it_writes_its_own(clock, floor, tmp_path):
    Casino.objects.update(currency="EUR"), import_counts(tmp_path, ("2025-02-03", 1000))
    assert (report("duty"), exported("duty")["note"]) == ([], "The casino has no rates of duty, so none is worked out.")
    with refused("no_rates", "no rates of gaming duty"):
        report("hold", "--period=duty-period")
    with refused("bad_rates", "in GBP, and the casino's books in EUR"):
        replace_rates(shipped_rates(), by=floor.accountant, now=timezone.now())
    own = 'name = "Ours"\ncurrency = "eur"\n[gaming]\nmonths_in_a_period = 1\na_period_starts_in = 1\n'
    replace_rates(own + 'rates = { from = 2020-01-01, bands = { rate = "36%" } }', by=floor.accountant, now=clock())
    assert some(report("duty", "--period=last-duty-period"), "to", "due") == [("2025-02-28", "360.00")]


def test_new_rates_say_what_they_would_change_before_they_are_saved(march):
    browser, address, slip = march.browser("accountant"), url("duty_rates"), shipped_rates().replace("15%", "51%")
    page = submit(browser, address, file=SimpleUploadedFile("rates.toml", slip.encode("utf-16")))
    assert "Gaming duty for 1 Oct 2024 to 31 Mar 2025 would go from £75.00 to £255.00." in words_on(page)
    assert rates_in_use() == shipped_rates()
    browser.post(address, filled_in(page, sure=page.context["doubted"]))
    assert report("duty", *MARCH)[0]["due"] == "255.00"
    page = submit(browser, address, source=slip.replace("4538000", "1"))
    assert ("there is an overlap" in words_on(page), "up_to = 1," in filled_in(page)["source"]) == (True, True)
    assert "The casino will have no gaming duty." in words_on(submit(browser, address, source=""))
    assert rates_in_use() == slip.strip()


def test_rates_that_start_too_late_for_the_present_period_are_doubted(march):
    replace_rates("", by=march.accountant, now=timezone.now())
    page = submit(march.browser("accountant"), url("duty_rates"), source=shipped_rates().replace("2022-04", "2025-05"))
    assert "Gaming duty would have no rates for 1 Apr 2025 to 30 Sep 2025." in words_on(page)


def test_a_machine_that_is_described_anew_keeps_its_type_in_closed_months(march):
    def describe(top_stake):
        describe_machine(march["SL-1"], {"top_stake": top_stake}, by=march.administrator, now=timezone.now())

    march.read("SL-1", staked=2000, won=1800, cash_in=200), describe(10_00)
    close_month(march, date(2025, 3, 1)), describe(1_00)
    assert some(report("duty", "--table=SL-1"), "win", "due") == [("100.00", "25.00"), ("100.00", "20.00")]


def test_the_presets(clock, db):
    clock.on(date(2025, 5, 20))
    assert {name: str(preset_period(name)) for name in PRESETS if "day" not in name} == {
        "month": "1 May 2025 to 20 May 2025",
        "last-month": "1 Apr 2025 to 30 Apr 2025",
        "quarter": "1 Apr 2025 to 20 May 2025",
        "last-quarter": "1 Jan 2025 to 31 Mar 2025",
        "duty-period": "1 Apr 2025 to 20 May 2025",
        "last-duty-period": "1 Oct 2024 to 31 Mar 2025",
        "machine-duty-period": "1 Apr 2025 to 20 May 2025",
        "last-machine-duty-period": "1 Jan 2025 to 31 Mar 2025",
        "year": "1 Jan 2025 to 20 May 2025",
        "last-year": "1 Jan 2024 to 31 Dec 2024",
    }


@pytest.mark.parametrize(
    ("first", "last", "before", "last_year"),
    [
        ("2025-02-01", "2025-02-28", "1 Jan 2025 to 31 Jan 2025", "1 Feb 2024 to 29 Feb 2024"),
        ("2024-02-01", "2024-02-29", "1 Jan 2024 to 31 Jan 2024", "1 Feb 2023 to 28 Feb 2023"),
        ("2024-02-29", "2024-02-29", "28 Feb 2024", "1 Mar 2023"),
        ("2025-02-28", "2025-02-28", "27 Feb 2025", "28 Feb 2024"),
        ("2025-03-03", "2025-03-09", "24 Feb 2025 to 2 Mar 2025", "3 Mar 2024 to 9 Mar 2024"),
    ],
)
def test_what_a_period_is_set_beside(first, last, before, last_year):
    period = Period(date.fromisoformat(first), date.fromisoformat(last))
    assert (str(period.before), str(period.last_year)) == (before, last_year)


def test_the_longest_period_has_nothing_beside_it(march):
    assert some(report("revenue", *within("1900-01-01", "8999-12-31")), "previous_win") == [("0.00",)] * 2


def test_verify_finds_revenue_that_is_not_the_journals(march):
    report("revenue"), behind_the_triggers("UPDATE reports_takings SET win = 400 WHERE win = 50000")
    with pytest.raises(EvidenceFault, match="The roll-up of DICE-1 for 2025-03-30"):
        check_database()
