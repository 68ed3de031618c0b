"""A paper is a few small tables for people to read. A page, a PDF and a mail each show the same one."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import BinaryIO

from casino.commands import lined_up
from casino.refusals import printable
from reports.writers.sheet import Heading


@dataclass(frozen=True)
class Panel:
    title: str
    rows: Sequence[Sequence[str]]
    headings: Sequence[str] = ()
    words: int = 1  # how many columns, from the left, are not figures
    totals: Collection[int] = ()  # the rows that are, counted from the end as -1
    note: str = ""
    verdict: str = ""  # a code, for a badge
    is_half: bool = False  # it can stand beside another

    @property
    def lines(self) -> Iterator[tuple[Sequence[str], bool]]:
        """Each row, and whether it is a total."""
        return ((row, n - len(self.rows) in self.totals) for n, row in enumerate(self.rows))

    @property
    def labelled(self) -> Iterator[tuple[Iterable[tuple[str, str]], bool]]:
        """The same, with each cell's heading before it."""
        return ((zip_longest(self.headings, row, fillvalue=""), is_total) for row, is_total in self.lines)


@dataclass(frozen=True)
class Paper:
    title: str
    headlines: dict[str, str]
    panels: Sequence[Panel]
    notes: dict[str, str] = field(default_factory=dict)
    is_one_page: bool = False

    @property
    def bands(self) -> list[list[Panel]]:
        """The panels, with halves in pairs."""
        bands: list[list[Panel]] = []
        for panel in self.panels:
            if panel.is_half and bands and [each.is_half for each in bands[-1]] == [True]:
                bands[-1].append(panel)
            else:
                bands.append([panel])
        return bands


def write_text(paper: Paper, heading: Heading, out: BinaryIO) -> None:
    facts = {name: fact for name, fact in heading.facts.items() if name != "Filters"}
    parts = [
        "\n".join(printable(f"{name}: {fact}") for name, fact in some.items()) for some in (facts, paper.headlines)
    ]
    for panel in paper.panels:
        lines = [printable(": ".join(filter(None, [panel.title, panel.verdict])).upper())]
        if panel.rows:
            across = len(panel.rows[0])
            table = list(lined_up(panel.headings or [""] * across, panel.rows, range(panel.words, across)))
            lines += table if panel.headings else table[2:]
        parts.append("\n".join(filter(None, [*lines, printable(panel.note)])))
    out.write("\n\n".join(parts).encode() + b"\n")
