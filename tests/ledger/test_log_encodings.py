"""No accented name in a hand log is misread in silence."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from casino.admin.pages import url
from casino.refusals import Refused
from ledger.models import Round, Wager
from tests.support.floor import refused, run
from tests.support.forms import filled_in, submit, words_on
from tests.support.logs import FILES, HEADER, players, read, text, upload


class TestEncodings:
    @pytest.mark.parametrize("name", ["Zoë", "ÉÈ", "€5", "Šárka O’Neill"])
    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
    @pytest.mark.parametrize("plain_rows", [0, 1200])
    def test_one_accented_name_is_read_however_far_down_it_is(self, saved, plain_rows, encoding, name):
        content = text(*[{"player": "1002"}] * plain_rows, {"player": name}).encode(encoding)
        assert players(saved(content))[-1] == name

    @pytest.mark.parametrize("encoding", ["cp1252", "cp1250", "mac-roman", "cp850"])
    def test_a_code_page_is_never_assumed_in_silence(self, saved, encoding):
        path = saved(text({"player": "Zoë"}).encode(encoding))
        assert f"assumed to be Windows-1252 (Western Europe), which gives “{players(path)[0]}”" in read(path)[1]

    @pytest.mark.parametrize("title", ["BMW night", "MZ pit", "ID3 logs"])
    def test_a_title_is_not_taken_for_the_start_of_another_kind_of_file(self, saved, title):
        assert players(saved(f"{title}\n{text()}".encode("cp1252"))) == ["Zoë"]

    def test_unicode_needs_no_note(self, saved):
        assert read(saved(text()))[1] == ""

    def test_a_byte_that_the_assumed_code_page_lacks_is_refused(self, saved):
        with pytest.raises(Refused, match=r"not Windows-1252 .* Set the encoding"):
            read(saved(text({"player": "Šťastný"}).encode("cp1250")))

    def test_naming_utf_8_allows_its_byte_order_mark(self, saved):
        content = text(header=HEADER.replace("round", '"round"')).encode("utf-8-sig")
        assert players(saved(content), encoding="utf-8") == ["Zoë"]

    def test_the_commands_say_what_they_assumed_even_when_they_refuse(self, db):
        call_command("score", FILES / "cp1250.csv", stdout=io.StringIO(), stderr=(scored := io.StringIO()))
        with refused("bad_hand_log", "no table"):
            call_command("import", FILES / "cp1250.csv", stderr=(imported := io.StringIO()))
        for said in (scored, imported):
            assert "assumed to be Windows-1252 (Western Europe), which gives “Hráè”" in said.getvalue()

    def test_the_commands_take_an_encoding(self, db, saved):
        run("import", FILES / "cp1250.csv", "--add-tables", "--encoding", "cp1250")
        assert {wager.player for wager in Wager.objects.all()} == {"Hráč č. 1", "Gość 2"}
        assert "Stůl" in run("score", saved(text({"table": "Stůl"}).encode("cp1250")), "--encoding=Windows-1250")

    @pytest.mark.parametrize("name", ["klingon", "hex"])
    def test_an_unknown_encoding_is_named(self, capsys, name):
        with pytest.raises(SystemExit):
            run("score", FILES / "cp1250.csv", "--encoding", name)
        assert f"“{name}” is not an encoding" in capsys.readouterr().err

    def test_the_page_says_what_it_assumed_and_takes_another_encoding(self, floor):
        browser = floor.browser("administrator")
        assert "assumed to be Windows-1252" in upload(browser, FILES / "cp1250.csv").text
        preview = upload(browser, FILES / "cp1250.csv", encoding="cp1250", add_tables="on")
        assert "which gives “Hráč”" in preview.text
        assert filled_in(preview, "Import it")["encoding"] == "cp1250"
        browser.post(
            "/admin/import/", {"upload": preview.context["upload"].pk, "encoding": "cp1250", "add_tables": "on"}
        )
        assert {wager.player for wager in Wager.objects.all()} == {"Hráč č. 1", "Gość 2"}

    def test_a_setting_changed_after_the_dry_run_is_checked_before_it_is_imported(self, floor):
        browser, log = floor.browser("administrator"), text({"player": "Łukasz"}).encode("cp1250")
        page = submit(browser, url("import"), file=SimpleUploadedFile("log.csv", log), add_tables="on")
        page = browser.post(url("import"), filled_in(page, "Import it", encoding="cp1250"))
        assert ("nothing was imported" in words_on(page), Round.objects.count()) == (True, 0)
        browser.post(url("import"), filled_in(page, "Import it"))
        assert Wager.objects.get().player == "Łukasz"

    @pytest.mark.parametrize(("name", "is_noted"), [("ZoÃ«", True), ("Zo\ufffd", True), ("JOÃO Åse Îlot", False)])
    def test_a_name_that_arrives_garbled_is_noted(self, saved, name, is_noted):
        assert ("looks as if an earlier program had garbled it" in read(saved(text({"player": name})))[1]) == is_noted

    def test_the_note_shows_a_misread_letter_however_many_sound_names_come_first(self, saved):
        names = [*(f"Müller{number}" for number in range(30)), "Łukasz"]
        assert "“Müller0”, “£ukasz”." in read(saved(text(*({"player": name} for name in names)).encode("cp1250")))[1]
