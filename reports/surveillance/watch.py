"""A watch looks for one kind of fault.

It holds a few suspicions, from slight to gross, and gives each trial a likelihood ratio under each. In honest play, of
any style, that ratio has a mean of at most 1 whatever went before. So their product can be looked at after every trial.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from casino.money import Pence
from games.odds.enumeration import Array
from reports.surveillance.records import Record, Trials
from reports.surveillance.subjects import Role, Subject


class Policy(NamedTuple):
    false_alarm_years: int = 10
    rounds_to_a_void: int = 30  # at an honest table, at the least


class Path(NamedTuple):
    """A sitting's ratios, as logarithms: where each ended, and how high it had been."""

    logs: Sequence[float]
    peaks: Sequence[float]


class Scene(NamedTuple):
    """All that a flag has weighed, to be put into words."""

    subject: Subject
    who: str  # to begin a sentence with
    where: str  # and when
    record: Record
    trials: Trials
    likeliest: int  # of the suspicions
    chance: str
    policy: Policy
    money: Callable[[Pence], str]

    def about(self, amount: float) -> str:
        """An estimate, without the pence that it cannot vouch for."""
        return self.money(round(amount / 100) * 100).removesuffix(".00")

    def an_hour(self, amount: float) -> str:
        """An amount that these rounds gave, as a rate."""
        pace, a_round = self.record.rounds_an_hour, amount / self.record.rounds
        return f"{self.about(a_round * pace)} an hour" if pace else f"{self.about(a_round * 100)} in 100 rounds"


class Telling(NamedTuple):
    reason: str
    cost: float | None = None  # to the house, in pence


class Watch(ABC):
    name: ClassVar[str]
    kind: ClassVar[str]  # of its flags
    share: ClassVar[float]  # of a table's false alarms
    roles: ClassVar[Mapping[Role, float]]  # how that is split
    weights: ClassVar[Sequence[float]]  # and how each role's part is split between the suspicions
    explained_by: ClassVar[tuple[str, ...]] = ()  # the watches whose faults would also show in this one
    can_be_corrected: ClassVar[bool] = False  # a trial can be put right later

    @cached_property
    def log_weights(self) -> Array:
        return np.log(self.weights)

    def threshold(self, policy: Policy) -> float:
        """Each of a table's days stakes 1 in all, and a stake has at most one chance in N of growing N times."""
        return 365 * policy.false_alarm_years / self.share

    @abstractmethod
    def ratios(self, facts: Array) -> Array:
        """From a row of facts for each trial, a row of ratios."""

    def sums(self, facts: Array) -> Array:
        """For each trial, the figures whose totals `tell` needs."""
        return facts[:, :0]

    def path(self, subject: Subject, record: Record, policy: Policy) -> Path | None:
        """None where the sitting says nothing either way."""
        trials = record.trials.get(self.name)
        return Path(trials.logs, trials.peaks) if trials else None

    def matters(self, trials: Trials) -> bool:
        """Whether these, however unlikely, are worth a flag."""
        return True

    @abstractmethod
    def tell(self, scene: Scene) -> Telling: ...

    def try_out(self, sittings: Array, rounds: Array, facts: Array) -> Iterator[tuple[int, Trials]]:
        """Sum trials by sitting. Each has the numbers of its sitting and its round, and they run in order of play."""
        order = np.argsort(sittings, kind="stable")
        sittings, rounds, facts = sittings[order], rounds[order], facts[order]
        is_first = np.diff(sittings, prepend=-1) != 0
        # One player's seats in a round share their luck, so they make one trial: the mean of their ratios.
        turns = np.flatnonzero(is_first | (np.diff(rounds, prepend=-1) != 0))
        logs = np.log(np.add.reduceat(self.ratios(facts), turns) / np.diff(turns, append=len(facts))[:, None])
        starts, firsts = np.flatnonzero(is_first[turns]), np.flatnonzero(is_first)
        path = np.cumsum(logs, axis=0)
        peaks = np.maximum.reduceat(path, starts) - (path - logs)[starts]
        columns = np.add.reduceat(logs, starts), peaks.clip(0), np.add.reduceat(self.sums(facts), firsts)
        numbers = np.diff(firsts, append=len(facts)).tolist()
        trials = map(Trials, numbers, *(column.round(4).tolist() for column in columns))
        return zip(sittings[firsts].tolist(), trials, strict=True)
