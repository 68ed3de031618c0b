"""What someone should know before putting their name to a paytable."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from casino.money import Pence, spoken
from casino.wording import in_words
from games.catalogue import GAMES, analyst_for, engine_for
from games.paytables.files import MONEY_RULES, stated_rules
from games.paytables.terms import REFINES, Terms, paying_line, percent, setting_in_words


class Edge(NamedTuple):
    wager: str
    condition: str
    stake: Pence
    edge: Fraction
    standard_deviation: float
    basis: str = ""


class Difference(NamedTuple):
    what: str
    before: str
    after: str


def edges(paytable: Terms, highest_stakes: Mapping[str, Pence] | None = None) -> list[Edge]:
    """Each wager's edge at its usual stake, and wherever else it differs: one coin, or the table's maximum."""
    analyst, rules = analyst_for(paytable), paytable.rules
    found = []
    for wager, kind in analyst.engine.offered.items():
        usual = analyst.stake_for(wager)
        cases = {usual: "at the starting meter" if kind.feeds_pool else ""}
        if analyst.engine.is_machine and kind.is_main:
            cases = {rules.coin: "one coin"} | {usual: "most coins"}
        elif rules.max_payout and kind.is_main and (highest := (highest_stakes or {}).get(wager)):
            cases.setdefault(highest, "at the table maximum")
        for stake, condition in cases.items():
            odds = analyst.odds(wager, stake)
            found.append(
                Edge(wager, condition, stake, odds.house_edge, odds.standard_deviation, analyst.engine.edge_basis)
            )
    return found


def warnings(paytable: Terms, highest_stakes: Mapping[str, Pence], cap: Pence, symbol: str) -> Iterator[str]:
    for edge in edges(paytable, highest_stakes):
        if edge.edge < 0:
            wager = ", ".join(filter(None, [in_words(edge.wager), edge.condition]))
            yield f"The players have an edge of {-float(edge.edge):.4%} on {wager}."
    yield from better_hands_paying_less(paytable)
    analyst = analyst_for(paytable)
    stake = highest_stakes.get(analyst.engine.wagers[0], analyst.usual_stake)
    most = analyst.engine.most_won({wager: highest_stakes.get(wager, stake) for wager in analyst.engine.wagers})
    if most > cap:
        at = f"At a stake of {spoken(stake, symbol)}"
        yield f"{at} one hand can win {spoken(most, symbol)} before any clip, over the cap of {spoken(cap, symbol)}."


def differences(before: Terms, after: Terms) -> list[Difference]:
    old, new = described(before), described(after)
    changed = [what for what in {**old, **new} if old.get(what) != new.get(what)]
    return [Difference(what, old.get(what, "nothing"), new.get(what, "nothing")) for what in changed]


def described(paytable: Terms) -> dict[str, str]:
    """Every term, in words."""
    terms = {f"{in_words(section)}: {in_words(line)}": pay for section, line, pay in pay_lines(paytable)}
    for rule, value in stated_rules(paytable).items():
        terms[in_words(rule)] = spoken(value) if rule in MONEY_RULES else setting_in_words(value)
    if jackpot := paytable.jackpot:
        terms["Jackpot starts at"] = spoken(jackpot.starts_at)
        terms["Jackpot contribution"] = percent(jackpot.contribution)
    return terms


def pay_lines(paytable: Terms) -> Iterator[tuple[str, str, str]]:
    """Section, line and pay, best hand first."""
    for name, section in GAMES[paytable.game].engine.sections.items():
        for line in reversed(section.lines):
            if pay := paytable.pays.get(name, {}).get(line) or (
                line in section.shared_lines and paytable.shares.get(line)
            ):
                yield name, line, pay.words


def better_hands_paying_less(paytable: Terms) -> Iterator[str]:
    engine = engine_for(paytable)
    for name, section in engine.sections.items():
        own = paytable.pays.get(name, {})
        pays = {**paytable.pays["bet"], **own} if name == "max_coins" else own
        lines = [
            line
            for line in engine.ranked_lines(name)
            if line in pays or not (line in REFINES or section.lines_are_wagers)
        ]
        worth = dict.fromkeys(lines, Fraction(-1))
        worth |= {line: Fraction(pay.net(pay.per), pay.per) for line, pay in pays.items()}
        for line in section.shared_lines:
            if paytable.jackpot and (prize := paytable.shares.get(line)):
                least = max(prize.share * paytable.jackpot.starts_at, Fraction(prize.at_least))
                worth[line] = min(least, prize.at_most or least) / Fraction(paytable.rules.side_stake) - 1
        # A finer line need only beat the one that it refines: four aces may pay more than a straight flush.
        pairs = [*combinations((line for line in lines if line not in REFINES), 2)]
        pairs += [(paying_line(REFINES[line], pays), line) for line in lines if line in REFINES]
        outdone = {better: worse for worse, better in pairs if worth[better] < worth[worse] and section.is_ranked}
        for better, worse in outdone.items():
            if name != "max_coins" or {better, worse} & {*own}:
                yield f"{in_words(name)}: {in_words(better).lower()} pays less than {in_words(worse).lower()}."
