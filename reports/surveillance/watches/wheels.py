"""Pockets, or arcs of a wheel, that come too often."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from casino.money import Pence
from casino.wording import count, listed
from games.odds.enumeration import Array
from games.roulette.wheel import clockwise
from reports.surveillance.records import Record
from reports.surveillance.subjects import Role, Subject
from reports.surveillance.watch import Path, Policy, Scene, Telling, Watch

MOST_POCKETS = 38
# So many neighbours, and how many times their share they are supposed to get.
_SUSPICIONS = (
    *((1, lift) for lift in (0.2, 1.3, 1.8, 4)),
    *((3, lift) for lift in (1.25, 1.8)),
    *((5, lift) for lift in (1.12, 1.25, 1.8)),
    *((9, lift) for lift in (1.15, 1.5)),
    (13, 1.12),
)
CHIP: Pence = 10_00  # on each pocket, to say what a player could make
PAID = 36  # chips, for one on the right pocket


class Arc(NamedTuple):
    """Neighbouring pockets, and how they have done."""

    pockets: Sequence[str]
    hits: int
    spins: int
    of_pockets: int

    @property
    def expected(self) -> float:
        return self.spins * len(self.pockets) / self.of_pockets

    @property
    def winnings(self) -> Pence:
        """Of a chip on each pocket at every spin."""
        return CHIP * (PAID * self.hits - len(self.pockets) * self.spins)

    @property
    def edge(self) -> float:
        """That player's."""
        return self.winnings / CHIP / len(self.pockets) / self.spins

    def __str__(self) -> str:
        return f"{'Pockets' if self.pockets[1:] else 'Pocket'} {listed(self.pockets)}"


class Wheels(Watch):
    """Facts: the pocket's place, clockwise from zero. The ratios follow from the totals, so only those are kept."""

    name, kind, share, roles = "wheels", "wheel", 0.5, {Role.WHEEL: 1}
    weights = (1 / len(_SUSPICIONS) / MOST_POCKETS,) * len(_SUSPICIONS) * MOST_POCKETS

    def ratios(self, facts: Array) -> Array:
        return facts[:, :0]

    def sums(self, facts: Array) -> Array:
        return np.eye(MOST_POCKETS).take(facts[:, 0].astype(int), axis=0)

    def path(self, subject: Subject, record: Record, policy: Policy) -> Path | None:
        if (trials := record.trials.get(self.name)) is None:
            return None
        logs = _log_ratios(len(clockwise(int(subject.detail)))) @ trials.sums
        return Path(logs.tolist(), logs.clip(0).tolist())

    def tell(self, scene: Scene) -> Telling:
        arc = self.arc_of(int(scene.subject.detail), scene.trials.sums, scene.likeliest)
        made = (
            f" A player with {scene.about(CHIP)} on {'each' if arc.pockets[1:] else 'it'} at every spin would have "
            f"won {scene.about(arc.winnings)}, an edge of {arc.edge:.0%}."
        )
        return Telling(
            f"{arc} came {count(arc.hits, 'time')} in {count(arc.spins, 'spin')} {scene.where}, where a fair wheel "
            f"gives {arc.expected:,.0f}.{made * (arc.winnings > 0)} "
            f"The chance of any part of a fair wheel being so far out is {scene.chance}.",
            max(0, arc.winnings),
        )

    @staticmethod
    def arc_of(zeros: int, hits: Sequence[float], suspicion: int) -> Arc:
        pockets, (which, first) = clockwise(zeros), divmod(suspicion, MOST_POCKETS)
        places = [(first + step) % len(pockets) for step in range(_SUSPICIONS[which][0])]
        in_arc = round(sum(hits[place] for place in places))
        return Arc([pockets[place] for place in places], in_arc, round(sum(hits)), len(pockets))


@cache
def _log_ratios(pockets: int) -> Array:
    """By suspicion and first pocket, then by the pocket that came."""
    rows, places = [], np.arange(MOST_POCKETS)
    for width, lift in _SUSPICIONS:
        elsewhere = (pockets - width * lift) / (pockets - width)
        rows.append(np.where((places - places[:, None]) % pockets < width, lift, elsewhere))
    return np.concatenate(np.log(rows))
