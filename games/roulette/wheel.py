"""The order of the pockets, and the call bets that cover an arc of them."""

_CLOCKWISE = {
    1: "0 32 15 19 4 21 2 25 17 34 6 27 13 36 11 30 8 23 10 5 24 16 33 1 20 14 31 9 22 18 29 7 28 12 35 3 26",
    2: "0 28 9 26 30 11 7 20 32 17 5 22 34 15 3 24 36 13 1 00 27 10 25 29 12 8 19 31 18 6 21 33 16 4 23 35 14 2",
}


def _splits(*pairs: str) -> dict[str, int]:
    return {f"split {pair}": 1 for pair in pairs}


# They are named for arcs of the wheel with one zero.
_CALLS = {
    "voisins": {"street 0 2 3": 2, **_splits("4 7", "12 15", "18 21", "19 22", "32 35"), "corner 25 26 28 29": 2},
    "tiers": _splits("5 8", "10 11", "13 16", "23 24", "27 30", "33 36"),
    "orphelins": {"straight 1": 1, **_splits("6 9", "14 17", "17 20", "31 34")},
    "zero_game": {"straight 26": 1, **_splits("0 3", "12 15", "32 35")},
}


def clockwise(zeros: int) -> tuple[str, ...]:
    return tuple(_CLOCKWISE[zeros].split())


def calls(zeros: int) -> dict[str, dict[str, int]]:
    return _CALLS if zeros == 1 else {}
