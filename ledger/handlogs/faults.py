"""What is wrong with a file, row by row."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from casino.refusals import Refused, printable, quoted
from casino.wording import count
from ledger.handlogs.bounds import MOST_FAULTS_LISTED


class Fault(NamedTuple):
    line: int
    round: str
    column: str
    value: str
    cause: str

    def __str__(self) -> str:
        place = f"line {self.line}" + (f" (round {printable(self.round[:40])})" if self.round else "")
        value = quoted(self.value) if self.value else "empty"
        return f"{place}, column {self.column}, {value}: {self.cause}" if self.column else f"{place}: {self.cause}"


class BadHandLog(Refused):
    def __init__(self, name: str, faults: list[Fault]) -> None:
        self.faults = sorted(faults)
        more = " or more" if len(faults) >= MOST_FAULTS_LISTED else ""
        self.headline = f"{name} is refused, for {count(len(faults), 'fault')}{more}:"
        super().__init__("bad_hand_log", "\n".join([self.headline, *(f"  {fault}" for fault in self.faults)]))


@contextmanager
def naming(name: str) -> Iterator[None]:
    """For what is wrong with a file as a whole."""
    try:
        yield
    except OSError as error:
        raise Refused("bad_file", f"Cannot read {name}: {error.strerror}.") from None
    except Refused as refusal:
        raise Refused(refusal.code, f"{name}: {refusal}") from None
