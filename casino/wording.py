"""Names and numbers, as sentences need them."""

from collections.abc import Sequence
from functools import lru_cache

_AS_PRINTED = {
    "AccountCode": "Account code",
    "TaxRate": "Tax rate",
    "buy_ins": "Buy-ins",
    "cash_outs": "Cash-outs",
    "pair_plus": "Pair Plus",
    "perfect_pairs": "Perfect Pairs",
    "twenty_one_plus_three": "21+3",
    "six_card_bonus": "Six-card bonus",
    "three_card_bonus": "Three-card bonus",
}


@lru_cache(maxsize=4096)
def in_words(name: str) -> str:
    """`three_of_a_kind` as `Three of a kind`."""
    return _AS_PRINTED.get(name) or name.replace("_", " ").capitalize()


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def listed(things: Sequence[str]) -> str:
    """`a, b and c`"""
    return " and ".join(filter(None, [", ".join(things[:-1]), *things[-1:]]))


def spellings(text: str) -> set[str]:
    """To search by. A database in the C locale ignores the case of unaccented letters alone."""
    return {text, text.lower(), text.upper(), text.title()}
