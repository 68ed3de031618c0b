"""The scoreboards that players of baccarat expect. They say nothing of the next coup."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from games.pictures import Board, Mark

ROWS = 6
COLOURS = {"banker": "red", "player": "blue", "tie": "green"}
# Each looks one more column back in the big road.
DERIVED: dict[str, Literal["ring", "disc", "stroke"]] = {
    "Big eye boy": "ring",
    "Small road": "disc",
    "Cockroach pig": "stroke",
}


def roads(winners: Sequence[str]) -> list[Board]:
    beads = [Mark(*divmod(n, ROWS), COLOURS[winner], winner[0].upper()) for n, winner in enumerate(winners)]
    wins = [COLOURS[winner] for winner in winners if winner != "tie"]
    big_road = [mark._replace(label=str(ties or "")) for mark, ties in zip(_road(wins), _ties(winners), strict=False)]
    runs = [len([*run]) for _, run in groupby(wins)]
    return [
        Board("Bead plate", "disc", ROWS, beads),
        Board("Big road", "ring", ROWS, big_road),
        *(
            Board(title, shape, ROWS, _road([*_patterns(runs, back)]))
            for back, (title, shape) in enumerate(DERIVED.items(), start=1)
        ),
    ]


def _ties(winners: Sequence[str]) -> list[int]:
    """How many follow each win. Those that open a shoe go on its first."""
    ties, wins = [0] * len(winners), 0
    for winner in winners:
        if winner == "tie":
            ties[max(0, wins - 1)] += 1
        else:
            wins += 1
    return ties


def _patterns(runs: Sequence[int], back: int) -> Iterator[str]:
    """Red where the big road repeats the column so far back, and blue where it breaks from it."""
    for column, length in enumerate(runs):
        if column > back:
            yield "red" if runs[column - 1] == runs[column - 1 - back] else "blue"
        if column >= back:
            yield from ("blue" if runs[column - back] == row else "red" for row in range(1, length))


def _road(colours: Sequence[str]) -> list[Mark]:
    """Each run goes down a new column, and turns right when it can go no further."""
    marks: dict[tuple[int, int], Mark] = {}
    start = 0
    for colour, run in groupby(colours):
        while (start, 0) in marks:
            start += 1
        x, y = start, 0
        for _ in run:
            marks[x, y] = Mark(x, y, colour)
            x, y = (x, y + 1) if x == start and y + 1 < ROWS and (x, y + 1) not in marks else (x + 1, y)
    return [*marks.values()]
