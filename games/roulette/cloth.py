"""The pockets, and the bets that the layout has room for."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from games.pictures import Box

NUMBERS = range(1, 37)
REDS = frozenset({1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36})
ZEROS = ("0", "00")
# Each is a paytable line and a wager. The longest odds are first.
LINES = ("straight", "split", "street", "corner", "top_line", "six_line", "dozen", "column", "even_money")
INSIDE = LINES[:6]

_EVEN_MONEY = {
    "low": NUMBERS[:18],
    "even": NUMBERS[1::2],
    "red": REDS,
    "black": set(NUMBERS) - REDS,
    "odd": NUMBERS[::2],
    "high": NUMBERS[18:],
}
# The bets that take in a zero, and how far down the zeros' edge each one's chips go.
_BY_THE_ZEROS = {
    1: {
        "split 0 1": 2.5,
        "split 0 2": 1.5,
        "split 0 3": 0.5,
        "street 0 1 2": 2,
        "street 0 2 3": 1,
        "corner 0 1 2 3": 3,
    },
    2: {
        "split 0 1": 2.5,
        "split 0 2": 1.75,
        "split 00 2": 1.25,
        "split 00 3": 0.5,
        "street 0 1 2": 2,
        "street 0 00 2": 1.5,
        "street 00 2 3": 1,
        "top_line 0 00 1 2 3": 3,
    },
}


class Place(NamedTuple):
    """Where a bet's chips go, and what they then cover."""

    line: str
    covers: frozenset[str]
    x: float
    y: float


def pockets(zeros: int) -> tuple[str, ...]:
    return (*ZEROS[:zeros], *map(str, NUMBERS))


def colour_of(pocket: str) -> str:
    return "green" if pocket in ZEROS else "red" if int(pocket) in REDS else "black"


@cache
def places(zeros: int) -> dict[str, Place]:
    """Every bet, by its one spelling: a word, and its numbers from the lowest."""
    found = {}
    for name, x, y in _inside(zeros):
        line, *covers = name.split()
        found[name] = Place(line, frozenset(covers), x, y)
    for name, (line, numbers, box) in _outside().items():
        found[name] = Place(line, frozenset(map(str, numbers)), box.x + box.width / 2, box.y + 0.68)
    return found


def boxes(zeros: int) -> list[Box]:
    """The zeros at the left, then twelve rows of three, as the players see them from the long side."""
    height = 3 / zeros
    greens = [Box(zero, 0, 3 - height * n, 1, height, "green") for n, zero in enumerate(ZEROS[:zeros], start=1)]
    return [*greens, *map(_box_of, NUMBERS), *(box for _, _, box in _outside().values())]


def _box_of(number: int) -> Box:
    row, column = divmod(number - 1, 3)
    return Box(str(number), 1 + row, 2 - column, colour=colour_of(str(number)))


def _inside(zeros: int) -> Iterator[tuple[str, float, float]]:
    def bet(line: str, *numbers: int) -> str:
        return " ".join([line, *map(str, numbers)])

    for box in boxes(zeros)[: zeros + len(NUMBERS)]:
        yield f"straight {box.label}", box.x + 0.5, box.y + max(0.68, box.height / 2)
    for n in NUMBERS:
        box, has_one_above, has_a_row_after = _box_of(n), n % 3 != 0, n < 34
        if has_one_above:
            yield bet("split", n, n + 1), box.x + 0.5, box.y
        if has_a_row_after:
            yield bet("split", n, n + 3), box.x + 1, box.y + 0.5
        if has_one_above and has_a_row_after:
            yield bet("corner", n, n + 1, n + 3, n + 4), box.x + 1, box.y
        if n % 3 == 1:
            yield bet("street", n, n + 1, n + 2), box.x + 0.5, 3
        if n % 3 == 1 and has_a_row_after:
            yield bet("six_line", *range(n, n + 6)), box.x + 1, 3
    yield from ((name, 1, y) for name, y in _BY_THE_ZEROS[zeros].items())
    if zeros == 2:
        yield "split 0 00", 0.5, 1.5


def _outside() -> dict[str, tuple[str, set[int], Box]]:
    found = {}
    for n, ordinal in enumerate(("1st", "2nd", "3rd")):
        found[f"dozen {n + 1}"] = "dozen", {*NUMBERS[12 * n : 12 * n + 12]}, Box(f"{ordinal} dozen", 1 + 4 * n, 3, 4)
        found[f"column {n + 1}"] = "column", {*NUMBERS[n::3]}, Box(f"Col {n + 1}", 13, 2 - n, 1.4)
    for n, (name, numbers) in enumerate(_EVEN_MONEY.items()):
        colour = name if name in ("red", "black") else ""
        found[name] = "even_money", {*numbers}, Box(name.capitalize(), 1 + 2 * n, 4, 2, colour=colour)
    return found
