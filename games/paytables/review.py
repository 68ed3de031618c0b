"""What someone should know before putting their name to a paytable."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from casino.money import Pence, spoken
from casino.wording import in_words
from games.catalogue import GAMES, analyst_for
from games.paytables.files import MONEY_RULES
from games.paytables.terms import Terms, percent


class Edge(NamedTuple):
    wager: str
    condition: str
    stake: Pence
    edge: Fraction
    standard_deviation: float


class Difference(NamedTuple):
    what: str
    before: str
    after: str


def edges(paytable: Terms, highest_stakes: Mapping[str, Pence] | None = None) -> list[Edge]:
    """Each wager's edge at its usual stake, and wherever else it differs: one coin, or the table's maximum."""
    analyst, rules = analyst_for(paytable), paytable.rules
    found = []
    for wager in analyst.engine.wagers:
        usual = analyst.stake_for(wager)
        cases = {usual: "at the starting meter" if paytable.jackpot and wager == "progressive" else ""}
        if analyst.engine.is_machine and wager == "bet":
            cases = {rules.coin: "one coin"} | {usual: "most coins"}
        elif rules.max_payout and wager == "bet" and (highest := (highest_stakes or {}).get(wager)):
            cases.setdefault(highest, "at the table maximum")
        for stake, condition in cases.items():
            odds = analyst.odds(wager, stake)
            found.append(Edge(wager, condition, stake, odds.house_edge, odds.standard_deviation))
    return found


def warnings(paytable: Terms, highest_stakes: Mapping[str, Pence], cap: Pence, symbol: str) -> Iterator[str]:
    for edge in edges(paytable, highest_stakes):
        if edge.edge < 0:
            wager = ", ".join(filter(None, [in_words(edge.wager), edge.condition]))
            yield f"The players have an edge of {-float(edge.edge):.4%} on {wager}."
    yield from better_hands_paying_less(paytable)
    analyst = analyst_for(paytable)
    main, side = analyst.engine.wagers
    stake = highest_stakes.get(main, analyst.usual_stake)
    most = analyst.engine.largest_payout(stake, highest_stakes.get(side, stake))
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
    for rule in GAMES[paytable.game].engine.house_rules:
        value = getattr(paytable.rules, rule)
        if isinstance(value, bool):
            terms[in_words(rule)] = "yes" if value else "no"
        elif value is not None:
            terms[in_words(rule)] = spoken(value) if rule in MONEY_RULES else str(value)
    if jackpot := paytable.jackpot:
        terms["Jackpot starts at"] = spoken(jackpot.starts_at)
        terms["Jackpot contribution"] = percent(jackpot.contribution)
    return terms


def pay_lines(paytable: Terms) -> Iterator[tuple[str, str, str]]:
    """Section, line and pay, best hand first."""
    for name, section in GAMES[paytable.game].engine.sections.items():
        for line in reversed(section.lines):
            if pay := paytable.pays[name].get(line) or (line in section.shared_lines and paytable.shares.get(line)):
                yield name, line, pay.words


def better_hands_paying_less(paytable: Terms) -> Iterator[str]:
    for name, section in GAMES[paytable.game].engine.sections.items():
        pays = {**paytable.pays["bet"], **paytable.pays[name]} if name == "max_coins" else paytable.pays[name]
        worth = dict.fromkeys(section.lines, Fraction(-1))
        worth |= {line: Fraction(pay.net(pay.per), pay.per) for line, pay in pays.items()}
        for line in section.shared_lines:
            if paytable.jackpot and (prize := paytable.shares.get(line)):
                least = max(prize.share * paytable.jackpot.starts_at, Fraction(prize.at_least))
                worth[line] = least / paytable.rules.side_stake - 1
        outdone = {better: worse for worse, better in combinations(section.lines, 2) if worth[better] < worth[worse]}
        for better, worse in outdone.items():
            if name != "max_coins" or {better, worse} & {*paytable.pays[name]}:
                yield f"{in_words(name)}: {in_words(better).lower()} pays less than {in_words(worse).lower()}."
