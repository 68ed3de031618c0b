"""What an import says of a file that is not as it should be."""

import pytest

from ledger.admin import uploads
from ledger.handlogs.faults import BadHandLog
from tests.support.floor import refused, run
from tests.support.logs import FILES, HEADER, read, text, upload


class TestMessages:
    def test_a_missing_cards_column_is_one_fault_of_the_header(self, saved):
        with pytest.raises(BadHandLog) as refusal:
            run("score", saved(text({}, {}, header=HEADER.replace(",cards", ",hand"))))
        (fault,) = refusal.value.faults
        assert str(fault).startswith("line 1: The header has no column cards, which line 2 needs.")

    def test_a_file_with_no_hands_says_so(self, saved):
        assert read(saved(HEADER)) == ([], "The file has a header, but no hands.")

    def test_a_hand_of_another_game_than_its_tables_is_pointed_out(self, floor):
        floor["VP-1"], floor["TCP-1"]
        said = "VP-1 is a table for Video poker, but has 1 hand of Three Card Poker, to which no limits apply."
        assert said in upload(floor.browser("shift_manager"), FILES / "wrong-game.csv").text
        printed = run("import", FILES / "wrong-game.csv")
        assert said in printed
        assert "TCP-1" not in printed

    @pytest.mark.parametrize(
        ("role", "advice"),
        [
            ("shift_manager", "Ask an administrator"),
            ("administrator", "tick “Add the tables or machines that the casino lacks”"),
        ],
    )
    def test_the_page_advises_what_its_reader_can_do_about_a_missing_table(self, floor, saved, role, advice):
        (fault,) = upload(floor.browser(role), saved(text())).context["refusal"].faults
        assert advice in fault.cause
        assert "--" not in fault.cause

    def test_the_command_advises_its_flag(self, db, saved):
        with refused("bad_hand_log", "import with --add-tables"):
            run("import", saved(text()))

    def test_the_page_names_no_command_for_a_file_that_is_too_large(self, floor, saved, monkeypatch):
        monkeypatch.setattr(uploads, "LARGEST_UPLOAD", 10)
        assert "Split it, or ask whoever runs the server" in upload(floor.browser("shift_manager"), saved(text())).text

    def test_a_name_that_differs_is_given_as_the_ledger_has_it(self, db, saved):
        run("import", saved(text()), "--add-tables")
        with refused("bad_hand_log", "column player, “Zoe”: .* with another player: “Zoë”"):
            run("import", saved(text({"player": "Zoe"})))
