"""How a round lies on its table, in shapes that a page can draw without knowing the game."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from casino.money import Pence
from games.cards import Cards


class Spread(NamedTuple):
    """Cards that lie together."""

    label: str
    cards: Cards
    note: str = ""


class Box(NamedTuple):
    """A marked place on a layout."""

    label: str
    x: float
    y: float
    width: float = 1
    height: float = 1
    colour: str = ""
    has_won: bool = False


class Chip(NamedTuple):
    x: float
    y: float
    seat: int
    bet: str
    stake: Pence


class Layout(NamedTuple):
    """The cloth of a game in which the seats' chips share the same places."""

    boxes: list[Box]
    chips: list[Chip]

    @property
    def size(self) -> tuple[float, float]:
        return max(box.x + box.width for box in self.boxes), max(box.y + box.height for box in self.boxes)

    @property
    def fanned_chips(self) -> Iterator[Chip]:
        """Chips on one place are spread a little, so that each shows."""
        in_all, before = Counter(chip[:2] for chip in self.chips), Counter[tuple[float, float]]()
        for chip in self.chips:
            number, place = in_all[chip[:2]], chip[:2]
            yield chip._replace(x=round(chip.x + min(0.3, 0.9 / number) * (before[place] - (number - 1) / 2), 3))
            before[place] += 1


class Place(NamedTuple):
    """Where one bet's chips go on a layout, and the outcomes that they cover."""

    bet: str
    x: float
    y: float
    covers: tuple[str, ...]


class Cloth(NamedTuple):
    """An empty layout, for laying bets on."""

    boxes: list[Box]
    places: list[Place]
    calls: dict[str, dict[str, int]]  # for each call bet, how many chips it puts on each of its bets
    wheel: tuple[str, ...]  # clockwise


class Mark(NamedTuple):
    x: int
    y: int
    colour: str
    label: str = ""


class Board(NamedTuple):
    """Past results, on a grid that grows to the right."""

    title: str
    shape: Literal["disc", "ring", "stroke"]
    rows: int
    marks: list[Mark]
