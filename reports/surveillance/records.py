"""What is kept of a sitting: one subject's day at one table. Records add, in the order of play."""

from operator import add, sub
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from casino.money import Pence
from reports.statistics.counting import add_counts

LONGEST_GAP = 600  # seconds. Any longer between two rounds is a break, and says nothing of the pace.


class Trials(Struct, omit_defaults=True, gc=False):
    """One watch's. `logs` and `peaks` have a figure for each of its suspicions."""

    number: int = 0
    logs: list[float] = []  # of the likelihood ratio
    peaks: list[float] = []  # the highest that it has been
    sums: list[float] = []  # whatever the watch needs to tell of them
    parts: dict[str, dict[str, int]] = {}  # how often each person asked, signed or gained
    rounds: list[int] = []  # where each trial is an event that somebody would want to look at

    def add(self, later: "Trials") -> None:
        if not self.number:
            self.logs, self.peaks, self.sums = later.logs, later.peaks, later.sums
        elif later.number:
            self.peaks = list(map(max, self.peaks, map(add, self.logs, later.peaks)))
            self.logs, self.sums = list(map(add, self.logs, later.logs)), list(map(add, self.sums, later.sums))
        self.number += later.number
        self.rounds = [*self.rounds, *later.rounds]
        for part, names in later.parts.items():
            add_counts(self.parts.setdefault(part, {}), names)

    def since(self, earlier: "Trials") -> "Trials":
        if not earlier.number:
            return self
        if self.number <= earlier.number:
            return Trials()
        logs, known = list(map(sub, self.logs, earlier.logs)), set(earlier.rounds)
        return Trials(
            self.number - earlier.number,
            logs,
            [max(0, log) for log in logs],  # the least that the peaks can have been
            list(map(sub, self.sums, earlier.sums)),
            {part: _less(names, earlier.parts.get(part, {})) for part, names in self.parts.items()},
            [each for each in self.rounds if each not in known],
        )


class Record(Struct, omit_defaults=True, gc=False):
    rounds: int = 0
    first_at: float = 0  # in seconds of the epoch
    last_at: float = 0
    gaps: int = 0  # from one round to the next, and the seconds that they took
    seconds: float = 0
    net: Pence = 0  # the players', as it was due and before any void
    luck: float = 0
    mispaid: int = 0  # hands
    overpaid: Pence = 0
    company: dict[str, int] = {}  # hands: a player's by dealer, and a seat's by player
    trials: dict[str, Trials] = {}  # by watch

    @property
    def rounds_an_hour(self) -> float | None:
        return 3600 * self.gaps / self.seconds if self.seconds else None

    @property
    def rounds_in_question(self) -> set[int]:
        return {round_id for trials in self.trials.values() for round_id in trials.rounds}

    def count_round(self, at: float) -> None:
        self._go_on_at(at)
        self.rounds, self.last_at = self.rounds + 1, max(at, self.last_at)

    def add(self, later: "Record") -> Self:
        if later.rounds:
            self._go_on_at(later.first_at)
            self.last_at = max(self.last_at, later.last_at)
        for name in _SUMMED:
            setattr(self, name, getattr(self, name) + getattr(later, name))
        add_counts(self.company, later.company)
        for watch, trials in later.trials.items():
            self.trials.setdefault(watch, Trials()).add(trials)
        return self

    def only(self, watch: str) -> "Record":
        return replace(self, trials={name: trials for name, trials in self.trials.items() if name == watch})

    def since(self, earlier: "Record") -> "Record":
        """What has come to the same sitting since it stood so."""
        trials = {name: each.since(earlier.trials.get(name, Trials())) for name, each in self.trials.items()}
        return replace(
            self,
            **{name: getattr(self, name) - getattr(earlier, name) for name in _SUMMED},
            company=_less(self.company, earlier.company),
            trials={name: each for name, each in trials.items() if each.number},
        )

    def _go_on_at(self, at: float) -> None:
        if self.rounds and 0 < at - self.last_at <= LONGEST_GAP:
            self.gaps, self.seconds = self.gaps + 1, self.seconds + at - self.last_at
        self.first_at = min(self.first_at or at, at)


_SUMMED = ("rounds", "gaps", "seconds", "net", "luck", "mispaid", "overpaid")


def _less(counts: dict[str, int], earlier: dict[str, int]) -> dict[str, int]:
    return {name: left for name, number in counts.items() if (left := number - earlier.get(name, 0)) > 0}
