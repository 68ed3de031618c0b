"""How long work tells whoever is waiting for it."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[int, int], None]  # told how much is done, and of how much


def no_progress(done: int, total: int) -> None:
    """For work that nobody is watching."""
