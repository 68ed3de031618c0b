"""What Pitbook's commands share: their options, their tables and their progress bars."""

import argparse
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any, TextIO, TypeVar, cast

from django.core.management.base import BaseCommand, CommandParser

from casino.days.calendar import FIRST_DAY, LAST_DAY
from casino.money import Pence, typed_amount
from casino.progress import Progress
from casino.refusals import Refused, printable, quoted

T = TypeVar("T")

_DJANGOS_OPTIONS = {"--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color"}


class PitbookCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {*_DJANGOS_OPTIONS, "--force-color", "--skip-checks"}

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.called_from_command_line = True
        return parser

    @property
    def out(self) -> TextIO:
        """Standard output, with no line endings added."""
        return cast(TextIO, self.stdout._out)

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)
        self.stderr.flush()

    def print_table(self, headings: Sequence[str], rows: Iterable[Sequence[str]], right: Collection[int] = ()) -> None:
        self.stdout.write("\n".join(lined_up(headings, rows, right)))

    @contextmanager
    def progress(self, doing: str, long: int = 20_000) -> Iterator[Progress]:
        """A bar on a terminal. Elsewhere, a line for each tenth of work that is long."""
        if not sys.stderr.isatty():
            tenths = [0]

            def tell(done: int, total: int) -> None:
                if total >= long and done * 10 // total > tenths[0]:
                    tenths[0] = done * 10 // total
                    self.say(f"{doing}: {done:,} of {total:,}")

            yield tell
            return
        from rich.console import Console
        from rich.progress import Progress as Bar

        with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(doing, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)


def lined_up(headings: Sequence[str], rows: Iterable[Sequence[str]], right: Collection[int] = ()) -> Iterator[str]:
    """Columns that are never wrapped or cut, so `grep` and `less -S` work on them."""
    cells = [headings, *([printable(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        yield "  ".join(
            cell.rjust(widths[n]) if n in right else cell.ljust(widths[n]) for n, cell in enumerate(row)
        ).rstrip()


def option(read: Callable[[str], T]) -> Callable[[str], T]:
    """Let argparse report a refusal beside the name of the option."""

    def checked(text: str) -> T:
        try:
            return read(text)
        except Refused as refusal:
            raise argparse.ArgumentTypeError(refusal.message) from None

    return checked


@option
def day(text: str) -> date:
    try:
        found = date.fromisoformat(text)
    except ValueError:
        raise Refused("bad_day", f"{quoted(text)} is not a day. Write it as 2026-03-14.") from None
    if not FIRST_DAY <= found <= LAST_DAY:
        raise Refused("bad_day", f"{quoted(text)} is not between {FIRST_DAY} and {LAST_DAY}.")
    return found


@option
def some_money(text: str) -> Pence:
    if (amount := typed_amount(text)) <= 0:
        raise Refused("bad_amount", f"{quoted(text)} must be more than nothing.")
    return amount
