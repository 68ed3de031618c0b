import json
from argparse import ArgumentParser
from typing import Any

from casino.commands import PitbookCommand, some_money
from casino.money import Pence, plain, spoken
from casino.wording import in_words
from games.catalogue import analyst_for
from games.deals import Deal, Hand
from games.odds.analyst import Odds
from games.paytables.files import find_paytable
from games.paytables.review import better_hands_paying_less


class Command(PitbookCommand):
    help = "Print the exact odds of a paytable, under best play."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paytable", help="the name of a shipped paytable, or a paytable file")
        parser.add_argument("--stake", type=some_money, help="default: the most coins in video poker, else 1")
        parser.add_argument("--meter", type=some_money, help="the jackpot meter; default: where it starts")
        parser.add_argument("--format", choices=("table", "json"), default="table")

    def handle(self, *, paytable: str, stake: Pence | None, meter: Pence | None, format: str, **_: Any) -> None:
        terms = find_paytable(paytable)
        analyst = analyst_for(terms)
        analyst.engine.check_bets(Deal((Hand(1, stake or analyst.usual_stake),)))
        for warning in better_hands_paying_less(terms):
            self.say(warning)
        if meter and not terms.jackpot:
            self.say(f"{terms.name} has no jackpot, so --meter changes nothing.")
        odds = {wager: analyst.odds(wager, analyst.stake_for(wager, stake), meter) for wager in analyst.engine.wagers}
        if format == "json":
            wagers = {wager: as_json(each) for wager, each in odds.items()}
            self.stdout.write(json.dumps({"paytable": terms.name, "wagers": wagers}, indent=2))
            return
        self.stdout.write(f"{terms.name}: {analyst.engine.title}")
        for wager, each in odds.items():
            self.stdout.write(
                f"\n{in_words(wager)} of {spoken(each.stake)}: house edge {float(each.house_edge):.4%}, "
                f"standard deviation {each.standard_deviation:.4f}\n\n"
            )
            rows = [
                (label, spoken(net), f"{ways / each.ways:.9f}", f"{each.ways / ways:,.1f}")
                for label, net, ways in each.best_first
            ]
            self.print_table(("Outcome", "Net", "Probability", "One in"), rows, right=(1, 2, 3))


def as_json(odds: Odds) -> dict[str, object]:
    return {
        "house_edge": float(odds.house_edge),
        "standard_deviation": odds.standard_deviation,
        "stake": plain(odds.stake),
        "outcomes": [
            {"outcome": label, "net": plain(net), "probability": ways / odds.ways}
            for label, net, ways in odds.best_first
        ],
    }
