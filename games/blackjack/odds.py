"""Blackjack's odds in pence, each choice against best play, and what its rules are worth."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from casino.money import Pence
from games.blackjack.counts import ACE, TEN, every_hand, full_shoe
from games.blackjack.engine import Blackjack
from games.blackjack.hands import INSURANCE, is_blackjack, is_soft
from games.blackjack.strategy import ORDER, End, Strategy, strategy_for
from games.cards import DECK, POINTS, Cards
from games.deals import Deal, Hand, HandResult, WagerResult
from games.engines.engine import remembered
from games.odds.analyst import Analyst, Chart, Choice, Odds, RuleEffect, Spot
from games.odds.enumeration import Array
from games.odds.lookout import UNSEEN, Lookout, Sighting, Standing, standings
from games.paytables.terms import Pay, Rules

WAYS = 10**15  # the chances are worked out in floating point, which is good to about one part in this
# The game that each rule is measured from. Surrender comes after the hole card, which it needs.
STANDARD = Rules(decks=6, hole_card=True, double_after_split=True, split_to=4)
STANDARD_PAYS = {"win": Pay(1, 1, True), "blackjack": Pay(3, 2, True)}

_UP_CARDS = (*range(1, 10), ACE)
_FACES = ("A", *map(str, range(2, 11)))
_LETTERS = {"stand": "S", "hit": "H", "double": "D", "surrender": "R", "split": "P"}
_KEY = {
    "S": "stand",
    "H": "hit",
    "P": "split",
    "Dh": "double, or else hit",
    "Ds": "double, or else stand",
    "Rh": "surrender, or else hit",
    "Rs": "surrender, or else stand",
}


class FirstTwoCards(Lookout):
    analyst: "BlackjackAnalyst"

    def sight(self, deal: Deal, results: Sequence[HandResult]) -> Sighting:
        return Sighting(deal.house_cards, "", [_class_of(hand.cards[:2]) for hand in deal.hands])

    def standing(self, hand: Hand, house_cards: Cards) -> Standing:
        return self._standings[_row_of(hand.cards[:2])] if len(hand.cards) >= 2 else UNSEEN

    @cached_property
    def _standings(self) -> dict[int, Standing]:
        """By what they are worth before the up card is known."""
        strategy, of_two = self.analyst.strategy, every_hand().of_two
        played = np.average(strategy.worths[:, of_two].max(axis=0), axis=2, weights=strategy.starts)
        worths = dict(zip(of_two.flat, np.where(strategy.has_blackjack, np.inf, played).flat, strict=True))
        ways = np.bincount(of_two.ravel(), strategy.starts.sum(axis=2).ravel())
        return standings(
            {int(row): float(ways[row]) for row in worths}, map(int, sorted(worths, key=worths.__getitem__))
        )

    @cached_property
    def player_chances(self) -> Mapping[str, float]:
        decks, chances = self.engine.rules.decks, dict.fromkeys(("hard_total", "soft_total", "pair", "blackjack"), 0.0)
        for first, second in ((first, second) for first in DECK for second in DECK):
            chances[_class_of((first, second))] += (decks - (first == second)) / 52 / (52 * decks - 1)
        return chances


class BlackjackAnalyst(Analyst[Blackjack]):
    lookout_class = FirstTwoCards
    shared_part_of_a_misplay = 0.7

    @cached_property
    def strategy(self) -> Strategy:
        return strategy_for(replace(self.engine.rules, max_payout=None), _per_unit(self.engine.pays["bet"]["win"]))

    def main_odds(self, stake: Pence) -> Odds:
        return self._odds_from(stake, self.strategy.ends)

    def side_odds(self, stake: Pence, meter: Pence | None) -> Odds:
        """Insurance, taken blind."""
        results = (self.engine.insurance(stake, wins) for wins in (False, True))
        return Odds.of(stake, ((r.reason, r.net, ways) for r, ways in zip(results, self.fall_ways, strict=True)))

    @property
    def fall_ways(self) -> Sequence[int]:
        """Under an ace, the second cards that make no blackjack and those that do."""
        shoe = full_shoe(self.engine.rules.decks)
        return int(shoe.sum() - shoe[TEN] - 1), int(shoe[TEN])

    def nets_by_fall(self, hand: Hand, result: HandResult) -> Sequence[Array | None]:
        return [self._insured(each.stake) if each.wager == "insurance" else None for each in result.wagers]

    def seat_covariance(self, wager: str) -> float:
        return self.strategy.seat_covariance if wager == "bet" else 0.0

    def best(self, spot: Spot) -> Choice:
        hand = Hand(1, spot.stake, cards=spot.cards, decisions=spot.earlier)
        if self.engine.is_asked_to_insure(hand, spot.house_cards):
            return "decline"
        seat = self.engine.seat(hand, spot.house_cards)
        return self._best(_row_of(seat.in_play), POINTS[spot.house_cards[0]] - 1, seat.options)

    def prospect(self, spot: Spot, choice: Choice) -> Odds:
        """Of the hand in play alone, which after a split is one of several."""
        seat = self.engine.seat(Hand(1, spot.stake, cards=spot.cards, decisions=spot.earlier), spot.house_cards)
        return self._after(spot.stake, choice, _row_of(seat.in_play), POINTS[spot.house_cards[0]] - 1)

    def choices_made(self, deal: Deal, hand: Hand) -> Iterator[tuple[Spot, Choice]]:
        """Insurance is left out. It is a wager of its own, and its edge is what it costs."""
        up, seen = deal.house_cards[:1], 2
        earlier: tuple[str, ...] = ("decline",) if POINTS[up[0]] == 1 else ()
        for move in (decision for decision in hand.decisions if decision not in INSURANCE):
            while self.engine.seat(Hand(1, cards=hand.cards[:seen], decisions=earlier), up).cards_due:
                seen += 1
            yield Spot(hand.stake, hand.cards[:seen], up, earlier), move
            earlier += (move,)

    def rule_effects(self) -> list[RuleEffect]:
        rules, pays, own = STANDARD, dict(STANDARD_PAYS), self.engine

        def edge() -> float:
            return strategy_for(rules, _per_unit(pays["win"])).edge(float(_per_unit(pays["blackjack"])))

        effects = [RuleEffect("the_standard_game", "", "", edge())]
        for rule in (rule for rule in own.house_rules if rule != "max_payout"):
            before = edge()
            rules = replace(rules, **{rule: getattr(own.rules, rule)})
            effects.append(RuleEffect(rule, getattr(rules, rule), getattr(STANDARD, rule), edge() - before))
        for line, usual in STANDARD_PAYS.items():
            before = edge()
            pays[line] = own.pays["bet"][line]
            effects.append(RuleEffect(f"{line}_pays", pays[line].words, usual.words, edge() - before))
        return effects

    def chart(self) -> Chart:
        starts: dict[str, list[tuple[int, int]]] = {}
        for points in range(5, 20):
            starts[f"Hard {points}"] = [(a, b) for a in range(1, 10) for b in range(1, a) if a + b + 2 == points]
        starts |= {f"Soft {card + 12}": [(ACE, card)] for card in range(1, 9)}
        starts |= {f"Pair of {_FACES[card]}s": [(card, card)] for card in _UP_CARDS}
        rows = {label: [self._advice(cards, up) for up in _UP_CARDS] for label, cards in starts.items()}
        note = "It is for the first two cards. A * marks a total that some cards play otherwise."
        return Chart("Dealer shows", [_FACES[up] for up in _UP_CARDS], rows, _KEY, note)

    def _advice(self, starts: list[tuple[int, int]], up: int) -> str:
        strategy, (first, second) = self.strategy, np.array(starts).T
        worths = strategy.worths[:, strategy.hands.of_two[first, second], up]
        overall = (worths * strategy.starts[first, second, up]).sum(axis=1)
        move, otherwise = ORDER[overall.argmax()], ORDER[overall[:2].argmax()]
        fallback = _LETTERS[otherwise].lower() if move in ("double", "surrender") else ""
        return _LETTERS[move] + fallback + "*" * bool((worths.argmax(axis=0) != overall.argmax()).any())

    @remembered
    def _best(self, hand: int, up: int, options: tuple[str, ...]) -> str:
        return self.strategy.best(hand, up, options)

    @remembered
    def _after(self, stake: Pence, move: str, hand: int, up: int) -> Odds:
        return self._odds_from(stake, self._ends_after(move, hand, up))

    @remembered
    def _ends_after(self, move: str, hand: int, up: int) -> Mapping[End, float]:
        return self.strategy.ends_after(move, hand, up)

    @remembered
    def _insured(self, stake: Pence) -> Array:
        return np.array([self.engine.insurance(stake, wins).net for wins in (False, True)])

    def _odds_from(self, stake: Pence, ends: Mapping[End, float]) -> Odds:
        ways = {end: max(0, round(chance * WAYS)) for end, chance in ends.items()}
        ways[max(ways, key=ways.__getitem__)] += WAYS - sum(ways.values())  # so that means share a denominator
        results = ((self._result(stake, end), number) for end, number in ways.items())
        return Odds.of(stake, ((result.reason, result.net, number) for result, number in results))

    def _result(self, stake: Pence, end: End) -> WagerResult:
        kind, won, lost = end
        if kind == "blackjack" and won:
            return self.engine.natural(stake)
        if kind == "surrender":
            return self.engine.surrendered(stake)
        how = "wins" if won > lost else "loses" if won < lost else "pushes"
        told = {
            "blackjack": "Both have blackjack",
            "cut_short": "The dealer's blackjack ends the round",
            "double": f"A double {how}",
            "split": f"A split {how} (approximate)",
        }
        return self.engine.played(stake, [won, -lost], told.get(kind, f"The hand {how}"))


def _per_unit(pay: Pay) -> Fraction:
    return Fraction(pay.net(pay.per), pay.per)


@remembered
def _row_of(cards: Cards) -> int:
    row = 0
    for card in cards:
        row = every_hand().after[row, POINTS[card] - 1]
    return int(row)


def _class_of(cards: Cards) -> str:
    if is_blackjack(cards):
        return "blackjack"
    return "pair" if POINTS[cards[0]] == POINTS[cards[1]] else "soft_total" if is_soft(cards) else "hard_total"
