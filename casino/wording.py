"""Names and numbers, as sentences need them."""

from functools import cache


@cache
def in_words(name: str) -> str:
    """`three_of_a_kind` as `Three of a kind`."""
    return "Pair Plus" if name == "pair_plus" else name.replace("_", " ").capitalize()


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def spellings(text: str) -> set[str]:
    """To search by. A database in the C locale ignores the case of unaccented letters alone."""
    return {text, text.lower(), text.upper(), text.title()}
