"""Every hand there is, as NumPy arrays. Here a card is its place in the deck: rank × 4 + suit."""

from collections.abc import Callable, Iterable
from math import comb
from operator import getitem
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from games.cards import DECK, Cards
from games.hands import Strength, rate

Array: TypeAlias = NDArray[Any]

PLACE = {card: place for place, card in enumerate(DECK)}
_CHOOSE = [[comb(n, k) for n in range(52)] for k in range(6)]
_COLUMNS = _CHOOSE[1:]
_CHOOSE_ARRAY = np.array(_CHOOSE, dtype=np.int32)


def all_hands(size: int) -> Array:
    """Each hand as a row of ascending cards, the row number being its `index`."""
    hands = np.zeros((1, 0), dtype=np.uint8)
    for held in range(size):
        below = [hands[: comb(top, held)] for top in range(52)]
        tops = np.repeat(np.arange(52, dtype=np.uint8), [len(block) for block in below])
        hands = np.column_stack([np.concatenate(below), tops])
    return hands


def index(hands: Array) -> Array:
    """The row of each hand in `all_hands`."""
    rows = np.zeros(len(hands), dtype=np.int32)
    for column in range(hands.shape[1]):
        rows += _CHOOSE_ARRAY[column + 1][hands[:, column]]
    return rows


def index_of(places: Iterable[int]) -> int:
    return sum(map(getitem, _COLUMNS, sorted(places)))


def row_of(cards: Cards) -> int:
    return index_of(map(PLACE.__getitem__, cards))


def by_shape(hands: Array, suited: Array) -> tuple[list[Cards], Array]:
    """An example of each set of ranks that occurs, suited and not, and the number of each hand's example."""
    shape = suited.astype(np.int32)
    for column in (hands >> 2).T:
        shape = shape * 13 + column
    example = np.full(shape.max() + 1, -1)
    example[shape] = np.arange(len(hands))
    examples = [tuple(DECK[card] for card in hand) for hand in hands[example[example >= 0]].tolist()]
    return examples, (np.cumsum(example >= 0) - 1).astype(np.int16)[shape]


def rate_all(hands: Array, ace_low: bool = True) -> tuple[list[Strength], Array]:
    """The strengths that occur, weakest first, and each hand's place among them."""
    suits = hands & 3
    examples, shape = by_shape(hands, (suits == suits[:, :1]).all(axis=1))
    rated = [rate(cards, ace_low=ace_low) for cards in examples]
    strengths = sorted(rated)
    place = {strength: number for number, strength in enumerate(strengths)}
    return strengths, np.array([place[strength] for strength in rated], dtype=np.int16)[shape]


def line_numbers(strengths: list[Strength], lines: tuple[str, ...], line_of: Callable[[Strength], str]) -> Array:
    return np.array([lines.index(line_of(strength)) for strength in strengths], dtype=np.int8)


def suit_masks(hands: Array) -> Array:
    """For each hand and suit, a bit for each rank held."""
    bits = np.zeros((52, 4), dtype=np.uint16)
    bits[np.arange(52), np.arange(52) & 3] = 1 << (np.arange(52) >> 2)
    masks: Array = sum(bits[column] for column in hands.T)
    return masks


def up_to_suits(hands: Array) -> tuple[Array, Array]:
    """The rows of hands that differ by more than a renaming of suits, and how many each stands for."""
    masks = suit_masks(hands)
    rows = np.flatnonzero((masks[:, :-1] >= masks[:, 1:]).all(axis=1))
    weights, run = np.full(len(rows), 24), np.ones(len(rows), dtype=int)
    for alike in (masks[rows, :-1] == masks[rows, 1:]).T:
        run = np.where(alike, run + 1, 1)
        weights //= run
    return rows, weights


def rename_suits(cards: Cards) -> list[int]:
    """These cards, in their order, as they stand in the hand that `up_to_suits` keeps for them."""
    places = [PLACE[card] for card in cards]
    masks = [0, 0, 0, 0]
    for place in places:
        masks[place & 3] |= 1 << (place >> 2)
    order = sorted(range(4), key=masks.__getitem__, reverse=True)
    return [place & ~3 | order.index(place & 3) for place in places]


def completions(hands: Array, lines: Array, line_count: int) -> list[Array]:
    """For each size from 0 to 5 and each set of cards: the five-card hands that hold it, by line."""
    tables: list[Array] = [np.eye(line_count, dtype=np.int8)[lines]]
    for size in range(4, -1, -1):
        table = np.zeros((comb(52, size), line_count), dtype=np.int32)
        for left_out in range(size + 1):
            rows = index(np.delete(hands, left_out, axis=1))
            if size == 4:  # one hand, one line: far quicker than adding whole rows
                table += np.bincount(rows * line_count + lines, minlength=table.size).reshape(table.shape)
            else:
                np.add.at(table, rows, tables[0])
        tables.insert(0, table // (5 - size))
        hands = all_hands(size)
    return tables


def merge_rows(rows: Array) -> tuple[Array, Array]:
    """The distinct rows, and the number of each row among them."""
    numbers = np.zeros(len(rows), dtype=np.int64)
    for column in rows.T:
        span = int(column.max()) + 1
        if int(numbers.max()) * span >= 2**62:
            numbers = np.unique(numbers, return_inverse=True)[1]
        numbers = numbers * span + column
    _, first, numbers = np.unique(numbers, return_index=True, return_inverse=True)
    return rows[first], numbers.astype(np.int32)
