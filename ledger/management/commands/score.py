import csv
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import msgspec

from casino.commands import PitbookCommand, some_money
from casino.money import DEFAULT_CAP, Pence, plain, spoken
from casino.spreadsheets import as_text
from casino.wording import in_words
from games.paytables.files import find_paytable, shipped_paytables
from ledger.handlogs.options import add_hand_log_arguments, telling_notes
from ledger.handlogs.reader import Conventions, HandLog
from ledger.handlogs.scoring import Score, score

FIELDS = ("table", "round", "seat", "hand", "net", "payout", "clipped", "over_cap", "overpaid")


class Command(PitbookCommand):
    help = "Work out what each hand of a hand log should have been paid. Needs no server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_hand_log_arguments(parser)
        parser.add_argument(
            "--paytable", action="append", default=[], metavar="FILE", help="adds to the shipped ones, or replaces one"
        )
        parser.add_argument("--cap", type=some_money, default=DEFAULT_CAP, help="default 50000")
        parser.add_argument("--format", choices=("table", "csv", "json"), default="table")

    def handle(self, *, file: Path, paytable: list[str], cap: Pence, format: str, **options: Any) -> None:
        paytables = {**shipped_paytables(), **{terms.name: terms for terms in map(find_paytable, paytable)}}
        log = HandLog(file, Conventions(**{name: options[name] for name in ("date_order", "decimal_mark", "encoding")}))
        with telling_notes(log, self.say), self.progress("Scoring") as progress:
            scores = score(log, paytables, progress)
        {"table": self.write_table, "csv": self.write_csv, "json": self.write_json}[format](scores, cap)

    def write_json(self, scores: list[Score], cap: Pence) -> None:
        hands = (msgspec.json.encode({**fields(each, cap), "wagers": wagers(each)}).decode() for each in scores)
        self.stdout.write("[" + ",\n ".join(hands) + "]")

    def write_csv(self, scores: list[Score], cap: Pence) -> None:
        writer = csv.DictWriter(self.out, FIELDS, lineterminator="\n")
        writer.writeheader()
        for each in scores:
            row = fields(each, cap)
            text = {
                "table": as_text(each.table),
                "round": as_text(each.round),
                "over_cap": str(row["over_cap"]).lower(),
            }
            writer.writerow(row | text)

    def write_table(self, scores: list[Score], cap: Pence) -> None:
        headings = ("Table", "Round", "Seat", "Hand", "Net", "Payout", "Why")
        self.print_table(headings, (table_row(each, cap) for each in scores), right=(2, 4, 5))
        win, over = -sum(each.result.net for each in scores), sum(each.result.is_over(cap) for each in scores)
        self.stdout.write(f"\nHands: {len(scores):,}. The house's win as due: {spoken(win)}. Over the cap: {over}.")


def fields(score: Score, cap: Pence) -> dict[str, object]:
    hand, result = score.hand, score.result
    overpaid = None if hand.result is None else plain(hand.result - result.net)
    money = map(plain, (result.net, result.payout, result.clipped))
    values = (score.table, score.round, hand.seat, result.hand, *money, result.is_over(cap), overpaid)
    return dict(zip(FIELDS, values, strict=True))


def wagers(score: Score) -> list[dict[str, str]]:
    return [
        {"wager": w.wager, "stake": plain(w.stake), "net": plain(w.net), "reason": w.reason}
        | ({"bet_on": w.bet_on} if w.bet_on else {})
        for w in score.result.wagers
    ]


def table_row(score: Score, cap: Pence) -> list[str]:
    hand, result = score.hand, score.result
    why = [f"{in_words(wager.bet)}: {wager.reason}." for wager in result.wagers]
    if hand.result is not None and (error := hand.result - result.net):
        why.insert(0, f"{'OVERPAID' if error > 0 else 'UNDERPAID'} by {spoken(abs(error))}.")
    if result.is_over(cap):
        why.insert(0, "OVER THE CAP.")
    name = in_words(result.hand or "unseen")
    return [score.table, score.round, str(hand.seat), name, spoken(result.net), spoken(result.payout), " ".join(why)]
