"""What is wrong with a hand log, row by row."""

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
