"""The side bets that read a few cards, whatever becomes of the hand."""

from itertools import combinations

from games.cards import ACE, Cards
from games.hands import FIVE_CARD_CLASSES, THREE_CARD_CLASSES, rate
from games.wagers import SideBet

THREE_CARD_LINES = (*THREE_CARD_CLASSES, "mini_royal")
_RED = "HD"


def three_card_line(cards: Cards) -> str:
    strength = rate(cards)
    return "mini_royal" if strength.name == "straight_flush" and strength.ranks[0] == ACE else strength.name


def best_five_line(cards: Cards) -> str:
    return max(map(rate, combinations(cards, 5))).name


def pair_line(cards: Cards) -> str:
    first, second = cards
    if first[:-1] != second[:-1]:
        return "no_pair"
    if first == second:
        return "perfect_pair"
    return "coloured_pair" if (first[-1] in _RED) == (second[-1] in _RED) else "mixed_pair"


def shoe_three_card_line(cards: Cards) -> str:
    """From several decks, a pair or three of a kind can be all of one suit."""
    line = three_card_line(cards)
    if len({card[-1] for card in cards}) > 1:
        return line
    return {"pair": "flush", "three_of_a_kind": "suited_three_of_a_kind"}.get(line, line)


SIX_CARD_BONUS = SideBet(FIVE_CARD_CLASSES[1:], own=3, house=3, line_of=best_five_line)
THREE_CARD_BONUS = SideBet(THREE_CARD_LINES[1:], own=3, house=0, line_of=three_card_line)
PERFECT_PAIRS = SideBet(("mixed_pair", "coloured_pair", "perfect_pair"), own=2, house=0, line_of=pair_line)
TWENTY_ONE_PLUS_THREE = SideBet(
    (*THREE_CARD_LINES[1:], "suited_three_of_a_kind"), own=2, house=1, line_of=shoe_three_card_line
)
