"""The paytable line that five cards make in video poker, with bonus quads or wild deuces."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from games.cards import ACE, JACK, RANK_OF, TEN, Cards
from games.hands import rate
from games.paytables.terms import Terms

DEUCE = 0
BONUS_QUADS = ("four_2s_to_4s", "four_aces", "four_2s_to_4s_with_kicker", "four_aces_with_kicker")
WILD_LINES = ("five_of_a_kind", "wild_royal", "four_deuces")
_MIDDLE = ("three_of_a_kind", "straight", "flush", "full_house", "four_of_a_kind")
EVERY_LINE = (
    *("tens_or_better", "jacks_or_better", "two_pair"),
    *(*_MIDDLE, *BONUS_QUADS, "straight_flush", *WILD_LINES, "royal_flush"),
)
_LOW_RANKS = (0, 1, 2)  # 2, 3 and 4


class Ranking(NamedTuple):
    """How a paytable sorts hands into lines. Paytables that sort them alike share their counts."""

    ace_low: bool = True
    lowest_pair: str = "jacks_or_better"
    bonus_quads: bool = False
    deuces_wild: bool = False

    @classmethod
    def of(cls, paytable: Terms) -> "Ranking":
        if paytable.rules.deuces_wild:
            return cls(paytable.rules.ace_low, deuces_wild=True)
        paid = {line for pays in paytable.pays.values() for line in pays}
        pair = "tens_or_better" if "tens_or_better" in paid else "jacks_or_better"
        return cls(paytable.rules.ace_low, pair, not paid.isdisjoint(BONUS_QUADS))

    @property
    def lines(self) -> tuple[str, ...]:
        """Worst first."""
        if self.deuces_wild:
            return ("less_than_three_of_a_kind", *_MIDDLE, "straight_flush", *WILD_LINES, "royal_flush")
        pairs = ("high_card", "low_pair", self.lowest_pair, "two_pair")
        return (*pairs, *_MIDDLE, *BONUS_QUADS * self.bonus_quads, "straight_flush", "royal_flush")

    def line_of(self, cards: Cards) -> str:
        if self.deuces_wild:
            naturals = [card for card in cards if RANK_OF[card] != DEUCE]
            ranks = tuple(sorted(RANK_OF[card] for card in naturals))
            return _wild_line(ranks, len({card[-1] for card in naturals}) == 1, self.ace_low)
        strength = rate(cards, ace_low=self.ace_low)
        if self.bonus_quads and strength.name == "four_of_a_kind":
            return _quads_line(*strength.ranks)
        return strength.line(TEN if self.lowest_pair == "tens_or_better" else JACK, self.lowest_pair)


def _quads_line(rank: int, kicker: int) -> str:
    if rank not in (ACE, *_LOW_RANKS):
        return "four_of_a_kind"
    return ("four_aces" if rank == ACE else "four_2s_to_4s") + "_with_kicker" * (kicker in (ACE, *_LOW_RANKS))


@cache
def _wild_line(ranks: tuple[int, ...], suited: bool, ace_low: bool) -> str:
    """`ranks` are those of the cards that are not deuces, from the lowest."""
    deuces, groups = 5 - len(ranks), Counter(ranks).values()
    alike = max(groups) + deuces
    is_low = ace_low and ranks[-1] == ACE and all(rank <= 3 for rank in ranks[:-1])
    runs = max(groups) == 1 and (ranks[-1] - ranks[0] <= 4 or is_low)
    is_royal = runs and suited and ranks[0] >= TEN
    can_make = {
        "royal_flush": is_royal and not deuces,
        "four_deuces": deuces == 4,
        "wild_royal": is_royal,
        "five_of_a_kind": alike == 5,
        "straight_flush": runs and suited,
        "four_of_a_kind": alike == 4,
        "full_house": len(groups) == 2,
        "flush": suited,
        "straight": runs,
        "three_of_a_kind": alike == 3,
    }
    return next((line for line, is_made in can_make.items() if is_made), "less_than_three_of_a_kind")
