"""A counted table that keeps less of its drop than it used to, or more.

Nothing is known of its odds, so each count is ranked among the table's own earlier ones. With nothing changed, every
rank is as likely as any other.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

import numpy as np

from casino.money import Pence
from casino.wording import count
from games.odds.enumeration import Array
from reports.surveillance.subjects import Role
from reports.surveillance.watch import Scene, Telling, Watch

A_PAST, SHORTEST_PAST = timedelta(days=365), 28  # and the fewest counts that it must hold
LATEST = 90  # counts
_POWERS = np.array([0.8, 0.55, 0.25, 0.55])  # the lower, the more the counts are supposed to crowd to one end


def ranked(counts: Sequence[tuple[date, Pence, Pence]], first: int = 0) -> Iterator[tuple[int, Sequence[float]]]:
    """From a table's days, drops and wins: the place and facts of each count from `first` that has a past."""
    drops, wins = np.array([count[1:] for count in counts], dtype=float).reshape(-1, 2).T
    for place in range(first, len(counts)):
        if place - (start := bisect_left(counts, (counts[place][0] - A_PAST,))) < SHORTEST_PAST:
            continue
        # The latest are left out of a long past, or a theft that went on would soon be the usual thing.
        left_out = min(LATEST, (place - start - SHORTEST_PAST) // 3)
        drop, win = (column[np.r_[start : place - left_out, place]] for column in (drops, wins))
        # A win's spread grows as the root of the drop, so a quiet night is not judged as a busy one.
        scores = (win - drop * win.sum() / drop.sum()) / np.sqrt(drop)
        usual = drop[-1] * win[:-1].sum() / drop[:-1].sum()
        yield place, ((scores < scores[-1]).mean(), (scores <= scores[-1]).mean(), drop[-1], win[-1], usual)


class DropHold(Watch):
    """Facts: the shares of counts that were worse and no better, the drop, the win, and the usual win of that drop."""

    name, kind, share, roles = "drop_hold", "chips", 0.1, {Role.BOX: 0.5, Role.CREW: 0.5}
    weights = (0.3, 0.3, 0.3, 0.1)
    can_be_corrected = True

    def ratios(self, facts: Array) -> Array:
        worse, no_better = facts.T[:2, :, None]
        is_high = np.arange(len(_POWERS)) == len(_POWERS) - 1
        low, high = np.where(is_high, 1 - no_better, worse), np.where(is_high, 1 - worse, no_better)
        ratios: Array = (high**_POWERS - low**_POWERS) / (high - low)
        return ratios

    def sums(self, facts: Array) -> Array:
        return facts[:, 2:]

    def tell(self, scene: Scene) -> Telling:
        drop, win, usual = scene.trials.sums
        duty = f" with {scene.subject.name} dealing" if scene.subject.name else ""
        return Telling(
            f"Drop hold was {win / drop:.1%} over {count(scene.trials.number, 'count')}{duty} {scene.where}, against "
            f"a usual {usual / drop:.1%}. That is {scene.about(abs(usual - win))} "
            f"{'less' if win < usual else 'more'} on a drop of {scene.about(drop)}. "
            f"The chance of such a run is {scene.chance}.",
            usual - win,
        )
