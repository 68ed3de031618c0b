"""Whether stakes are within a table's limits."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from casino.money import Pence, spoken
from casino.refusals import Refused
from casino.wording import in_words
from games.deals import Hand
from games.engines.engine import Engine

Limits: TypeAlias = Mapping[str, tuple[Pence, Pence]]  # for each wager, the least and the most


def breaches(engine: Engine, hands: Sequence[Hand], limits: Limits) -> Iterator[Refused]:
    for wager, field in zip(engine.wagers, ("stake", "side_stake"), strict=True):
        if wager not in limits:
            continue
        least, most = limits[wager]
        for hand in hands:
            stake = getattr(hand, field)
            if stake and not least <= stake <= most:
                cause = (
                    f"{in_words(wager)} of {spoken(stake)} is outside the limits of {spoken(least)} to {spoken(most)}."
                )
                yield Refused("outside_limits", cause, field=field, seat=hand.seat)


def noted_breaches(engine: Engine, hands: Sequence[Hand], limits: Limits) -> tuple[tuple[int, str], ...]:
    """For a round that has already happened, and so is recorded and flagged."""
    return tuple((breach.seat or 1, breach.message) for breach in breaches(engine, hands, limits))
