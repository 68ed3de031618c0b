"""Adding up one subject's sittings.

Each sitting puts a fresh stake on the suspicions, and its ratios multiply all that is staked so far. So a long honest
past hides nothing, and evidence goes with a person from table to table.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np

from games.odds.enumeration import Array
from reports.surveillance.grounds import Weighed
from reports.surveillance.records import Trials
from reports.surveillance.watch import Path, Policy, Watch

MORE = 100  # once there is enough for a flag, later sittings join it each time that they add this much


class Alarm(NamedTuple):
    sittings: list[Weighed]  # those that made it
    excess: float  # the logarithm of how far over its threshold it went


class Strength(NamedTuple):
    peak: float  # the logarithm of the highest ratio that some sittings give together
    likeliest: int  # the suspicion that fits best
    has_faded: bool  # later trials undid most of the peak, so the sittings' totals show little of it


def alarm_over(watch: Watch, sittings: Sequence[Weighed], policy: Policy) -> Alarm | None:
    """They run from the earliest."""
    told, threshold = _paths(watch, sittings, policy), log(watch.threshold(policy))
    stakes = [watch.roles[each.subject.role] / max(each.crowd, each.subject.role.fewest) for each, _ in told]
    if not told or log(sum(stakes)) + sum([max(path.peaks) for _, path in told]) < threshold:
        return None
    staked = best = np.full(len(watch.weights), -np.inf)  # `best` is the one stake that has grown most
    began, taken, excess = np.zeros(len(staked), int), set[int](), 0.0
    for place, ((_, path), stake) in enumerate(zip(told, stakes, strict=True)):
        fresh = log(stake) + watch.log_weights
        began[fresh >= best] = place
        staked, best = np.logaddexp(staked, fresh), np.maximum(best, fresh)
        height, likeliest = _height(staked, path)
        if height < threshold:
            staked, best = staked + path.logs, best + path.logs
        else:
            taken.update(range(began[likeliest], place + 1))
            excess += height - threshold
            staked = best = threshold - log(MORE) + watch.log_weights
            began[:] = place + 1
    alarm, trials = Alarm([told[place][0] for place in sorted(taken)], excess), Trials()
    for sitting in alarm.sittings:
        trials.add(sitting.record.trials.get(watch.name, Trials()))
    return alarm if taken and watch.matters(trials) else None


def strength_of(watch: Watch, sittings: Sequence[Weighed], policy: Policy) -> Strength:
    logs, peaks = np.array([path for _, path in _paths(watch, sittings, policy)]).transpose(1, 0, 2)
    ends = np.cumsum(logs, axis=0)
    peak, likeliest = _height(watch.log_weights, Path(ends[-1], (ends - logs + peaks).max(axis=0)))
    return Strength(peak, likeliest, bool(np.logaddexp.reduce(watch.log_weights + ends[-1]) < peak / 2))


def _paths(watch: Watch, sittings: Sequence[Weighed], policy: Policy) -> list[tuple[Weighed, Path]]:
    return [(each, path) for each in sittings if (path := watch.path(each.subject, each.record, policy))]


def _height(staked: Array, path: Path) -> tuple[float, int]:
    """The suspicions may have peaked at different times, so their peaks cannot be added."""
    peaks = staked + path.peaks
    return float(max(peaks.max(), np.logaddexp.reduce(staked + path.logs))), int(peaks.argmax())
