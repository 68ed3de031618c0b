"""Who, or what, is followed."""

from enum import StrEnum
from typing import NamedTuple

from casino.codes import folded
from games.deals import Hand


class Role(StrEnum):
    PLAYER = "player"
    SEAT = "seat"
    PAIR = "pair"  # a player with one dealer
    DEALER = "dealer"
    STAFF = "staff"  # as one who asks for a void, or signs it
    WHEEL = "wheel"
    BOX = "box"  # a counted table, known by its counts
    CREW = "crew"  # a dealer on duty at one

    @property
    def fewest(self) -> int:
        """A table's day is shared between at least so many, so that the first to come does not take it all."""
        return {Role.PLAYER: 7, Role.SEAT: 7, Role.PAIR: 7, Role.STAFF: 2}.get(self, 1)

    @property
    def days_remembered(self) -> int:
        """Cards tell within days. Voids, spins and counts may need months."""
        return 90 if self in (Role.PLAYER, Role.SEAT, Role.PAIR) else 365

    @property
    def is_a_player(self) -> bool:
        return self in (Role.PLAYER, Role.PAIR)


class Subject(NamedTuple):
    """One with a name is followed from table to table. One without belongs to its table."""

    role: Role
    name: str = ""  # a player's key, or a name of the staff
    detail: str = ""  # a seat's number, a pair's dealer, or a wheel's zeros

    @classmethod
    def playing(cls, hand: Hand) -> "Subject":
        return cls(Role.PLAYER, folded(hand.player)) if hand.player else cls(Role.PLAYER, detail=str(hand.seat))
