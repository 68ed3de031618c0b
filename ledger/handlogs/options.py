"""What the commands that read a hand log share: their options, and their notes."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from casino.commands import option
from casino.text import encoding_named
from ledger.handlogs.figures import FigureFile
from ledger.handlogs.reader import DATE_ORDERS, HandLog


def add_hand_log_arguments(parser: ArgumentParser, what: str = "a hand log") -> None:
    parser.add_argument("file", type=Path, help=f"{what}, as CSV or XLSX")
    parser.add_argument("--date-order", choices=DATE_ORDERS, help="how to read 03/04/2026; default: as the file shows")
    parser.add_argument("--decimal-mark", choices=(".", ","), help="how to read 1,250; default: as the file shows")
    parser.add_argument(
        "--encoding", type=option(encoding_named), help="of a CSV file, such as cp1250; default: Unicode or cp1252"
    )


@contextmanager
def telling_notes(log: HandLog | FigureFile, say: Callable[[str], None]) -> Iterator[None]:
    """Even for a log that is refused, since what was assumed may be the cause."""
    try:
        yield
    finally:
        for note in log.notes:
            say(note)
