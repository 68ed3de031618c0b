"""Moving a pool's meter."""

from dataclasses import dataclass

from casino import sql
from casino.money import Pence
from ledger.journal import bookkeeping
from ledger.journal.batch import Batch, LockedBook
from ledger.journal.events import JackpotMoved, PoolEntry

# Both rows are locked, so that after a wait both are read as the last writer left them.
_LOCK = """
SELECT p.id, p.meter, p.successor_id, b.id, b.name, b.length, b.head
FROM ledger_pool p JOIN ledger_book b ON b.pool_id = p.id WHERE p.code = %s FOR NO KEY UPDATE
"""


@dataclass
class LockedPool:
    id: int
    code: str
    meter: Pence
    successor_id: int | None
    book: LockedBook

    @classmethod
    def lock(cls, code: str) -> "LockedPool":
        pool_id, meter, successor_id, *book = next(sql.execute(_LOCK, [code]))
        return cls(pool_id, code, meter, successor_id, LockedBook(*book))

    def move(self, move: JackpotMoved, batch: Batch) -> PoolEntry:
        if bookkeeping.moves_pool(move):
            batch.record(self.book, move, bookkeeping.for_jackpot(move))
            self.meter += move.change
        return PoolEntry(self.code, self.book.length)

    def save(self, batch: Batch) -> None:
        batch.also("UPDATE ledger_pool SET meter = %s WHERE id = %s", self.meter, self.id)
