"""Roulette."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from casino.money import Pence
from casino.refusals import Refused, quoted
from casino.wording import in_words
from games.cards import Cards
from games.deals import Deal, WagerResult
from games.engines.engine import remembered
from games.engines.one_result import OneResult
from games.paytables.terms import Section, Terms
from games.pictures import Board, Chip, Cloth, Layout, Mark, Place
from games.roulette import cloth, wheel
from games.roulette.cloth import INSIDE, LINES, ZEROS
from games.wagers import Wager

_NEEDS = {
    "straight": "one pocket",
    "split": "two pockets that touch",
    "street": "a row of three",
    "corner": "four pockets that meet",
    "top_line": "0 00 1 2 3",
    "six_line": "two rows that touch",
    "dozen": "1, 2 or 3",
    "column": "1, 2 or 3",
}


class Roulette(OneResult[str]):
    title = "Roulette"
    menu = tuple(Wager(line, is_main=True) for line in LINES)
    house_rules = ("zeros", "la_partage", "max_payout")
    sections = {"bets": Section(LINES[::-1], lines_are_wagers=True)}
    seats = 10
    has_wheel = True

    @classmethod
    def contradictions(cls, paytable: Terms) -> Iterator[tuple[str, str]]:
        if "top_line" in paytable.pays["bets"] and paytable.rules.zeros == 1:
            yield "pays.bets.top_line", "it needs a wheel with two zeros, and zeros is 1."

    @cached_property
    def outcomes(self) -> Cards:
        return cloth.pockets(self.rules.zeros)

    @property
    def pack(self) -> Cards:
        """The server shuffles the pockets, so that its spin is sealed as a deck is."""
        return self.outcomes

    @property
    def falls(self) -> Sequence[str]:
        return self.outcomes

    @cached_property
    def places(self) -> dict[str, cloth.Place]:
        return {name: place for name, place in cloth.places(self.rules.zeros).items() if place.line in self.offered}

    @property
    def every_bet(self) -> Iterable[str]:
        return sorted(self.places, key=lambda name: LINES.index(self.wager_of(name)))

    def wager_of(self, bet: str) -> str:
        return self.places[bet].line

    def bet(self, name: str, stake: Pence, fall: str) -> WagerResult:
        line, covers, *_ = self.places[name]
        if fall in covers:
            pay = self.pays["bets"][line]
            net, payout, reason = pay.net(stake), pay.payout(stake), f"Covers the number, and pays {pay.words}"
        elif fall in ZEROS and line == "even_money" and self.rules.la_partage:
            net, payout, reason = stake // 2 - stake, 0, "A zero returns half"
        else:
            net, payout, reason = -stake, 0, "Misses the number"
        return WagerResult(line, stake, net, payout, reason, bet_on=name)

    def fall_of(self, deal: Deal) -> str:
        if deal.house_cards:
            raise Refused("wrong_card_count", "Roulette has no cards.", field="house_cards")
        if deal.outcome not in self.outcomes:
            found = f"{quoted(deal.outcome)} is not a pocket" if deal.outcome else "The round needs its outcome"
            cause = f"{found}: this wheel has 0 to 36{', and 00' * (self.rules.zeros == 2)}."
            raise Refused("bad_outcome", cause, field="outcome")
        return deal.outcome

    def name_of(self, deal: Deal) -> str:
        return f"{deal.outcome} {cloth.colour_of(deal.outcome)}"

    def layout(self, deal: Deal) -> Layout:
        boxes = [box._replace(has_won=box.label == deal.outcome) for box in cloth.boxes(self.rules.zeros)]
        laid = ((hand.seat, bet, self.places[bet.name]) for hand in deal.hands for bet in hand.bets)
        return Layout(boxes, [Chip(place.x, place.y, seat, bet.name, bet.stake) for seat, bet, place in laid])

    def empty_layout(self) -> Cloth:
        zeros = self.rules.zeros
        places = [Place(name, place.x, place.y, tuple(sorted(place.covers))) for name, place in self.places.items()]
        calls = {name: bets for name, bets in wheel.calls(zeros).items() if bets.keys() <= self.places.keys()}
        return Cloth(cloth.boxes(zeros), places, calls, wheel.clockwise(zeros))

    def boards(self, deals: Sequence[Deal]) -> list[Board]:
        marks = [Mark(x, 0, cloth.colour_of(deal.outcome), deal.outcome) for x, deal in enumerate(deals)]
        return [Board("Last numbers", "disc", 1, marks)]

    def _offers(self, wager: Wager) -> bool:
        return wager.name in self.pays["bets"]

    @remembered
    def _bet_named(self, written: str) -> str:
        word, *numbers = written.split() or [""]
        # 00 is a pocket of its own, but 07 is 7.
        numbers = sorted(
            (n if n in ZEROS else n.lstrip("0") or n for n in numbers), key=lambda n: (n not in ZEROS, len(n), n)
        )
        name = " ".join([word, *numbers])
        if name in self.places:
            return name
        place = cloth.places(self.rules.zeros).get(name)
        if word == "even_money":
            cause = "An even-money bet is red, black, odd, even, low or high."
        elif place or (word in LINES and word not in self.offered):
            cause = f"{self.paytable.name} does not offer {in_words(place.line if place else word).lower()}."
        elif word in INSIDE and (strays := [n for n in numbers if n not in self.outcomes]):
            cause = f"{quoted(written)} is no bet: this wheel has no pocket {quoted(strays[0])}."
        elif word in _NEEDS:
            cause = f"{quoted(written)} is no bet on the layout: a {in_words(word).lower()} needs {_NEEDS[word]}."
        else:
            words = dict.fromkeys(name.split()[0] for name in self.places)
            cause = f"{quoted(written)} is no bet. A bet is one of {', '.join(words)}, with its numbers if it has any."
        raise Refused("bad_bet", cause)
