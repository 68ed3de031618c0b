"""Counts that add."""

from collections.abc import Mapping
from typing import Any


def add_counts(into: dict[Any, Any], counts: Mapping[Any, Any]) -> None:
    for key, number in counts.items():
        into[key] = into.get(key, 0) + number
