"""Finding the paytable by which hands were really paid."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from casino.money import Pence
from casino.refusals import Refused
from casino.wording import in_words
from games.catalogue import GAMES
from games.deals import Deal
from games.paytables.terms import Pay, Terms

FINEST = 20  # no pay is given as so much to more than this


class Mispaid(NamedTuple):
    round_id: int
    deal: Deal
    seat: int
    paid: Pence


class Payer:
    """A paytable that is only supposed, so nothing of it is cached."""

    def __init__(self, terms: Terms) -> None:
        self.terms, self.engine = terms, GAMES[terms.game].engine(terms)

    def nets(self, deal: Deal) -> dict[int, Pence]:
        """By seat. There are none if it could not have paid that round at all."""
        try:
            return {result.seat: result.net for result in self.engine.settle(deal)}
        except Refused:
            return {}

    def fitting(self, hands: Iterable[Mispaid]) -> list[Mispaid]:
        return [hand for hand in hands if self.nets(hand.deal).get(hand.seat) == hand.paid]

    def paying(self, section: str, line: str, pay: Pay) -> "Payer":
        pays = self.terms.pays
        return Payer(replace(self.terms, pays={**pays, section: {**pays[section], line: pay}}))

    def with_one_line_changed(self, hand: Mispaid) -> Iterator["Payer"]:
        """Each that would have paid this hand as it was paid."""
        if (due := self.nets(hand.deal).get(hand.seat)) is None:
            return
        for section, line, pay in lines_of(self.terms):
            one_more = self.paying(section, line, replace(pay, wins=pay.wins + pay.per))
            if staked := one_more.nets(hand.deal).get(hand.seat, due) - due:
                odds = (Fraction(pay.wins, pay.per) + Fraction(hand.paid - due, staked)).limit_denominator(FINEST)
                if odds >= 0:
                    yield self.paying(section, line, replace(pay, wins=odds.numerator, per=odds.denominator))


def lines_of(terms: Terms) -> Iterator[tuple[str, str, Pay]]:
    return ((section, line, pay) for section, lines in terms.pays.items() for line, pay in lines.items())


def differences(paid_by: Terms, due: Terms) -> str:
    """`Pair Plus, flush, at 4 to 1 and not 3 to 1`"""
    told = [
        f"{in_words(section)}, {in_words(line).lower()}, at {pay.words}{f' and not {right.words}' if right else ''}"
        for section, line, pay in lines_of(paid_by)
        if due.pays.get(section) and pay != (right := due.pays[section].get(line))
    ]
    return "; ".join(told[:3]) + (f"; and {len(told) - 3} more" if told[3:] else "")
