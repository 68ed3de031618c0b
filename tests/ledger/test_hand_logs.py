import csv
import io
import zipfile
from datetime import UTC, datetime

import openpyxl
import pytest

from casino.refusals import Refused
from ledger.handlogs import bounds, workbooks
from ledger.handlogs.reader import Conventions, HandLog

HEADER = [
    "round",
    "played_at",
    "table",
    "paytable",
    "seat",
    "stake",
    "side_stake",
    "cards",
    "house_cards",
    "decisions",
    "result",
    "player",
]
CLEAN = [
    [
        "1",
        "2026-03-14 20:02:00",
        "T1",
        "three-card-poker",
        "1",
        "1250.00",
        "",
        "8H 5D 2S",
        "JS 9D 4C",
        "play",
        "1250.00",
        "Zoë",
    ],
    [
        "2",
        "2026-04-03 09:05:00",
        "T1",
        "three-card-poker",
        "1",
        "20.00",
        "0.50",
        "7H 7D 3S",
        "KS KD 4C",
        "play",
        "-39.50",
        "",
    ],
    ["1", "2026-03-14 20:02:00", "T1", "three-card-poker", "2", "20.00", "", "", "JS 9D 4C", "fold", "-20.00", ""],
]


def as_csv(rows=CLEAN, header=HEADER, before="", after="", encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return (before + text.getvalue() + after).encode(encoding)


def with_columns(**columns):
    return [
        [columns[name][n] if name in columns else cell for name, cell in zip(HEADER, row, strict=True)]
        for n, row in enumerate(CLEAN)
    ]


def with_times(first, second):
    return as_csv(with_columns(played_at=[first, second, first]))


def as_xlsx(change=lambda book: None):
    book = openpyxl.Workbook()
    book.active.append(["Notes about the round and the table"])
    sheet = book.create_sheet("March")
    sheet["A2"] = "Hand log"
    for row in [[], HEADER, *CLEAN]:
        typed = [float(cell) if cell.lstrip("-").replace(".", "").isdigit() else cell or None for cell in row]
        if row in CLEAN:
            typed[1] = datetime.fromisoformat(row[1])
        sheet.append(typed)
    change(book)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, **conventions):
        (tmp_path / "log").write_bytes(content)
        read.log = log = HandLog(tmp_path / "log", Conventions(**conventions))
        rounds = sorted((r.reference, r.table, r.played_at, r.paytable, r.deal) for r in log.rounds())
        log.raise_faults()
        return rounds

    return read


def test_a_round_is_its_rows_next_to_each_other_or_not_and_a_bare_time_is_the_casinos(read):
    first, second = read(as_csv())
    assert [(hand.seat, hand.stake, hand.player) for hand in first[4].hands] == [(1, 1250_00, "Zoë"), (2, 20_00, "")]
    assert (second[2], second[4].hands[0].result) == (datetime(2026, 4, 3, 8, 5, tzinfo=UTC), -39_50)


SAVED = {
    "semicolons": as_csv(delimiter=";"),
    "tabs in UTF-16": as_csv(delimiter="\t", encoding="utf-16"),
    "UTF-16 with no mark": as_csv(encoding="utf-16-le"),
    "a sep line": as_csv(before="sep=^\r\n", delimiter="^"),
    "a byte-order mark": as_csv(encoding="utf-8-sig"),
    "Windows-1252": as_csv(encoding="cp1252"),
    "old Mac line ends": as_csv(lineterminator="\r"),
    "a title, gaps and totals": as_csv(
        [CLEAN[0], [], [""] * 12, HEADER, *CLEAN[1:]], before="Hand log, March\n\n", after="Total,,,,,1290.00\n"
    ),
    "stray spaces": as_csv([[f" {cell} " for cell in row] for row in CLEAN]),
    "other headings": as_csv(header=[name.replace("_", " ").title() for name in HEADER]),
    "other case": as_csv(
        [[*row[:3], row[3].upper(), *row[4:7], row[7].lower(), row[8], row[9].upper(), *row[10:]] for row in CLEAN]
    ),
    "pounds": as_csv(
        with_columns(
            stake=["£1,250.00", "£20", "20"], side_stake=["-", "£0.50", "0"], result=["1,250", "(39.50)", "-£20.00"]
        )
    ),
    "decimal commas": as_csv(
        with_columns(stake=["1.250,00", "20,00", "20"], side_stake=["", "0,50", ""], result=["1.250", "−39,50", "20-"]),
        delimiter=";",
    ),
    "day first": with_times("14/03/2026 20:02", "03/04/2026 09:05"),
    "month first": with_times("3/14/26 8:02 PM", "4/3/26 9:05:00 am"),
    "month names": with_times("14 March 2026 20:02", "Fri, Apr 3, 2026 9:05 AM"),
    "zones": with_times("2026-03-14T20:02:00Z", "03.04.2026 10:05 +02:00"),
    "a workbook": as_xlsx(),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_log_as_people_save_it_reads_as_the_clean_one(read, content):
    assert read(content) == read(as_csv())


def test_dates_that_could_be_either_follow_the_casino_and_say_so(read):
    either = with_times("01/02/2026 12:00", "03/04/2026 12:00")
    assert read(either)[0][2].month == 2
    assert "read as day-first" in read.log.notes[0]
    assert read(either, date_order="month-first")[0][2].month == 1
    assert not read.log.notes


def test_a_time_that_the_clocks_skipped_or_repeated_is_read_by_the_old_clock_and_noted(read):
    rounds = read(with_times("2026-03-29 01:30", "2026-10-25 01:30"))
    assert [round[2].isoformat() for round in rounds] == ["2026-03-29T01:30:00+00:00", "2026-10-25T00:30:00+00:00"]
    assert [note[:32] for note in read.log.notes] == [f"On 2026-{day} the clocks changed" for day in ("03-29", "10-25")]


def test_an_amount_that_could_be_either_is_refused_until_the_mark_is_named(read):
    either = as_csv(with_columns(stake=["1.250", "20", "20"], side_stake=[""] * 3, result=[""] * 3))
    with pytest.raises(Refused, match=r"“1.250” may be 1.25 or 1250"):
        read(either)
    assert [read(either, decimal_mark=mark)[0][4].hands[0].stake for mark in ".,"] == [1_25, 1250_00]


def far_cell(book):
    book["March"]["CA1048576"] = 1


def unpacking_to(size):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(size))
    return content.getvalue()


REFUSED = {
    "day first on line 2, but month first on line 3": with_times("14/03/2026 20:02", "04/13/2026 09:05"),
    "differs from line 2 of the same round": as_csv(with_columns(house_cards=["JS 9D 4C", "KS KD 4C", "JS 9D 5C"])),
    "mixes currencies": as_csv(with_columns(stake=["£5", "$5", "5"])),
    "control character": as_csv(with_columns(player=["a\0b", "", ""])),
    "longer than the 100 letters": as_csv(with_columns(player=["x" * 101, "", ""])),
    "Line 5 is longer than": as_csv(after="x" * 70_000),
    "Line 5 has more cells than the header": as_csv(after=",".join([*CLEAN[1], "1"])),
    "Line 5 has a quote": as_csv(after='3,"2026\n4,2026\n'),
    "line 5 .round 3., column played_at, empty": as_csv(after="3,,,,,20\n"),
    "hides the rows between": as_csv(with_columns(player=["", "x", "y"])).replace(b",x", b',"x').replace(b",y", b',y"'),
    "has no column paytable": as_csv(header=[name.replace("paytable", "game") for name in HEADER]),
    "has the column stake twice": as_csv(header=[*HEADER[:-1], "Stake"]),
    "no header row": b"",
    "not UTF-8 text, or it mixes encodings": as_csv() + "\n£".encode("cp1252"),
    "damaged or cut short": as_xlsx()[:2000],
    "are each a hand log": as_xlsx(lambda book: book.copy_worksheet(book["March"])),
    "of memory allowed": as_xlsx(far_cell),
}


@pytest.mark.parametrize(("cause", "content"), REFUSED.items(), ids=REFUSED)
def test_a_log_that_cannot_be_trusted_is_refused_with_its_cause(read, cause, content):
    with pytest.raises(Refused, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("module", "limit", "value", "content", "cause"),
    [
        (bounds, "MOST_ROWS", 2, as_csv(), "more than the 2 rows"),
        (bounds, "MOST_BYTES", 100, as_csv(), "This file is more than"),
        (
            workbooks,
            "MOST_UNPACKED_BYTES",
            1024**2,
            unpacking_to(2 * 1024**2),
            "Unpacked, this workbook is more than the 1 MB",
        ),
    ],
    ids=["rows", "bytes", "unpacked"],
)
def test_the_limits_on_size(read, monkeypatch, module, limit, value, content, cause):
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(Refused, match=cause):
        read(content)


def test_a_misspelt_optional_column_is_pointed_out(read):
    read(as_csv(header=[name.replace("side_stake", "side bet") for name in HEADER]))
    assert read.log.notes == ["These columns are not Pitbook's, and are ignored: “side bet”."]


def test_money_in_another_currency_than_the_casinos_is_refused(read):
    with pytest.raises(Refused, match="in €, and the casino's books are in £"):
        read(as_csv(with_columns(stake=["€5", "5", "5"])), currency="£")


@pytest.mark.parametrize(("value", "read_as"), [("#DIV/0!", "#DIV/0!"), ("=5*2", "#NO VALUE")])
def test_a_cell_in_error_is_not_taken_for_no_bet(read, value, read_as):
    def spoil(book):
        book["March"].insert_cols(0, 2)
        book["March"]["I6"] = value

    with pytest.raises(Refused, match=f"line 6 .round 2., column side_stake, “{read_as}”"):
        read(as_xlsx(spoil))
