"""Files that have been through a spreadsheet, or come from abroad."""

import io
import zipfile
from datetime import UTC, date, datetime

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from casino.admin.pages import url
from casino.refusals import Refused
from games.models import Paytable
from ledger.admin import uploads
from ledger.handlogs.faults import BadHandLog
from ledger.handlogs.reader import LONDON, Conventions, HandLog
from ledger.handlogs.workbook_errors import cells_in_error
from ledger.jackpots.changes import add_pool
from ledger.models import Round, Table, Wager
from ledger.tables.set_up import add_table, create_table
from tests.support.floor import refused, report, run
from tests.support.forms import filled_in, submit, words_on
from tests.support.play import DATA

FILES = DATA / "faults"
HAND = {
    "round": "R1",
    "played_at": "2026-09-14 20:02",
    "table": "T1",
    "paytable": "three-card-poker",
    "stake": 10,
    "side_stake": "",
    "cards": "8H 5D 2S",
    "house_cards": "KS 9D 4C",
    "decisions": "play",
    "player": "Zoë",
    "dealer": "",
}
HEADER = ",".join(HAND)


def text(*hands, header=HEADER):
    """Each hand is what differs from HAND."""
    rows = ({**HAND, "round": f"R{n}", **hand} for n, hand in enumerate(hands or [{}], start=1))
    return "\r\n".join([header, *(",".join(map(str, row.values())) for row in rows), ""])


def workbook(*hands, formats=(), xml=()):
    book = openpyxl.Workbook()
    book.active.append(list(HAND))
    for n, hand in enumerate(hands, start=1):
        book.active.append([cell or None for cell in {**HAND, "round": f"R{n}", **hand}.values()])
    for cell, format in formats:
        book.active[cell].number_format = format
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as before, zipfile.ZipFile(content := io.BytesIO(), "w") as after:
        for name in before.namelist():
            part = before.read(name).decode()
            for old, new in xml if name.endswith("sheet1.xml") else ():
                assert old in part
                part = part.replace(old, new)
            after.writestr(name, part)
    return content.getvalue()


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        (path := tmp_path / "log").write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved


def read(path, **conventions):
    log = HandLog(path, Conventions(**conventions))
    rounds = list(log.rounds())
    log.raise_faults()
    return rounds, " ".join(log.notes)


def times(path):
    return [f"{round.played_at.astimezone(LONDON.zone):%d %b %H:%M}" for round in read(path)[0]]


def players(path, **conventions):
    return [hand.player for round in read(path, **conventions)[0] for hand in round.deal.hands]


def upload(browser, path, **chosen):
    return browser.post("/admin/import/", {"file": SimpleUploadedFile(path.name, path.read_bytes()), **chosen})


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


class TestCodes:
    def test_the_case_of_an_accented_letter_makes_no_second_table(self, db):
        run("import", FILES / "accent-upper.csv", "--add-tables")
        assert "Skipped 1 round" in run("import", FILES / "accent-lower.csv", "--add-tables")
        assert [table.code for table in Table.objects.all()] == ["Étoile-1"]

    def test_nor_on_adding_one_by_hand(self, floor):
        run("import", FILES / "accent-upper.csv", "--add-tables")
        paytable = Paytable.objects.get(name="three-card-poker")
        with refused("code_taken", "already a table Étoile-1"):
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
        [("shift_manager", "Ask an administrator"), ("administrator", "tick “Add the tables that the casino lacks”")],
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


class TestASecondLook:
    def test_a_setting_changed_after_the_dry_run_is_checked_before_it_is_imported(self, floor):
        browser, log = floor.browser("administrator"), text({"player": "Łukasz"}).encode("cp1250")
        page = submit(browser, url("import"), file=SimpleUploadedFile("log.csv", log), add_tables="on")
        page = browser.post(url("import"), filled_in(page, "Import it", encoding="cp1250"))
        assert ("nothing was imported" in words_on(page), Round.objects.count()) == (True, 0)
        browser.post(url("import"), filled_in(page, "Import it"))
        assert Wager.objects.get().player == "Łukasz"

    def test_the_dry_run_shows_its_days_and_how_a_short_year_was_read(self, db, saved):
        path = saved(text({"played_at": "26-09-14 20:02"}, {"played_at": "26-09-15 20:02"}))
        assert "Gaming days: 26 Sep 2014 to 26 Sep 2015." in run("import", path, "--add-tables", "--dry-run")
        assert "the year is taken to come last" in read(path)[1]

    def test_a_round_that_has_lost_only_its_seconds_is_skipped(self, db, saved):
        run("import", saved(text({"round": "0071", "played_at": "2026-09-14 20:02:31"})), "--add-tables")
        assert "Skipped 1 round" in run("import", saved(text({"round": "71", "played_at": "14/09/2026 20:02"})))
        with refused("bad_hand_log", "with another played_at: 2026-09-14 20:02:31"):
            run("import", saved(text({"round": "0071", "played_at": "2026-09-14 20:02:45"})))

    def test_a_name_that_differs_is_given_as_the_ledger_has_it(self, db, saved):
        run("import", saved(text()), "--add-tables")
        with refused("bad_hand_log", "column player, “Zoe”: .* with another player: “Zoë”"):
            run("import", saved(text({"player": "Zoe"})))

    def test_each_of_two_tables_that_differ_by_case_gets_its_own_rounds(self, floor, saved):
        for code in ("Étoile", "étoile"):
            create_table(code, Paytable.objects.get(name="three-card-poker"), "hand", None, by="test", now=floor.began)
        run("import", saved(text({"table": "Étoile"}, {"table": "étoile"})))
        assert dict(Round.objects.values_list("reference", "table__code")) == {"R1": "Étoile", "R2": "étoile"}

    @pytest.mark.parametrize(("name", "is_noted"), [("ZoÃ«", True), ("Zo\ufffd", True), ("JOÃO Åse Îlot", False)])
    def test_a_name_that_arrives_garbled_is_noted(self, saved, name, is_noted):
        assert ("looks as if an earlier program had garbled it" in read(saved(text({"player": name})))[1]) == is_noted

    def test_the_note_shows_a_misread_letter_however_many_sound_names_come_first(self, saved):
        names = [*(f"Müller{number}" for number in range(30)), "Łukasz"]
        assert "“Müller0”, “£ukasz”." in read(saved(text(*({"player": name} for name in names)).encode("cp1250")))[1]
