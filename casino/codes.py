"""Matching the codes that people type. PostgreSQL cannot: under the C locale it knows no case but ASCII's."""

import unicodedata
from collections.abc import Iterable


def plainly_spaced(text: str) -> str:
    """Text that is pasted from a web page has no-break spaces, which nobody can see or will type."""
    return text.replace("\xa0", " ").replace("\u202f", " ")


def folded(code: str) -> str:
    """Alike for `Étoile` and `étoile`, however the accent is spelt."""
    return code.lower() if code.isascii() else unicodedata.normalize("NFD", plainly_spaced(code)).casefold()


def find_code(wanted: str, codes: Iterable[str]) -> str | None:
    """A casino may already have both `Étoile` and `étoile`, and then each finds its own."""
    alike = [code for code in codes if folded(code) == folded(wanted)]
    return min(alike, key=lambda code: (code != wanted, code.encode().lower() != wanted.encode().lower()), default=None)
