"""Telling whether two names are one."""

import re
from difflib import get_close_matches

from anyascii import anyascii


def name_key(name: str) -> str:
    """Alike whatever the case, the accents, the punctuation or the order of the names."""
    return " ".join(sorted(re.findall(r"[a-z0-9]+", re.sub(r"['`]", "", anyascii(name).lower()))))


def look_alike(one: str, other: str) -> bool:
    """Of two keys, as when one has a middle name and the other has not, or one is mistyped."""
    shorter, longer = sorted((set(one.split()), set(other.split())), key=len)
    return bool(shorter) and all(get_close_matches(word, longer, n=1, cutoff=0.8) for word in shorter)
