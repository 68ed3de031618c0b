"""The one reader of hand logs, for `score`, `import` and the upload page.

It goes through the file twice. The first pass learns how the file writes dates and money, and on
which row each round ends, so that the second can hand over each round and forget it.
"""

import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import time
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter, call
from pathlib import Path
from typing import Any, NoReturn
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from casino.codes import folded, plainly_spaced
from casino.days.calendar import Calendar
from casino.money import Pence
from casino.refusals import Refused, quoted
from games.cards import Cards, read_cards
from games.deals import Deal, Hand
from games.engines.engine import Engine
from games.notation import read_bet, read_decisions, read_outcome, read_playoff
from ledger.handlogs import bounds
from ledger.handlogs.amounts import AmountReader
from ledger.handlogs.cells import read_reference, read_seat, required, short, text_of, without_zeros
from ledger.handlogs.columns import (
    COLUMNS,
    Cell,
    money_cells,
)
from ledger.handlogs.faults import BadHandLog, Fault, naming
from ledger.handlogs.joining import LoggedRound as LoggedRound
from ledger.handlogs.joining import ReadRow, agreed, join
from ledger.handlogs.sheets import HandRows
from ledger.handlogs.times import TimeReader, same_minute

DATE_ORDERS = ("day-first", "month-first")
LONDON = Calendar(ZoneInfo("Europe/London"), time(6))
# A letter that was lost, or UTF-8 taken for Windows-1252.
_GARBLED = re.compile("\ufffd|[ÂÃÄÅÎÐ][\xa1-\xbf€‚ƒ„…†‡ˆ‰‹Œ•™›œ]")
_round_of = attrgetter("round")
_OUTCOME, _SHOE = COLUMNS.index("outcome"), COLUMNS.index("shoe")


@dataclass(frozen=True)
class Conventions:
    """What to assume where a file does not say, and what the user has said outright."""

    calendar: Calendar = LONDON
    usual_date_order: str = "day-first"
    date_order: str | None = None
    decimal_mark: str | None = None
    currency: str | None = None  # its symbol
    encoding: str | None = None

    def readers(self, time_reader: type[TimeReader] = TimeReader) -> tuple[AmountReader, TimeReader]:
        times = time_reader(self.calendar, usual_order=self.usual_date_order, order=self.date_order)
        return AmountReader(self.decimal_mark, self.currency), times


class HandLog:
    def __init__(self, path: Path, conventions: Conventions, *, name: str = "") -> None:
        self.name = name or str(path)
        self.rows_read = 0
        self._faults: list[Fault] = []
        self._notes: list[str] = []
        self._missed: set[str] = set()
        self._outcomes: set[str] = set()
        self._has_garbled_names = self._has_repeated_results = False
        self._amounts, self._times = conventions.readers()
        with naming(self.name):
            self._rows = HandRows(path, conventions.encoding, self._amounts)
            self._ends_round = self._survey()
        if not self._ends_round:
            self._notes.append("The file has a header, but no hands.")

    def __len__(self) -> int:
        return len(self._ends_round)

    @property
    def notes(self) -> list[str]:
        """What was assumed or passed over, for the user to check."""
        return [
            *dict.fromkeys(self._rows.notes + self._notes),
            *sorted(self._times.notes),
            *self._amounts.notes.values(),
        ]

    @property
    def has_faults(self) -> bool:
        return bool(self._faults)

    def rounds(self) -> Iterator[LoggedRound]:
        """Each round that could be read. Call `raise_faults` once they have all been dealt with."""
        readers = self._readers()
        begun: dict[tuple[str, str], list[ReadRow | None]] = {}
        for (line, cells), is_last in zip(self._rows, self._ends_round, strict=False):
            self.rows_read += 1
            key = _key(cells[2], cells[0])
            begun.setdefault(key, []).append(self._read(line, cells, readers))
            if is_last:
                yield from self._rounds_of(begun.pop(key))
        # Only rounds whose keys hashed alike are left.
        for entries in begun.values():
            yield from self._rounds_of(entries)
        if self.rows_read != len(self):
            raise Refused("bad_file", f"{self.name} changed while it was being read.")

    def deal_for(self, round: LoggedRound, engine: Engine) -> Deal:
        """The round as its game takes it. Any other game ignores `outcome` and `shoe`, which may be the user's own."""
        deal = round.deal
        if engine.outcomes:
            self._rows.require_once("outcome")
            deal = replace(deal, outcome=self._outcome_of(round, engine))
        if engine.has_shoe:
            self._rows.require_once("shoe")
            deal = replace(deal, shoe=_agreed(round, "shoe", lambda row: read_reference(row.cells[_SHOE])))
        if engine.takes_bare_results:
            laid = (
                hand for hand in deal.hands if replace(hand, player="", result=hand.result or None) != Hand(hand.seat)
            )
            deal = replace(deal, hands=tuple(laid))
        return engine.placed(deal)

    def raise_faults(self) -> None:
        if self._faults:
            raise BadHandLog(self.name, self._faults)

    def refuse(self, round: LoggedRound, refusal: Refused) -> None:
        """Put a refusal of a round down to its row and column."""
        column = refusal.field if refusal.field in COLUMNS else ""
        rows = [row for row in reversed(round.rows) if row.seat == refusal.seat] or round.rows
        if named := [row for row in rows if refusal.bet and sorted(row.bet_on.split()) == sorted(refusal.bet.split())]:
            row, column = named[0], "stake" if refusal.code == "bad_stake" else "bet_on"
        elif isinstance(refusal, _InARow):
            row = refusal.row
        else:
            telling = (row for row in rows if column and text_of(row.cells[COLUMNS.index(column)]))
            row = next((row for row in telling if column != "stake" or not row.bet_on), rows[0])
        if column not in self._rows.absent:
            self._fault(row.line, row.cells, column, refusal.message)
        elif column not in self._missed:
            self._missed.add(column)
            cause = f"The header has no column {column}, which line {row.line} needs. {refusal}"
            self._faults.append(Fault(self._rows.header_line, "", "", "", cause))

    def _survey(self) -> bytearray:
        keys, survey_amounts = array("q"), lru_cache(4096)(lambda cells: [*map(self._amounts.survey, cells)])
        played_at: Cell = ""
        for line, cells in self._rows:
            if len(keys) == bounds.MOST_ROWS:
                raise Refused("too_large", f"There are more than the {bounds.MOST_ROWS:,} rows allowed. Split the log.")
            keys.append(hash(_key(cells[2], cells[0])))
            survey_amounts(money_cells(cells))
            if cells[1] != played_at:
                self._times.survey(line, played_at := cells[1])
            if (outcome := cells[_OUTCOME]) and len(self._outcomes) < 1000:
                self._outcomes.add(read_outcome(text_of(outcome)))
        return _last_of_each(keys)

    def _readers(self) -> list[Callable[[Cell], Any]]:
        def repetitive(reader: Callable[[Cell], Any]) -> Callable[[Cell], Any]:
            return lru_cache(4096)(lambda cell: reader(short(cell)))

        def cards(cell: Cell) -> Cards:
            return read_cards(str(short(cell)))

        amount, person = repetitive(self._amounts.read), repetitive(self._person)
        on_each_row = lru_cache(4)  # of a round
        return [
            on_each_row(required(read_reference)),
            on_each_row(required(lambda cell: self._times.read(short(cell)))),
            repetitive(required(read_reference)),
            repetitive(required(lambda cell: read_reference(cell).lower())),
            repetitive(read_seat),
            *(amount, amount, cards, on_each_row(cards)),
            repetitive(lambda cell: read_decisions(str(cell))),
            repetitive(lambda cell: read_playoff(str(cell).strip(" -"))),
            *(repetitive(self._meter), amount, person, person),
            repetitive(lambda cell: read_bet(text_of(cell).strip("-"))),
        ]

    def _person(self, cell: Cell) -> str:
        name = plainly_spaced(read_reference(cell))
        if _GARBLED.search(name) and not self._has_garbled_names:
            self._has_garbled_names = True
            self._notes.append(f"Check the names: {quoted(name)} looks as if an earlier program had garbled it.")
        return name

    def _meter(self, cell: Cell) -> Pence | None:
        if (meter := self._amounts.read(cell)) and meter < 0:
            raise Refused("bad_amount", "A meter cannot be negative.")
        return meter or None

    def _read(self, line: int, cells: Sequence[Cell], readers: list[Callable[[Cell], Any]]) -> ReadRow | None:
        try:
            values: list[Any] = [*map(call, readers, cells), line, cells]
        except Refused:
            self._list_faults(line, cells, readers)
            return None
        return ReadRow(*values)

    def _list_faults(self, line: int, cells: Sequence[Cell], readers: list[Callable[[Cell], Any]]) -> None:
        for column, read, cell in zip(COLUMNS, readers, cells, strict=False):
            try:
                read(cell)
            except Refused as refusal:
                self._fault(line, cells, column, refusal.message)

    def _rounds_of(self, entries: list[ReadRow | None]) -> Iterator[LoggedRound]:
        """Rows of `0041` and `41` are one round if they share a minute, and otherwise two."""
        rows = [*filter(None, entries)]
        references = dict.fromkeys(map(_round_of, rows))
        if len(rows) < len(entries):
            rounds = []
        elif len(references) == 1 or all(same_minute(row.played_at, rows[0].played_at) for row in rows):
            rounds = [rows]
        else:
            rounds = [[row for row in rows if row.round == reference] for reference in references]
        return filter(None, map(self._join, rounds))

    def _join(self, rows: list[ReadRow]) -> LoggedRound | None:
        faults = len(self._faults)
        round = join(rows, self._complain)
        if len(rows) > len(round.deal.hands) and not self._has_repeated_results:
            self._note_repeated_results(rows)
        return round if len(self._faults) == faults else None

    def _note_repeated_results(self, rows: list[ReadRow]) -> None:
        told = [row for row in rows if row.result]
        for first, second in (pair for pair in pairwise(told) if pair[0].seat == pair[1].seat):
            self._has_repeated_results = True
            both = f"Lines {first.line} and {second.line} give one hand's result twice."
            self._notes.append(f"{both} It is read as the net of the whole hand, and not of each bet.")
            return

    def _complain(self, row: ReadRow, column: str, cause: str) -> None:
        self._fault(row.line, row.cells, column, cause)

    def _outcome_of(self, round: LoggedRound, engine: Engine) -> str:
        outcome = _agreed(round, "outcome", lambda row: read_outcome(text_of(row.cells[_OUTCOME])))
        for twin in (each for each in engine.outcomes if each != outcome == without_zeros(each)):
            if twin not in self._outcomes:
                doubt = f"The log has the outcome {outcome} and never {twin}, which a spreadsheet saves as {outcome}."
                if any(isinstance(row.cells[_OUTCOME], float) for row in round.rows):
                    raise Refused("bad_outcome", f"{doubt} Check it, and keep the column as text.", field="outcome")
                if (note := f"{doubt} Check those rounds.") not in self._notes:
                    self._notes.append(note)
        return outcome

    def _fault(self, line: int, cells: Sequence[Cell], column: str, cause: str) -> None:
        value = text_of(cells[COLUMNS.index(column)])[:200] if column else ""
        self._faults.append(Fault(line, text_of(cells[0])[:200], column, value, cause))
        if len(self._faults) >= bounds.MOST_FAULTS_LISTED:
            raise BadHandLog(self.name, self._faults)


class _InARow(Refused):
    def __init__(self, row: ReadRow, column: str, cause: str) -> None:
        super().__init__("bad_hand_log", cause, field=column)
        self.row = row


def _agreed(round: LoggedRound, column: str, read: Callable[[ReadRow], str]) -> str:
    def complain(row: ReadRow, column: str, cause: str) -> NoReturn:
        raise _InARow(row, column, cause)

    def read_or_complain(row: ReadRow) -> str:
        try:
            return read(row)
        except Refused as refusal:
            complain(row, column, refusal.message)

    return str(agreed(round.rows, column, complain, read=read_or_complain))


def _last_of_each(keys: "array[int]") -> bytearray:
    """For each row, whether no later row has its key."""
    import numpy as np

    ends = np.zeros(len(keys), dtype=np.uint8)
    ends[np.unique(np.frombuffer(keys, dtype=np.int64)[::-1], return_index=True)[1]] = 1
    return bytearray(ends[::-1])


@lru_cache(16)
def _key(table: Cell, round: Cell) -> tuple[str, str]:
    return _table_key(table), without_zeros(text_of(round))


@lru_cache(4096)
def _table_key(table: Cell) -> str:
    return folded(text_of(table))
