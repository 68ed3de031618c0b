"""What some open hours came to."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import NamedTuple

from casino.money import Pence

FULL, IDLE = 0.85, 0.15  # of the seats


@dataclass
class Yield:
    """Of any open hours together. Each figure has its own hours, as a counted table's may be unknown for some."""

    open_hours: float = 0
    counted_hours: float = 0  # those for which the players are known
    seat_hours: float = 0
    room: float = 0  # the seat hours that there were to take
    rounds: float = 0
    priced_hours: float = 0  # those for which their stakes are known too
    priced_seat_hours: float = 0
    hands: float = 0
    laid: float = 0
    theoretical: float = 0
    estimated_hours: float = 0

    @classmethod
    def sum(cls, many: Iterable["Yield"]) -> "Yield":
        total = cls()
        for each in many:
            total.add(each)
        return total

    def add(self, other: "Yield") -> None:
        for field in fields(self):
            setattr(self, field.name, getattr(self, field.name) + getattr(other, field.name))

    @property
    def seats_taken(self) -> float | None:
        return self.seat_hours / self.counted_hours if self.counted_hours else None

    @property
    def fullness(self) -> float | None:
        return self.seat_hours / self.room if self.room else None

    @property
    def rounds_an_hour(self) -> float | None:
        return self.rounds / self.counted_hours if self.counted_hours else None

    @property
    def average_stake(self) -> Pence | None:
        return round(self.laid / self.hands) if self.hands else None

    @property
    def theoretical_an_hour(self) -> Pence | None:
        """Not known if most of the players' stakes are not, as the empty tables would then speak for the busy ones."""
        is_known = self.priced_hours and 2 * self.priced_seat_hours >= self.seat_hours
        return round(self.theoretical / self.priced_hours) if is_known else None

    @property
    def basis(self) -> str:
        return "estimated" if self.estimated_hours else "recorded"

    @property
    def standing(self) -> str:
        """Half an hour is the least that says anything."""
        if self.fullness is None or self.counted_hours < 0.5:
            return ""
        return "full" if self.fullness >= FULL else "idle" if self.fullness <= IDLE else ""


class Slot(NamedTuple):
    """An hour of the week. The small hours belong to the gaming day before."""

    weekday: int  # of the gaming day, from Monday's 0
    place: int  # in that day
    hour: int  # on the clock
