import csv
import io
import random
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any, TextIO

from casino.commands import PitbookCommand, day, option, some_money
from casino.days.calendar import LAST_DAY
from casino.folders import written_whole
from casino.money import Pence, plain
from casino.refusals import Refused, quoted
from casino.spreadsheets import as_text
from casino.wording import count
from games.cards import read_cards
from games.catalogue import engine_for
from games.deals import Deal
from games.notation import write_decisions, write_playoff
from games.paytables.files import find_paytable
from games.paytables.terms import Terms
from ledger.handlogs.columns import COLUMNS
from ledger.journal import bookkeeping
from reports.simulation.croupier import Croupier, Faults, Players
from reports.simulation.staking import STAKING
from reports.simulation.trade import run_of_counts

FAULTS = {
    "short-deck": "the cards that are missing; default AS AH AD AC",
    "peek": "the seat that sees a house card; default 1",
    "overpay": "the share of winning hands paid one stake too many; default 0.02",
    "wrong-paytable": "the paytable file that is really paid by; default: the same, with one pay raised",
    "favoured": "the seat that is given the best of seven hands; default 1",
    "lucky": "the seat for which each round is the best of three; default 1",
    "counter": "the seat that spreads 1 to 8 with the count; default 1",
    "sloppy-counter": "the seat that does so with mistakes and cover; default 1",
    "tilt": "how many times their share five neighbouring pockets get; default 1.25",
    "skim": "with --counts, the share of the drop that is taken on the last third of the days; default 0.2",
    "voids": "with --in-demo, the share of the rounds lost by the players that are voided; default 0.25",
    "misdeals": "with --in-demo, the seat whose every fold is made a misdeal; default 1",
    "late": "with --in-demo, the seat whose wins are entered late; default 1",
    "corrections": "with --in-demo, the seat whose losses are corrected away; default 1",
}
_AT_A_SEAT = {
    "peek": "peeking_seat",
    "favoured": "favoured_seat",
    "lucky": "lucky_seat",
    "counter": "counting_seat",
    "sloppy-counter": "counting_seat",
}
MOVES_EVERY = 10  # rounds


@option
def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= 100_000_000:
        raise Refused("bad_number", f"{quoted(text)} is not a whole number from 1 to 100,000,000.")
    return int(text)


class Command(PitbookCommand):
    help = "Write a hand log of seeded play, honest or with faults planted. Only --in-demo needs a casino."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--paytable", default="three-card-poker", help="a shipped paytable or a paytable file")
        parser.add_argument("--rounds", type=positive, default=1000, help="default 1000")
        parser.add_argument("--seats", type=positive, help="default: all of them")
        parser.add_argument("--stakes", type=some_money, nargs="+", metavar="N", help="each hand stakes one of these")
        parser.add_argument("--players", choices=("best", "careless"), default="best")
        parser.add_argument(
            "--system", dest="staking", choices=STAKING, default="whim", help="a system starts from the least stake"
        )
        parser.add_argument("--muck-folds", action="store_true", help="leave folded cards out of the log")
        faults = "; ".join(f"{name}: {meaning}" for name, meaning in FAULTS.items())
        parser.add_argument("--fault", action="append", default=[], metavar="NAME[=VALUE]", help=faults)
        parser.add_argument("--seed", type=int, default=1)
        parser.add_argument("--table", default="SIM-1", metavar="CODE")
        moving = f"the players go round so many tables, moving every {MOVES_EVERY} rounds or with each shoe"
        parser.add_argument("--across", dest="tables", type=positive, default=1, metavar="N", help=moving)
        parser.add_argument("--from", dest="first", type=day, default=date(2026, 1, 5), metavar="DAY")
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument("--counts", type=positive, metavar="DAYS", help="write a counted table's counts instead")
        instead.add_argument("--in-demo", action="store_true", help="play at that open table of a demo casino instead")

    def handle(
        self, *, paytable: str, stakes: list[Pence] | None, fault: list[str], output: Path | None, **options: Any
    ) -> None:
        if output and output.suffix.lower() in (".xlsx", ".json", ".pdf"):
            raise Refused("bad_format", f"The log is written as CSV, so name it {output.with_suffix('.csv')}.")
        values = {name.replace("_", "-"): value for name, _, value in (each.partition("=") for each in fault)}
        if options["in_demo"]:
            self.play(stakes, values, options)
        elif options["counts"]:
            skim, terms = (
                _share("skim", values.pop("skim") or "0.2") if "skim" in values else 0,
                find_paytable(paytable),
            )
            if values:
                raise Refused("bad_fault", "The only fault that counts can show is skim.")
            self.write_to(output, lambda out: self.write_counts(out, terms, skim, options))
        else:
            croupier = croupier_for(find_paytable(paytable), stakes, values, options)
            self.write_to(output, lambda out: self.write(out, croupier, options))

    def write_to(self, output: Path | None, write: Callable[[TextIO], None]) -> None:
        if output is None:
            write(self.out)
            return
        with written_whole(output, mode=0o666) as file:
            text = io.TextIOWrapper(file, "utf-8", newline="")
            write(text)
            text.detach()

    def write(self, out: TextIO, croupier: Croupier, options: dict[str, Any]) -> None:
        writer, engine = csv.writer(out, lineterminator="\n"), croupier.engine
        writer.writerow(COLUMNS)
        meter = engine.paytable.jackpot.starts_at if engine.paytable.jackpot else None
        start, table, tables = (
            datetime.combine(options["first"], time(12), UTC),
            options["table"],
            options["tables"],
        )
        with self.progress("Dealing") as progress:
            for number in range(1, options["rounds"] + 1):
                deal = croupier.play(meter)
                played_at = start + timedelta(minutes=number - 1)
                moves = croupier.shoes - 1 if engine.has_shoe else (number - 1) // MOVES_EVERY
                code = as_text(f"{table}{f'-{moves % tables + 1}' * (tables > 1)}")
                round = (f"{options['seed']}-{number}", f"{played_at:%Y-%m-%dT%H:%MZ}", code)
                writer.writerows((*round, engine.paytable.name, *cells) for cells in hand_cells(deal))
                if meter is not None:
                    meter -= sum(result.from_meter for result in engine.settle(deal))
                    meter += bookkeeping.shortfall(engine, meter) + bookkeeping.contributed(engine, deal.hands)
                progress(number, options["rounds"])

    def write_counts(self, out: TextIO, terms: Terms, skim: float, options: dict[str, Any]) -> None:
        if options["counts"] > (LAST_DAY - options["first"]).days:
            raise Refused("bad_number", f"So many days would run past {LAST_DAY}.")
        writer, table = csv.writer(out, lineterminator="\n"), as_text(options["table"])
        writer.writerow(("table", "gaming_day", "game", "drop", "win"))
        counts = run_of_counts(random.Random(options["seed"]), options["first"], options["counts"], skim)
        writer.writerows((table, day, terms.name, plain(drop), plain(win)) for day, drop, win in counts)

    def play(self, stakes: list[Pence] | None, faults: dict[str, str], options: dict[str, Any]) -> None:
        from reports.simulation.meddling import Meddlers, demo_table  # Django's apps are loaded only for this

        (table, terms), meddling, rounds = demo_table(options["table"]), read_meddling(faults), options["rounds"]
        others = {name: value for name, value in faults.items() if name not in meddling}
        meddlers = Meddlers(table, croupier_for(terms, stakes, others, options), **meddling)
        with self.progress("Playing", long=200) as progress:
            for number in range(1, rounds + 1):
                meddlers.play_round()
                progress(number, rounds)
        self.say(f"Played {count(rounds, 'round')} at {meddlers.table}, and meddled with {meddlers.meddled:,}.")


def croupier_for(terms: Terms, stakes: list[Pence] | None, faults: dict[str, str], options: dict[str, Any]) -> Croupier:
    engine = engine_for(terms)
    players = Players(
        seats=options["seats"] or engine.seats,
        stakes=stakes or engine.fixed_stakes(engine.wagers[0])[-1:] or [10_00],
        careless=options["players"] == "careless",
        muck_folds=options["muck_folds"],
        staking=options["staking"],
    )
    return Croupier(terms, players, read_faults(list(map("=".join, faults.items())), terms), seed=options["seed"])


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
            match name := name.replace("_", "-"):
                case "short-deck":
                    planted["missing_cards"] = read_cards(value or "AS AH AD AC")
                case _ if name in _AT_A_SEAT:
                    planted[_AT_A_SEAT[name]] = int(value or 1)
                    planted["counts_sloppily"] = planted.get("counts_sloppily") or name == "sloppy-counter"
                case "tilt":
                    planted["tilt"] = float(value or 1.25)
                case "overpay":
                    planted["overpays"] = float(value or 0.02)
                case "wrong-paytable":
                    planted["pays_by"] = find_paytable(value) if value else too_generous(paytable)
                case _ if name in FAULTS:
                    needs = "--counts" if name == "skim" else "--in-demo"
                    raise Refused("bad_fault", f"A hand log cannot show the fault {name}. Use {needs}.")
                case _:
                    raise Refused("bad_fault", f"There is no fault {quoted(name)}. There are: {', '.join(FAULTS)}.")
        except ValueError:
            raise Refused("bad_fault", f"The value of {name} is {FAULTS[name]}.") from None
    return Faults(**planted)


def read_meddling(values: Mapping[str, str]) -> dict[str, Any]:
    seats = {name: values[name] or "1" for name in ("misdeals", "late", "corrections") if name in values}
    for name, seat in seats.items():
        if not seat.isdecimal():
            raise Refused("bad_fault", f"The value of {name} is {FAULTS[name].partition(', ')[2]}.")
    voids = {"voids": _share("voids", values["voids"] or "0.25")} if "voids" in values else {}
    return {name: int(seat) for name, seat in seats.items()} | voids


def _share(name: str, value: str) -> float:
    with suppress(ValueError):
        if 0 <= float(value) <= 1:
            return float(value)
    raise Refused("bad_fault", f"The value of {name} is a share from 0 to 1.")


def too_generous(paytable: Terms) -> Terms:
    """The lowest line of its first section pays one more."""
    section, lines = next((section, lines) for section, lines in paytable.pays.items() if lines)
    line, pay = next(iter(lines.items()))
    return replace(paytable, pays={**paytable.pays, section: {**lines, line: replace(pay, wins=pay.wins + pay.per)}})
