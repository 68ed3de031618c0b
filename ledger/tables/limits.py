"""Whether stakes are within a table's limits."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from casino.money import Pence, spoken
from casino.refusals import Refused
from casino.wording import in_words
from games.deals import Hand
from games.engines.engine import Engine

Limits: TypeAlias = Mapping[str, tuple[Pence, Pence]]  # for each wager, the least and the most that one bet may be


def applying(engine: Engine, limits: Limits) -> Limits:
    """For each wager on offer. A named one that a new paytable has brought has the first that the table has set."""
    first = next((limits[wager.name] for wager in engine.menu if wager.name in limits), None)
    found = {name: limits.get(name, None if engine.offered[name].field else first) for name in engine.limited_wagers}
    return {name: limit for name, limit in found.items() if limit}


def breaches(engine: Engine, hands: Sequence[Hand], limits: Limits) -> Iterator[Refused]:
    limits = applying(engine, limits)
    for hand in hands if limits else ():
        for bet in engine.bets_of(hand):
            least, most = limits.get(engine.wager_of(bet.name), (bet.stake, bet.stake))
            if not least <= bet.stake <= most:
                outside = f"is outside the limits of {spoken(least)} to {spoken(most)}"
                cause = f"{in_words(bet.name)} of {spoken(bet.stake)} {outside}."
                yield engine.refusal_of(hand, bet, "outside_limits", cause)


def noted_breaches(engine: Engine, hands: Sequence[Hand], limits: Limits) -> tuple[tuple[int, str], ...]:
    """For a round that has already happened, and so is recorded and flagged."""
    return tuple((breach.seat or 1, breach.message) for breach in breaches(engine, hands, limits))
