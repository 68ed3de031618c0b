import csv
import io
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any, TextIO

from casino.commands import PitbookCommand, day, option, some_money
from casino.folders import written_whole
from casino.money import Pence, plain
from casino.refusals import Refused, quoted
from casino.spreadsheets import as_text
from games.cards import read_cards
from games.catalogue import engine_for
from games.deals import Deal
from games.notation import write_decisions, write_playoff
from games.paytables.files import find_paytable
from games.paytables.terms import Terms
from ledger.handlogs.columns import COLUMNS
from ledger.journal import bookkeeping
from reports.simulation.croupier import Croupier, Faults, Players

FAULTS = {
    "short-deck": "the cards that are missing; default AS AH AD AC",
    "peek": "the seat that sees a house card; default 1",
    "overpay": "the share of winning hands paid one stake too many; default 0.02",
    "wrong-paytable": "the paytable file that is really paid by; default: the same, with one pay raised",
}


@option
def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= 100_000_000:
        raise Refused("bad_number", f"{quoted(text)} is not a whole number from 1 to 100,000,000.")
    return int(text)


class Command(PitbookCommand):
    help = "Write a hand log of seeded play, honest or with faults planted. Needs no server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--paytable", default="three-card-poker", help="a shipped paytable or a paytable file")
        parser.add_argument("--rounds", type=positive, default=1000, help="default 1000")
        parser.add_argument("--seats", type=positive, help="default: all of them")
        parser.add_argument("--stakes", type=some_money, nargs="+", metavar="N", help="each hand stakes one of these")
        parser.add_argument("--players", choices=("best", "careless"), default="best")
        parser.add_argument("--muck-folds", action="store_true", help="leave folded cards out of the log")
        faults = "; ".join(f"{name}: {meaning}" for name, meaning in FAULTS.items())
        parser.add_argument("--fault", action="append", default=[], metavar="NAME[=VALUE]", help=faults)
        parser.add_argument("--seed", type=int, default=1)
        parser.add_argument("--table", default="SIM-1", metavar="CODE")
        parser.add_argument("--from", dest="first", type=day, default=date(2026, 1, 5), metavar="DAY")
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")

    def handle(
        self, *, paytable: str, stakes: list[Pence] | None, fault: list[str], output: Path | None, **options: Any
    ) -> None:
        if output and output.suffix.lower() in (".xlsx", ".json", ".pdf"):
            raise Refused("bad_format", f"The log is written as CSV, so name it {output.with_suffix('.csv')}.")
        terms = find_paytable(paytable)
        engine = engine_for(terms)
        players = Players(
            seats=options["seats"] or engine.seats,
            stakes=stakes or engine.fixed_stakes(engine.wagers[0])[-1:] or [10_00],
            careless=options["players"] == "careless",
            muck_folds=options["muck_folds"],
        )
        croupier = Croupier(terms, players, read_faults(fault, terms), seed=options["seed"])
        if output is None:
            self.write(self.out, croupier, options)
            return
        with written_whole(output, mode=0o666) as file:
            text = io.TextIOWrapper(file, "utf-8", newline="")
            self.write(text, croupier, options)
            text.detach()

    def write(self, out: TextIO, croupier: Croupier, options: dict[str, Any]) -> None:
        writer, engine = csv.writer(out, lineterminator="\n"), croupier.engine
        writer.writerow(COLUMNS)
        meter = engine.paytable.jackpot.starts_at if engine.paytable.jackpot else None
        start, table = datetime.combine(options["first"], time(12), UTC), as_text(options["table"])
        with self.progress("Dealing") as progress:
            for number in range(1, options["rounds"] + 1):
                deal = croupier.play(meter)
                played_at = start + timedelta(minutes=number - 1)
                round = (f"{options['seed']}-{number}", f"{played_at:%Y-%m-%dT%H:%MZ}", table)
                writer.writerows((*round, engine.paytable.name, *cells) for cells in hand_cells(deal))
                if meter is not None:
                    meter -= sum(result.from_meter for result in engine.settle(deal))
                    meter += bookkeeping.shortfall(engine, meter) + bookkeeping.contributed(engine, deal.hands)
                progress(number, options["rounds"])


def hand_cells(deal: Deal) -> Iterator[tuple[object, ...]]:
    """A row for each hand, and one more for each bet that it holds by name."""
    house, meter = " ".join(deal.house_cards), "" if deal.meter is None else plain(deal.meter)
    for hand in deal.hands:
        stakes = [(plain(hand.stake), plain(hand.side_stake) if hand.side_stake else "", "")] if hand.stake else []
        stakes += [(plain(bet.stake), "", bet.name) for bet in hand.bets]
        own = " ".join(hand.cards), write_decisions(hand), write_playoff(hand)
        result = "" if hand.result is None else plain(hand.result)
        for stake, side_stake, bet_on in stakes:
            yield (
                *(hand.seat, stake, side_stake, own[0], house, *own[1:], meter, result),
                *(f"P{hand.seat}", "D1", bet_on, deal.outcome, deal.shoe),
            )
            own, result = ("", "", ""), ""


def read_faults(named: list[str], paytable: Terms) -> Faults:
    planted: dict[str, Any] = {}
    for name, _, value in (each.partition("=") for each in named):
        try:
            match name.replace("_", "-"):
                case "short-deck":
                    planted["missing_cards"] = read_cards(value or "AS AH AD AC")
                case "peek":
                    planted["peeking_seat"] = int(value or 1)
                case "overpay":
                    planted["overpays"] = float(value or 0.02)
                case "wrong-paytable":
                    planted["pays_by"] = find_paytable(value) if value else too_generous(paytable)
                case _:
                    raise Refused("bad_fault", f"There is no fault {quoted(name)}. There are: {', '.join(FAULTS)}.")
        except ValueError:
            raise Refused("bad_fault", f"The value of {name} is {FAULTS[name.replace('_', '-')]}.") from None
    return Faults(**planted)


def too_generous(paytable: Terms) -> Terms:
    """The lowest line of its first section pays one more."""
    section, lines = next((section, lines) for section, lines in paytable.pays.items() if lines)
    line, pay = next(iter(lines.items()))
    return replace(paytable, pays={**paytable.pays, section: {**lines, line: replace(pay, wins=pay.wins + pay.per)}})
