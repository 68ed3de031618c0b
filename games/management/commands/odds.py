import json
from argparse import ArgumentParser
from typing import Any

from casino.commands import PitbookCommand, some_money
from casino.money import Pence, plain, spoken
from casino.wording import in_words
from games.catalogue import analyst_for
from games.deals import Deal
from games.odds.analyst import Chart, Odds, RuleEffect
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
        engine = analyst.engine
        engine.check_bets(Deal((engine.plain_hand(1, stake or analyst.usual_stake),)))
        for warning in better_hands_paying_less(terms):
            self.say(warning)
        if meter and not terms.jackpot:
            self.say(f"{terms.name} has no jackpot, so --meter changes nothing.")
        odds = {wager: analyst.odds(wager, analyst.stake_for(wager, stake), meter) for wager in engine.offered}
        effects, chart = analyst.rule_effects(), analyst.chart()
        if format == "json":
            more = {
                "basis": engine.edge_basis,
                "rule_effects": [effect._asdict() for effect in effects],
                "best_play": chart and chart._asdict(),
            }
            document = {"paytable": terms.name, "wagers": {wager: as_json(each) for wager, each in odds.items()}}
            self.stdout.write(json.dumps(document | {name: part for name, part in more.items() if part}, indent=2))
            return
        self.stdout.write(f"{terms.name}: {', '.join(filter(None, [engine.title, engine.edge_basis]))}")
        for wager, each in odds.items():
            self.write_odds(wager, each)
        if effects:
            self.write_effects(effects)
        if chart:
            self.write_chart(chart)

    def write_odds(self, wager: str, odds: Odds) -> None:
        self.stdout.write(
            f"\n{in_words(wager)} of {spoken(odds.stake)}: house edge {float(odds.house_edge):.4%}, "
            f"standard deviation {odds.standard_deviation:.4f}\n\n"
        )
        rows = [
            (label, spoken(net), f"{ways / odds.ways:.9f}", f"{odds.ways / ways:,.1f}")
            for label, net, ways in odds.best_first
        ]
        self.print_table(("Outcome", "Net", "Probability", "One in"), rows, right=(1, 2, 3))

    def write_effects(self, effects: list[RuleEffect]) -> None:
        self.stdout.write("\nWhat each rule adds to the edge, taken in this order\n\n")
        rows = [(in_words(each.rule), *each.settings_in_words, f"{each.adds:+.4%}") for each in effects]
        self.print_table(("Rule", "Here", "Standard", "Adds"), rows, right=(3,))

    def write_chart(self, chart: Chart) -> None:
        self.stdout.write("\nBest play\n\n")
        self.print_table((chart.across, *chart.columns), [(label, *codes) for label, codes in chart.rows.items()])
        self.stdout.write(f"\n{'; '.join(f'{code} {meaning}' for code, meaning in chart.key.items())}.\n{chart.note}")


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
