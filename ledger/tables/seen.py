"""Play in two trips to PostgreSQL: a read with no lock, and a write that commits itself.

The write begins by claiming the table. That takes its locks, and fails if anything has come between: whoever else
locks the table takes a turn of its book, and the claim also looks at the last closed day and at the players' bars.

Work is done again only when it was overtaken, and never for what it turned out to need. The server shuffles afresh
each time, so a second go for every large win would be a second deal for every large win.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from typing import NamedTuple

from django.db import OperationalError, connection, transaction
from psycopg.errors import SerializationFailure

from casino import sql
from casino.codes import folded
from ledger.journal.batch import LockedBook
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

    def __init__(self, sight: Sight, players: Iterable[str], until_written: ExitStack) -> None:
        super().__init__(sight.book, sight.state, now=sight.at, by="")
        keys = [folded(player) for player in players if player]
        self._claim = sight.book.id, sight.turn, sight.state.last_closed, keys, sight.at
        self._until_written, self._is_held = until_written, False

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
def as_seen(sight: Sight, players: Iterable[str] = ()) -> Iterator[LockedTable]:
    """As `lock_table`, but it may raise Overtaken."""
    try:
        with ExitStack() as until_written:
            if connection.in_atomic_block:  # which a claim that fails must not spoil
                until_written.enter_context(transaction.atomic())
            yield (table := SeenTable(sight, players, until_written))
            table.write()
    except OperationalError as error:
        if isinstance(error.__cause__, SerializationFailure):
            raise Overtaken from None
        raise
