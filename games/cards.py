"""Cards, and the ways in which people write them."""

import re
import unicodedata
from typing import TypeAlias

from casino.refusals import Refused, quoted

Card: TypeAlias = str  # always in its one spelling: "10S", "JD", "AC"
Cards: TypeAlias = tuple[Card, ...]

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = "SHDC"
DECK: Cards = tuple(rank + suit for rank in RANKS for suit in SUITS)
RANK_OF = {card: RANKS.index(card[:-1]) for card in DECK}
TEN, JACK, QUEEN, KING, ACE = range(8, 13)
POINTS = {card: 1 if rank == ACE else min(10, rank + 2) for card, rank in RANK_OF.items()}

_KNOWN = frozenset(DECK)
# The two variation selectors turn a suit sign into its text or emoji form.
_SUIT_SIGNS = str.maketrans("♠♥♦♣♤♡♢♧❤", SUITS * 2 + "H", "\ufe0e\ufe0f")
_SEPARATORS = re.compile(r"[\s,\-]+")
_CARD = re.compile(r"(10|[2-9TJQKA])([SHDC])")


def read_cards(text: str) -> Cards:
    """Read `"10S JD"`, `"ts-jd"`, `"10♠J♦"` and the like. The whole text must be cards."""
    words = text.split()
    if _KNOWN.issuperset(words):
        return tuple(words)
    cards = []
    for word in _SEPARATORS.split(text.translate(_SUIT_SIGNS)):
        _refuse_lookalikes(word)
        rest = word.upper()
        while rest:
            found = _CARD.match(rest)
            if not found:
                raise Refused("bad_card", f"{quoted(rest)} is not a card: {_fault_in(rest)}.")
            cards.append(found[1].replace("T", "10") + found[2])
            rest = rest[found.end() :]
    return tuple(cards)


def _refuse_lookalikes(word: str) -> None:
    for letter in word:
        if not letter.isascii():
            name = unicodedata.name(letter, f"U+{ord(letter):04X}")
            raise Refused("bad_card", f"{quoted(word)} is not a card: it holds {name}, which is not a Latin letter.")


def _fault_in(word: str) -> str:
    rank = word[: max(1, len(word) - len(word.lstrip("0123456789")))]
    if rank not in (*RANKS, "T"):
        return f"there is no rank {quoted(rank)}"
    suit = word[len(rank) : len(rank) + 1]
    return f"there is no suit {quoted(suit)}" if suit else "it has no suit"
