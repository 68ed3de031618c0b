import csv
import io
import json

import pytest

from ledger.handlogs.faults import BadHandLog
from tests.support.floor import run
from tests.support.play import REFUSED, THREE_CARD, WORKED, rows_of, source

CAUSES = {
    "R01": ("cards", "KH appears twice"),
    "R02": ("house_cards", "in seat 1's cards and in the house's"),
    "R03": ("cards", "has 3 cards, not 2"),
    "R04": ("cards", "CYRILLIC SMALL LETTER ES"),
    "R05": ("cards", "no rank “1”"),
    "R06": ("stake", "cannot be negative"),
    "R07": ("stake", "fraction of a penny"),
    "R08": ("stake", "no wager at all"),
    "R09": ("decisions", "needs 1 decision"),
    "R10": ("decisions", "needs 2 decisions"),
    "R11": ("side_stake", "bonus bet is 1.00"),
    "R12": ("stake", "progressive bet with no ante"),
    "R13": ("decisions", "JH is held, but was not dealt"),
    "R14": ("house_cards", "4C appears twice"),
    "R15": ("stake", "1 to 5 coins"),
    "R16": ("playoff", "after a losing hand"),
    "R17": ("playoff", "after a tie"),
    "R18": ("played_at", "no such date"),
    "R19": ("paytable", "no paytable “four-card-poker”"),
}


def test_all_48_worked_hands_settle_as_listed():
    scored, fields = json.loads(run("score", WORKED, "--format=json")), ("hand", "net", "payout", "clipped", "over_cap")
    found = [
        [hand["round"], *(str(hand[field] if hand[field] is not None else "").lower() for field in fields)]
        for hand in scored
    ]
    assert found == [[row["round"], *(row[f"expected_{field}"] for field in fields)] for row in rows_of(WORKED)]
    assert len(found) == 48


@pytest.mark.parametrize("command", [("score",), ("import", "--add-tables")])
def test_all_19_refused_rounds_are_refused_for_their_cause(db, command):
    with pytest.raises(BadHandLog) as refusal:
        run(*command, REFUSED)
    assert [(fault.line, fault.round) for fault in refusal.value.faults] == list(enumerate(CAUSES, start=2))
    for fault in refusal.value.faults:
        assert (fault.column, CAUSES[fault.round][1] in fault.cause) == (CAUSES[fault.round][0], True), fault


def test_a_paytable_file_replaces_the_shipped_one_of_its_name(tmp_path):
    (path := tmp_path / "mine.toml").write_text(source(THREE_CARD, ('pair = "1 to 1"', 'pair = "2 to 1"')))
    assert json.loads(run("score", WORKED, "--format=json", f"--paytable={path}"))[1]["net"] == "30.00"


def test_csv_keeps_text_as_text_and_negative_money_as_a_number(tmp_path):
    (log := tmp_path / "log.csv").write_text(
        "round,played_at,table,paytable,stake,decisions,result\n=1+1,2026-03-14 20:00,@T,three-card-poker,10,fold,-15\n"
    )
    (row,) = csv.DictReader(io.StringIO(run("score", log, "--format=csv")))
    assert (row["round"], row["table"], row["net"], row["overpaid"], row["over_cap"]) == (
        "'=1+1",
        "'@T",
        "-10.00",
        "-5.00",
        "false",
    )
    assert "UNDERPAID by 5.00" in run("score", log)
