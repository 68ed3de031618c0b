"""Rounds and tables are known again, whatever a spreadsheet or a keyboard has done to their names."""

from datetime import date

import pytest

from casino.refusals import Refused
from games.models import Paytable
from ledger.jackpots.changes import add_pool
from ledger.models import Round, Table, Wager
from ledger.tables.set_up import add_table, create_table
from tests.support.floor import refused, report, run
from tests.support.logs import FILES, players, read, text, workbook


class TestReferences:
    @pytest.mark.parametrize("names", [("zeros-first", "zeros-resaved"), ("zeros-resaved", "zeros-first")])
    def test_a_round_that_has_only_lost_its_zeros_is_skipped(self, db, names):
        first, second = (run("import", FILES / f"{name}.csv", "--add-tables") for name in names)
        assert "Imported 2 rounds" in first
        assert "Skipped 2 rounds" in second
        assert Round.objects.count() == 2

    def test_so_is_one_whose_player_and_dealer_have_lost_theirs(self, db, saved):
        run("import", saved(text({"player": "007", "dealer": "012"})), "--add-tables")
        assert "Skipped 1 round" in run("import", saved(workbook({"player": 7, "dealer": 12})))

    @pytest.mark.parametrize(
        ("change", "cause"),
        [({"cards": "8H 5D 3S"}, "other stakes"), ({"played_at": "2026-10-14 20:02"}, "another played_at")],
    )
    def test_one_that_has_changed_in_another_way_too_is_refused(self, db, saved, change, cause):
        run("import", saved(text({"round": "0041"})), "--add-tables")
        with refused("bad_hand_log", f"already in the ledger as “0041”, with {cause}"):
            run("import", saved(text({"round": "41", **change})))

    def test_another_round_with_the_same_number_is_booked(self, db, saved):
        others = [
            {"round": "41".zfill(n), "played_at": f"2026-09-1{n} 20:00", "cards": f"8H 9S {n}S"} for n in (2, 3, 4)
        ]
        run("import", saved(text(*others[:2])), "--add-tables")
        assert "Skipped 2 rounds" in run("import", saved(text(*others)))
        assert sorted(Round.objects.values_list("reference", flat=True)) == ["0041", "041", "41"]

    def test_a_file_with_a_round_in_both_spellings_does_not_book_it_twice(self, db, saved):
        with refused("bad_hand_log", "no column seat, which line 3 needs"):
            run("import", saved(text({"round": "0041"}, {"round": "41"})), "--add-tables")

    def test_a_table_that_has_lost_its_zeros_is_not_added(self, db, saved):
        run("import", saved(text({"table": "07"})), "--add-tables")
        with refused("bad_hand_log", "no table “7”, but there is “07”"):
            run("import", saved(text({"table": "7"})), "--add-tables")

    @pytest.mark.parametrize(
        ("form", "column", "value"),
        [
            (text, "round", "1.23E+15"),
            (text, "round", "04-Mar"),
            (text, "player", "1E+12"),
            (text, "table", "#REF!"),
            (workbook, "round", 1234567890123456789),
            (workbook, "round", date(2026, 3, 4)),
            (workbook, "player", "#N/A"),
        ],
    )
    def test_a_reference_that_a_spreadsheet_has_ruined_is_refused(self, saved, form, column, value):
        with pytest.raises(Refused, match=f"column {column}, .*A spreadsheet has put"):
            read(saved(form({column: value})))

    @pytest.mark.parametrize("spaces", [" \xa0", "\xa0 "], ids=["plain first", "no-break first"])
    def test_a_no_break_space_makes_no_second_round_table_or_player(self, db, saved, spaces):
        for space in spaces:
            hand = {"round": f"R{space}1", "table": f"Salon{space}1", "player": f"Zoë{space}Müller"}
            run("import", saved(text(hand)), "--add-tables")
        assert (Table.objects.count(), Wager.objects.get().player) == (1, "Zoë Müller")

    def test_references_that_only_look_ruined_are_kept(self, saved):
        kept = ["1E5", "#1", "12345678901234567890", "MAR-1"]
        assert players(saved(text(*({"player": player} for player in kept)))) == kept
        assert players(saved(workbook({"player": 999_999_999_999_999}))) == ["999999999999999"]

    def test_a_round_that_has_lost_only_its_seconds_is_skipped(self, db, saved):
        run("import", saved(text({"round": "0071", "played_at": "2026-09-14 20:02:31"})), "--add-tables")
        assert "Skipped 1 round" in run("import", saved(text({"round": "71", "played_at": "14/09/2026 20:02"})))
        with refused("bad_hand_log", "with another played_at: 2026-09-14 20:02:31"):
            run("import", saved(text({"round": "0071", "played_at": "2026-09-14 20:02:45"})))


class TestCodes:
    def test_the_case_of_an_accented_letter_makes_no_second_table(self, db):
        run("import", FILES / "accent-upper.csv", "--add-tables")
        assert "Skipped 1 round" in run("import", FILES / "accent-lower.csv", "--add-tables")
        assert [table.code for table in Table.objects.all()] == ["Étoile-1"]

    def test_nor_on_adding_one_by_hand(self, floor):
        run("import", FILES / "accent-upper.csv", "--add-tables")
        paytable = Paytable.objects.get(name="three-card-poker")
        with refused("code_taken", "already a table or a machine Étoile-1"):
            add_table("e\u0301toile-1", paytable, "hand", None, {}, by=floor.administrator, now=floor.began)

    def test_nor_a_second_pool(self, floor):
        stud = Paytable.objects.get(name="progressive-stud")
        add_pool("Été", "Summer", stud, by=floor.administrator, now=floor.began)
        with refused("code_taken"):
            add_pool("été", "Summer", stud, by=floor.administrator, now=floor.began)

    def test_a_report_finds_the_table_in_either_case(self, db):
        run("import", FILES / "accent-upper.csv", "--add-tables")
        assert {row["table"] for row in report("wagers", "--table=étoile-1")} == {"Étoile-1"}

    def test_a_casino_that_already_has_both_keeps_them_apart(self, floor):
        for code in ("Étoile-1", "étoile-1"):
            create_table(code, Paytable.objects.get(name="three-card-poker"), "hand", None, by="test", now=floor.began)
        run("import", FILES / "accent-lower.csv")
        assert Round.objects.get().table.code == "étoile-1"

    def test_each_of_two_tables_that_differ_by_case_gets_its_own_rounds(self, floor, saved):
        for code in ("Étoile", "étoile"):
            create_table(code, Paytable.objects.get(name="three-card-poker"), "hand", None, by="test", now=floor.began)
        run("import", saved(text({"table": "Étoile"}, {"table": "étoile"})))
        assert dict(Round.objects.values_list("reference", "table__code")) == {"R1": "Étoile", "R2": "étoile"}
