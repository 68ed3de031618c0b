"""Hand logs with named bets, outcomes and shoes."""

import csv
import io
import json
import random

import openpyxl
import pytest

from casino.refusals import Refused
from ledger.models import Round
from tests.support.floor import faults, report, run
from tests.support.logs import HEADER, read, text
from tests.support.play import DATA, MORE_WORKED, rows_of

REAL_SPINS = DATA.parents[2] / "shared/handlogs/real-spins.csv"
SPIN = {"round": "R1", "paytable": "roulette", "seat": 1, "bet_on": "red", "stake": 5, "outcome": "1"}
DEALT = {
    "round": "R1",
    "paytable": "blackjack",
    "stake": 10,
    "cards": "10S 10D",
    "house_cards": "9H KS",
    "decisions": "stand",
}
PAIRS = DEALT | {"bet_on": "perfect_pairs", "stake": 5, "cards": "", "decisions": ""}


def table_of(*rows):
    rows = [{"played_at": "2026-03-14 20:02", "table": "T1"} | row for row in rows]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return [columns, *([row.get(column, "") for column in columns] for row in rows)]


def log(*rows):
    csv.writer(out := io.StringIO()).writerows(table_of(*rows))
    return out.getvalue()


def scored(path):
    return json.loads(run("score", path, "--format=json"))


def test_the_worked_rounds_settle_as_listed_each_where_its_first_row_stood():
    listed = [
        (row["round"], row["expected_net"], row["expected_payout"])
        for row in rows_of(MORE_WORKED)
        if row["expected_net"]
    ]
    assert [(each["round"], each["net"], each["payout"]) for each in scored(MORE_WORKED)] == listed
    assert len(listed) == 24


def test_the_worked_rounds_import_once_in_any_order_of_rows_and_replay(db, saved):
    assert "Imported 25 rounds (24 hands), a house win of -£61,140.64" in run("import", MORE_WORKED, "--add-tables")
    header, *rows = MORE_WORKED.read_text().splitlines()
    random.Random(1).shuffle(rows)
    assert "Skipped 25 rounds" in run("import", saved("\n".join([header, *rows])))
    run("reconcile")
    assert ([(flag["kind"], flag["round"]) for flag in report("flags")], faults()) == ([("over_cap", "M03")], [])
    for row in report("hold"):
        parts = (row[part] for part in ("theoretical", "decisions", "payout_errors", "luck"))
        assert sum(round(100 * float(part)) for part in parts) == round(100 * float(row["win"]))


def test_a_hands_result_and_player_may_be_on_any_of_its_rows(saved):
    (hand,) = scored(saved(log(PAIRS | {"result": "0"}, DEALT | {"player": "M7"})))
    assert (hand["net"], hand["overpaid"]) == ("40.00", "-40.00")


@pytest.mark.parametrize(
    ("rows", "says"),
    [
        (
            [SPIN, SPIN | {"bet_on": "Split 4-3"}, SPIN | {"bet_on": "odd"}],
            "line 3 .*column bet_on, “Split 4-3”: .*two pockets that touch",
        ),
        ([SPIN | {"bet_on": "split 1 2"}, SPIN | {"bet_on": "split 2 1"}], "line 3 .*column bet_on.*twice"),
        ([SPIN, SPIN | {"bet_on": "odd", "stake": ""}], "line 3 .*column stake, empty: A bet needs its stake"),
        ([SPIN | {"stake": "-5"}, SPIN | {"bet_on": "odd"}], "line 2 .*column stake, “-5”: A stake cannot be negative"),
        ([SPIN | {"bet_on": ""}, SPIN], "line 2 .*column stake, “5”: .*needs the name of its bet"),
        ([SPIN, SPIN | {"bet_on": "odd", "outcome": "2"}], "line 3 .*column outcome, “2”: This differs from line 2"),
        ([SPIN | {"outcome": "37"}], "line 2 .*column outcome, “37”: .*not a pocket"),
        ([SPIN | {"bet_on": "", "stake": "", "outcome": ""}], "line 2 .*needs at least one hand, or a result"),
        (
            [SPIN | {"result": 5}, SPIN | {"bet_on": "even", "result": -5}],
            "line 3 .*column result.*net of the whole hand",
        ),
        ([SPIN | {"player": "A"}, SPIN | {"bet_on": "odd", "player": "B"}], "line 3 .*column player.*of the same hand"),
        ([SPIN | {"seat": 11}], "column seat, “11”: There is no seat 11"),
        ([DEALT | {"decisions": "hit"}, PAIRS], "line 2 .*column cards, “10S 10D”: .*needs another card"),
        (
            [DEALT, PAIRS | {"bet_on": "lucky_ladies"}],
            "line 3 .*column bet_on, “lucky_ladies”: blackjack offers no bet",
        ),
        ([DEALT, DEALT, PAIRS], "Seat 1 has two hands"),
        ([DEALT | {"shoe": "A"}, PAIRS | {"shoe": "B"}], "line 3 .*column shoe, “B”: This differs"),
        ([DEALT | {"shoe": "04-Mar"}], "line 2 .*column shoe, “04-Mar”: A spreadsheet"),
    ],
)
def test_a_bad_row_gets_its_line_column_and_cause(saved, rows, says):
    with pytest.raises(Refused, match=says):
        scored(saved(log(*rows)))


def test_a_log_that_has_no_outcome_column_is_told_so_once(saved):
    spins = [{name: value for name, value in SPIN.items() if name != "outcome"} | {"round": n} for n in range(3)]
    with pytest.raises(Refused, match=r"1 fault:\n.*The header has no column outcome"):
        scored(saved(log(*spins)))


def test_a_poker_log_keeps_columns_of_its_own_called_outcome_and_shoe(saved):
    own = text({"outcome": "won", "shoe": "#N/A"}, header=f"{HEADER},outcome,shoe")
    assert scored(saved(own)) == scored(saved(text()))


@pytest.mark.parametrize("last_row", ["Total,,,,10,,,,,,,1 win,", ",,,,,,,,,,,Checked by AB,"])
def test_they_may_come_twice_and_hold_a_total_or_a_note(saved, last_row):
    own = text({"outcome": "won", "again": "x"}, header=f"{HEADER},outcome,Outcome") + last_row
    assert scored(saved(own)) == scored(saved(text()))
    with pytest.raises(Refused, match="has the column outcome twice"):
        scored(saved(log(SPIN | {"Outcome": "2"})))


@pytest.mark.parametrize("other", [SPIN | {"table": "T2"}, DEALT])
def test_a_second_sheet_of_a_game_with_no_cards_is_never_passed_over(saved, other):
    book = openpyxl.Workbook()
    for sheet, round in ((book.active, other), (book.create_sheet("Wheel"), SPIN)):
        for row in table_of(round):
            sheet.append(row)
    book.save(content := io.BytesIO())
    with pytest.raises(Refused, match="are each a hand log"):
        scored(saved(content.getvalue()))


def test_a_round_is_the_same_with_its_declined_insurance_and_without(db, saved):
    run("import", saved(log(DEALT | {"house_cards": "AH 7C", "decisions": "decline stand"})), "--add-tables")
    assert "Skipped 1 round" in run("import", saved(log(DEALT | {"house_cards": "AH 7C"})))


def test_a_result_on_each_bets_row_draws_a_note(saved):
    rows = (SPIN | {"bet_on": bet, "result": 5} for bet in ("red", "odd"))
    assert "Lines 2 and 3 give one hand's result twice" in read(saved(log(*rows)))[1]


def test_a_double_may_be_written_as_it_is_said(saved):
    assert scored(saved(log(DEALT | {"cards": "6S 5D 9C", "decisions": "Double down"})))[0]["net"] == "20.00"


def test_a_double_zero_that_a_workbook_may_have_made_a_zero_is_not_guessed_at(saved):
    def workbook(*outcomes):
        book = openpyxl.Workbook()
        spins = (
            SPIN | {"round": f"R{n}", "paytable": "double-zero-roulette", "bet_on": "straight 0", "outcome": each}
            for n, each in enumerate(outcomes)
        )
        for row in table_of(*spins):
            book.active.append(row)
        book.save(content := io.BytesIO())
        return saved(content.getvalue())

    assert [each["net"] for each in scored(workbook(0, "00", 7))] == ["175.00", "-5.00", "-5.00"]
    with pytest.raises(Refused, match="has the outcome 0 and never 00"):
        scored(workbook(0, 7))


def test_a_round_that_comes_again_with_another_outcome_or_shoe_is_refused(db, saved):
    run("import", saved(log(SPIN, DEALT | {"table": "T2", "shoe": "007"})), "--add-tables")
    assert "Skipped 1 round" in run("import", saved(log(DEALT | {"table": "T2", "shoe": "7"})))
    for changed in (SPIN | {"outcome": "3"}, DEALT | {"table": "T2", "shoe": "8"}):
        with pytest.raises(Refused, match="already in the ledger"):
            run("import", saved(log(changed)))


@pytest.mark.skipif(not REAL_SPINS.exists(), reason="The real spins are not beside this checkout.")
def test_real_spins_import_and_raise_no_flag(db):
    assert "Imported 16,808 rounds (0 hands)" in run("import", REAL_SPINS, "--add-tables")
    run("reconcile")
    assert (report("flags"), Round.objects.exclude(outcome="").count()) == ([], 16_808)
