"""Voids, corrections and late rounds that are too many, or keep falling one way.

Players do complain more when they lose, so only a gross leaning is suspected: a slight one never adds up to a flag.
"""

from collections.abc import Mapping
from math import log
from typing import ClassVar, NamedTuple

import numpy as np

from casino.wording import count, listed
from games.odds.enumeration import Array
from reports.surveillance.records import Record
from reports.surveillance.subjects import Role, Subject
from reports.surveillance.watch import Path, Policy, Scene, Telling, Watch

STAFFS_PARTS = DEALT, ASKED, SIGNED, CALLED = "dealt", "asked for", "signed", "called"
GAINED = "gained"
_RATES = np.array([0.99, 0.6, 0.9])  # how often it is supposed to be steered: twice for the players, then the house
_LEANING = np.array([1, 1.5, 1])  # the odds by which honest ones may lean, before the slighter suspicion grows
_TIMES = (3, 9)  # the honest rate


class Fall(NamedTuple):
    """The facts of one event. Where its way is not known, nothing is given."""

    for_players: float = 0
    by_chance: float = 0
    for_house: float = 0
    by_chance_for_house: float = 0
    gain: float = 0  # the players', in pence
    counts: bool = True  # as one more round


class OneWay(Watch):
    weights: ClassVar[tuple[float, ...]] = (0.7, 0.2, 0.1)
    befell: ClassVar[str]  # the rounds

    def ratios(self, facts: Array) -> Array:
        came, chance = facts[:, [0, 0, 2]], facts[:, [1, 1, 3]]
        chance = chance * _LEANING / (1 + chance * (_LEANING - 1))
        ratios: Array = 1 - _RATES + _RATES * np.divide(came, chance, out=np.ones_like(came), where=chance > 0)
        return ratios

    def sums(self, facts: Array) -> Array:
        return facts

    def tell(self, scene: Scene) -> Telling:
        total, rounds = Fall(*scene.trials.sums), scene.record.rounds  # type: ignore[arg-type]
        seen = f"{int(total.counts):,} of {count(rounds, 'round')}" if rounds else count(int(total.counts), "round")
        sentences = [
            f"{scene.who}: {seen} {scene.where} {self.befell}{self.honest_rate(scene)}.",
            _leaning(scene, total),
            *_people(scene, total.counts),
            f"The chance of this in honest play is {scene.chance}.",
        ]
        return Telling(" ".join(filter(None, sentences)), total.gain or None)

    def honest_rate(self, scene: Scene) -> str:
        return ""


class TooManyOrOneWay(OneWay):
    """After the suspicions of direction come those of number, and last that of both."""

    weights = (0.6, 0.1, 0.05, 0.07, 0.08, 0.1)

    def rounds_to_one(self, policy: Policy) -> int:
        return policy.rounds_to_a_void

    def path(self, subject: Subject, record: Record, policy: Policy) -> Path | None:
        trials, rate = record.trials.get(self.name), 1 / self.rounds_to_one(policy)
        logs, peaks = (trials.logs, trials.peaks) if trials else ([0.0] * len(_RATES),) * 2
        events = trials.sums[-1] if trials and record.rounds else 0  # staff have no rounds to be set against
        others = max(0, record.rounds - events)
        suspected = [min(0.9, times * rate) for times in _TIMES]
        numbers = [events * log(each / rate) + others * log((1 - each) / (1 - rate)) for each in suspected]
        numbers.append(numbers[0] + logs[0])
        return Path([*logs, *numbers], [*peaks, *(max(0, each) for each in numbers)])

    def honest_rate(self, scene: Scene) -> str:
        rounds, most = scene.record.rounds, self.rounds_to_one(scene.policy)
        return f", where the casino expects at most 1 in {most}" if 0 < rounds < scene.trials.sums[-1] * most else ""


class Voids(TooManyOrOneWay):
    name, kind, share = "voids", "voids", 0.135
    roles = {Role.STAFF: 0.5, Role.DEALER: 0.25, Role.PLAYER: 0.25}
    befell = "were voided or misdealt"


class Corrections(TooManyOrOneWay):
    name, kind, share, roles = "corrections", "voids", 0.035, {Role.DEALER: 1}
    explained_by = ("corrections_for_one",)
    befell = "were corrected in a way that changed the pay, or after the result was shown"

    def rounds_to_one(self, policy: Policy) -> int:
        return 10


class CorrectionsForOne(OneWay):
    name, kind, share, roles = "corrections_for_one", "favoured", 0.02, {Role.PLAYER: 1}
    explained_by = ("corrections",)
    befell = "had their pay changed by a correction"


class LateRounds(OneWay):
    name, kind, share = "late_rounds", "favoured", 0.03
    roles = {Role.PLAYER: 0.5, Role.DEALER: 0.5}
    befell = "were entered late"


def _leaning(scene: Scene, total: Fall) -> str:
    side, came, by_chance = max(
        ("their way" if scene.subject.role is Role.PLAYER else "the players' way", total.for_players, total.by_chance),
        ("the house's way", total.for_house, total.by_chance_for_house),
        key=lambda each: each[1] - each[2],
    )
    if not by_chance:
        return ""
    cost = f", and the house {'lost' if total.gain > 0 else 'gained'} {scene.money(round(abs(total.gain)))} by them"
    return f"Of those, {came:,.0f} went {side}, where chance gives {by_chance:,.0f}{cost * bool(total.gain)}."


def _people(scene: Scene, events: float) -> list[str]:
    def with_numbers(part: str, names: list[str]) -> str:
        others = [count(len(names) - 3, "other")] if names[3:] else []
        return listed([*(f"{name} ({parts[part][name]:,})" for name in names[:3]), *others])

    parts, is_a_dealer = scene.trials.parts, scene.subject.role is Role.DEALER
    named = [
        f"{part} by {with_numbers(part, most_often(parts[part]))}"
        for part in STAFFS_PARTS
        if parts.get(part) and not (is_a_dealer and part == DEALT)
    ]
    sentences = [f"They were {listed(named)}."] if named else []
    if gainers := most_often(parts.get(GAINED, {}), events / 2):
        sentences.append(f"They were most often to the gain of {with_numbers(GAINED, gainers)}.")
    return sentences


def most_often(names: Mapping[str, int], least: float = 1) -> list[str]:
    """Those that come at least so often, from the commonest."""
    return sorted((name for name in names if names[name] >= least), key=lambda name: (-names[name], name))
