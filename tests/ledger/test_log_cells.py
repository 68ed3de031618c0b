"""Times, currencies and errors, as a spreadsheet leaves them in a hand log."""

from datetime import UTC, date, datetime

import pytest

from casino.refusals import Refused
from ledger.handlogs.reader import LONDON
from ledger.handlogs.workbook_errors import cells_in_error
from tests.support.floor import refused, run
from tests.support.logs import FILES, HAND, HEADER, read, text, times, workbook


class TestTimes:
    @pytest.mark.parametrize("name", ["date-only.xlsx", "compact-date.csv"])
    def test_a_date_alone_is_that_gaming_day(self, name):
        (round,), notes = read(FILES / name)
        assert LONDON.day_of(round.played_at) == date(2026, 9, 14)
        assert "start of that gaming day" in notes

    @pytest.mark.parametrize("format", ["yyyy-mm-dd h:mm:ss", "m/d/yy h:mm"])
    def test_a_cells_format_tells_a_date_from_a_midnight(self, saved, format):
        day = {"played_at": date(2026, 9, 14)}
        formats = [("B2", format), ("B3", '[$-en-PH]d"th" mmmm yyyy')]
        assert times(saved(workbook(day, day, formats=formats))) == ["14 Sep 00:00", "14 Sep 06:00"]

    def test_a_whole_day_number_is_midnight_only_among_others_that_have_times(self, saved):
        assert times(saved(text({"played_at": 46279}))) == ["14 Sep 06:00"]
        assert times(saved(text({"played_at": 46279}, {"played_at": 46279.5}))) == ["14 Sep 00:00", "14 Sep 12:00"]

    def test_dashed_dates_show_their_order_as_slashed_ones_do(self):
        assert times(FILES / "dashed-dates.csv") == ["04 Mar 20:00", "14 Mar 20:00"]

    def test_a_dashed_date_that_could_be_either_is_noted(self, saved):
        assert "could go either way" in read(saved(text({"played_at": "3-10-2026 20:00"})))[1]

    @pytest.mark.parametrize("written", ["20260914 20:02", "20260914T200200", "202609142002", "20260914T1902Z"])
    def test_a_compact_time(self, saved, written):
        assert times(saved(text({"played_at": written}))) == ["14 Sep 20:02"]

    def test_a_compact_date_that_a_workbook_holds_as_a_number(self, saved):
        assert times(saved(workbook({"played_at": 20260914}))) == ["14 Sep 06:00"]

    def test_a_zones_name_is_given_as_the_cause(self, saved):
        with pytest.raises(Refused, match="“EDT” is not a time zone"):
            read(FILES / "zone-name.csv")
        with pytest.raises(Refused, match="“America/New_York” is not a time zone"):
            read(saved(text({"played_at": "9/14/2026 8:02 PM (America/New_York)"})))

    def test_1970_is_warned_of(self):
        (round,), notes = read(FILES / "epoch.csv")
        assert round.played_at == datetime(1969, 12, 31, 23, tzinfo=UTC)
        assert "some are in 1970" in notes

    def test_the_dry_run_shows_its_days_and_how_a_short_year_was_read(self, db, saved):
        path = saved(text({"played_at": "26-09-14 20:02"}, {"played_at": "26-09-15 20:02"}))
        assert "Gaming days: 26 Sep 2014 to 26 Sep 2015." in run("import", path, "--add-tables", "--dry-run")
        assert "the year is taken to come last" in read(path)[1]


class TestCurrencies:
    def test_euros_in_a_header_are_refused(self, db):
        with refused("bad_file", r"Line 1, column “stake \(€\)”: This is in €, and the casino's books are in £"):
            run("import", FILES / "euro-header.csv", "--add-tables")

    @pytest.mark.parametrize("heading", ["stake [eur]", "Stake $", "stake (CHF)", "STAKE (CZK)"])
    def test_however_the_header_names_the_currency(self, saved, heading):
        with pytest.raises(Refused, match="the casino's books are in £"):
            read(saved(text(header=HEADER.replace(",stake", f",{heading}"))), currency="£")

    @pytest.mark.parametrize(("heading", "ours"), [("stake (GBP)", "£"), ("STAKE (NET)", "£"), ("stake (CAD)", "$")])
    def test_the_casinos_own_currency_is_taken(self, saved, heading, ours):
        (round,), _ = read(saved(text(header=HEADER.replace(",stake", f",{heading}"))), currency=ours)
        assert round.deal.hands[0].stake == 10_00

    def test_a_second_header_in_another_currency_is_a_mix(self, saved):
        pounds, euros = (text({"round": unit}, header=HEADER.replace(",stake", f",stake {unit}")) for unit in "£€")
        with pytest.raises(Refused, match=r"Line 3, .* mixes currencies: £ and €"):
            read(saved(pounds + euros))

    def test_a_workbook_that_shows_euros_is_in_euros(self, saved):
        path = saved(workbook({}, formats=[("E2", "#,##0.00 [$€-407]")]))
        assert read(path, currency="€")[0][0].deal.hands[0].stake == 10_00
        with pytest.raises(Refused, match="This is in €"):
            read(path, currency="£")


class TestCellsInError:
    def test_with_a_namespace_prefix(self):
        with pytest.raises(Refused, match=r"line 2 .* column side_stake, “#DIV/0!”"):
            read(FILES / "error-cell.xlsx")
        assert cells_in_error(FILES / "error-cell.xlsx", "Sheet1") == {2: {6: "#DIV/0!"}}

    @pytest.mark.parametrize(
        ("cell", "shown"),
        [
            ('<c t="e" r="F2"><v>#DIV/0!</v></c>', "#DIV/0!"),
            ("<c r='F2' t='e'><v>#DIV/0!</v></c>", "#DIV/0!"),
            ('<c t="e"><v>#DIV/0!</v></c>', "#DIV/0!"),
            ('<c\n r="F2"\n t="e">\n <f>1/0</f>\n <v>#DIV/0!</v>\n</c>', "#DIV/0!"),
            ('<c r="F2">\n <f>5*2</f>\n</c>', "#NO VALUE"),
        ],
    )
    def test_however_the_xml_spells_it(self, saved, cell, shown):
        content = workbook({"side_stake": "#DIV/0!"}, xml=[('<c r="F2" t="e"><v>#DIV/0!</v></c>', cell)])
        with pytest.raises(Refused, match=f"column side_stake, “{shown}”"):
            read(saved(content))

    def test_a_last_row_of_formulas_with_no_values_is_not_dropped(self, saved):
        with pytest.raises(Refused, match="Line 3 has formulas with no values"):
            read(saved(workbook({}, dict.fromkeys(HAND, "=A2"))))
