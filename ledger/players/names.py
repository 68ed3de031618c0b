"""Telling whether two names are one."""

import re

from anyascii import anyascii


def name_key(name: str) -> str:
    """Alike whatever the case, the accents, the punctuation or the order of the names."""
    return " ".join(sorted(re.findall(r"[a-z0-9]+", re.sub(r"['`]", "", anyascii(name).lower()))))


def look_alike(one: str, other: str) -> bool:
    """Of two keys, as when one has a middle name and the other has not."""
    shorter, longer = sorted((set(one.split()), set(other.split())), key=len)
    return bool(shorter) and shorter <= longer
