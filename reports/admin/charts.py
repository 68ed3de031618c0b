"""The geometry of the pictures. Their templates draw them as SVG."""

from calendar import day_abbr
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from itertools import pairwise
from math import cos, floor, log10, radians, sin
from typing import Any

from casino.money import Pence
from casino.wording import in_words
from games.odds.lookout import Lookout
from games.roulette.cloth import colour_of
from reports.night import HOUR, Point
from reports.running.figures import Slot
from reports.statistics.cards import Seen
from reports.statistics.hold import Hold

LEFT, RIGHT, TOP, BOTTOM = 76, 580, 22, 232


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    start: float
    end: float

    @classmethod
    def upright(cls, values: Sequence[float]) -> "Scale":
        margin = (max(values) - min(values)) * 0.06 or 1
        return cls(min(values) - margin, max(values) + margin, BOTTOM, TOP)

    def __call__(self, value: float) -> float:
        within = min(self.high, max(self.low, value))
        return round(self.start + (within - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    def ticks(self) -> list[tuple[float, float]]:
        """Round values, each with its place."""
        rough = (self.high - self.low) / 5
        step = next(s for s in (n * 10.0 ** floor(log10(rough)) for n in (1, 2, 5, 10)) if s >= rough)
        return [(n * step, self(n * step)) for n in range(floor(self.low / step) + 1, floor(self.high / step) + 1)]


def running_hold(points: Sequence[tuple[date, Hold]]) -> dict[str, Any]:
    """Each point is all the play up to the end of a day."""
    holds = [hold for _, hold in points]
    exact, textbook = [hold.exact_band() for hold in holds], [hold.textbook_band for hold in holds]
    y = Scale.upright([*(edge for band in exact for edge in band), *(hold.hold or 0 for hold in holds), 0])
    x = Scale(0, max(hold.tally.hands for hold in holds), LEFT, RIGHT - 12)
    places = [x(hold.tally.hands) for hold in holds]
    across = places if len(places) > 1 else [LEFT, RIGHT]  # one day is drawn as a level band
    edges = [LEFT, *(round((left + right) / 2, 1) for left, right in pairwise(places)), RIGHT + 10]

    def line(values: Sequence[float | None]) -> list[str]:
        return [f"{at},{y(value or 0)}" for at, value in zip(across, [*values, *values], strict=False)]

    return {
        "band": " ".join(line([high for _, high in exact]) + line([low for low, _ in exact])[::-1]),
        "textbook": [" ".join(line(side)) for side in zip(*textbook, strict=True)],
        "edge": " ".join(line([hold.edge for hold in holds])),
        "hold": " ".join(line([hold.hold for hold in holds])) if len(holds) > 1 else "",
        "dots": [(at, y(hold.hold or 0), day, hold) for at, (day, hold) in zip(places, points, strict=True)],
        # Whatever is nearer to one dot than to the next is its link, as a dot is too small for a finger.
        "strips": [(left, round(right - left, 1)) for left, right in pairwise(edges)],
        "y_ticks": y.ticks(),
        "x_ticks": [(round(hands), at) for hands, at in x.ticks() if hands == round(hands)],
    }


def night_curves(tonight: Sequence[Point], earlier: Sequence[Point], day_starts: time) -> dict[str, Any]:
    points = [*tonight, *earlier]
    y = Scale.upright([0, 100_00, *(amount for point in points for amount in (point.drop, point.win))])
    x = Scale(0, 24, LEFT, RIGHT)
    lines = [
        (f"is-{figure}{when}", " ".join(f"{x(p.since_start / HOUR)},{y(getattr(p, figure))}" for p in curve))
        for when, curve in ((" is-earlier", earlier), ("", tonight))
        for figure in ("drop", "win")
    ]
    return {
        "lines": lines,
        "y_ticks": [(round(amount), at) for amount, at in y.ticks()],
        "x_ticks": [(day_starts.replace((day_starts.hour + hours) % 24), x(hours)) for hours in range(0, 24, 4)],
    }


def waterfall(theoretical: Pence, decisions: Pence, payout_errors: Pence, luck: Pence) -> dict[str, Any]:
    parts = {"Decisions": decisions, "Payout errors": payout_errors, "Luck": luck}
    steps, level = [("Theoretical", 0, theoretical, "whole-bar")], theoretical
    for name, amount in parts.items():
        steps.append((name, level, level + amount, "gain" if amount >= 0 else "loss"))
        level += amount
    steps.append(("Actual win", 0, level, "whole-bar"))
    y, width = Scale.upright([end for _, _, end, _ in steps] + [0]), (RIGHT - LEFT) // len(steps)
    bars = [
        {
            "name": name,
            "amount": end - start,
            "kind": kind,
            "x": LEFT + n * width + width // 2,
            "y": min(y(start), y(end)),
            "height": max(1, round(abs(y(start) - y(end)), 1)),
        }
        for n, (name, start, end, kind) in enumerate(steps)
    ]
    return {"bars": bars, "y_ticks": [(round(amount), at) for amount, at in y.ticks()]}


def hand_classes(seen: Seen, lookout: Lookout) -> dict[str, Any]:
    """The seats' hands, or else the results. On a log scale if some are far rarer than others, as a royal is."""
    title, chances, found, trials = "The players' hands", lookout.player_chances, seen.player_classes, seen.hands
    if not chances:
        title, chances, found, trials = "The results", lookout.house_chances, seen.house_classes, seen.rounds
    counts = {name: (found.get(name, 0), chance * trials) for name, chance in chances.items()}
    is_log = max(chances.values(), default=1) > 50 * min(chances.values(), default=1)

    def length(number: float) -> float:
        return log10(1 + number) if is_log else number

    x = Scale(0, length(max([1, *(number for pair in counts.values() for number in pair)])), 0, 270)
    rows = [
        {
            "name": in_words(name),
            "y": 8 + 26 * n,
            "seen": number,
            "expected": due,
            "widths": [x(length(number)), x(length(due))],
        }
        for n, (name, (number, due)) in enumerate(counts.items())
    ]
    return {"title": title, "is_log": is_log, "rows": rows, "height": 16 + 26 * len(rows), "unseen": seen.unseen}


def wheel(pockets: Sequence[str], hits: Sequence[float], marked: Collection[str]) -> dict[str, Any]:
    """A wedge for each pocket, in the wheel's order. Its length is how often it came, and a ring marks its share."""
    share, turn = sum(hits) / len(pockets), 360 / len(pockets)
    length = Scale(0, max(*hits, 1.5 * share, 1), 40, 170)

    def wedge(inner: float, outer: float) -> str:
        across, up = sin(radians(turn / 2)), -cos(radians(turn / 2))
        corners = ((-1, inner), (-1, outer), (1, outer), (1, inner))
        return " ".join(f"{side * reach * across:.1f},{reach * up:.1f}" for side, reach in corners)

    wedges = [
        {
            "pocket": pocket,
            "colour": colour_of(pocket),
            "hits": round(hits[place]),
            "turn": round(place * turn, 2),
            "bar": wedge(length.start, length(hits[place])),
            "is_marked": pocket in marked,
        }
        for place, pocket in enumerate(pockets)
    ]
    return {"wedges": wedges, "rim": wedge(178, 206), "share": share, "ring": length(share)}


def week(title: str, cells: Mapping[Slot, tuple[float | None, str, str]]) -> dict[str, Any]:
    """A row for each day and a column for each hour. A cell has its figure, that in words, and any standing."""
    places = range(min(slot.place for slot in cells), max(slot.place for slot in cells) + 1)
    first = min(cells, key=lambda slot: slot.place)
    width, depth = min(60, 690 / len(places)), Scale(0, max([each[0] or 0 for each in cells.values()]) or 1, 4, 60)
    drawn = [
        {
            "x": round(40 + (slot.place - places[0]) * width, 1),
            "y": 20 + 30 * slot.weekday,
            "depth": 0 if figure is None else depth(figure) / 100,
            "words": words,
            "standing": standing,
        }
        for slot, (figure, words, standing) in cells.items()
    ]
    return {
        "title": title,
        "width": round(width - 2, 1),
        "middle": round(width / 2 - 1, 1),
        "days": [(name, 39 + 30 * number) for number, name in enumerate(day_abbr)],
        "hours": [(f"{(first.hour + n) % 24:02}", round(39 + (n + 0.5) * width, 1)) for n in range(len(places))],
        "cells": drawn,
    }
