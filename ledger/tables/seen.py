"""Play in two trips to PostgreSQL: a read with no lock, and a write that commits itself.

The write begins by claiming the table. That takes its locks, and fails if anything has come between: whoever else
locks the table takes a turn of its book, and the claim also looks at the last closed day and at the players' bars.

Work is done again only when it was overtaken, and never for what it turned out to need. The server shuffles afresh
each time, so a second go for every large win would be a second deal for every large win.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from typing import NamedTuple

from django.db import OperationalError, connection, transaction
from psycopg.errors import SerializationFailure

from casino import sql
from casino.codes import folded
from casino.refusals import Refused
from ledger.journal.batch import LockedBook
from ledger.models import Bar
from ledger.players import gate
from ledger.tables.locking import LockedTable
from ledger.tables.state import TableState

_CLAIM = "pitbook_claim(%s, %s, %s, %s::text[], %s)"


class Overtaken(Exception):
    """Nothing was written, as the table has changed since it was seen."""


class Sight(NamedTuple):
    """A table and its book at one instant. It serves for one piece of work."""

    at: datetime
    state: TableState
    book: LockedBook
    turn: int


class SeenTable(LockedTable):
    """It is locked only as it writes, unless its work needs a pool, the cage or an approval."""

    def __init__(self, sight: Sight, until_written: ExitStack) -> None:
        super().__init__(sight.book, sight.state, now=sight.at, by="")
        self.let_in: list[str] = []  # the keys of players whose bars the claim is to look at
        self._claim = sight.book.id, sight.turn, sight.state.last_closed, self.let_in, sight.at
        self._until_written, self._is_held = until_written, False

    def admit(self, player: str, to: str, seat: int | None = None) -> None:
        if self._is_held:
            gate.admit(player, f"{to} at {self.state.code}", self.batch.now, seat=seat)
        elif player:
            super().admit(player, to, seat)
            self.let_in.append(folded(player))

    def hold(self) -> None:
        if not self._is_held:
            self._until_written.enter_context(transaction.atomic(savepoint=False))
            sql.execute(f"SELECT {_CLAIM}", self._claim)
            self._is_held = True

    def _send(self) -> None:
        if self.once_written:
            self.hold()
        if self._is_held:
            self.batch.write()
        else:
            self.batch.write(_CLAIM, *self._claim)


@contextmanager
def as_seen(sight: Sight) -> Iterator[LockedTable]:
    """As `lock_table`, but it may raise Overtaken."""
    table = SeenTable(sight, until_written := ExitStack())
    try:
        with until_written:
            if connection.in_atomic_block:  # which a claim that fails must not spoil
                until_written.enter_context(transaction.atomic())
            yield table
            table.write()
    except Refused:
        if Bar.objects.at(sight.at).filter(key__in=table.let_in).exists():
            raise Overtaken from None  # the gate comes before whatever else was wrong, and keeps a record
        raise
    except OperationalError as error:
        if isinstance(error.__cause__, SerializationFailure):
            raise Overtaken from None
        raise
