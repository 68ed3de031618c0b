"""The lock under which a table changes, and the writing of those changes.

Locks are taken in one order everywhere: approval, gaming day, table, pool, player, cage.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property

from django.db import transaction
from msgspec.structs import replace

from casino import sql
from casino.codes import folded
from casino.models import Staff, first_open_day
from ledger.cage.locking import LockedCage
from ledger.jackpots.meter import LockedPool
from ledger.journal import accounts, movements
from ledger.journal.batch import Batch, LockedBook
from ledger.journal.events import Event, Plain, Postings, write_line
from ledger.players.exchanges import keep_exchange
from ledger.players.gate import admit
from ledger.tables.state import Play, TableState, read_table

LOCK_TIMEOUT = "2s"

_LOCK = f"""
WITH day AS MATERIALIZED (
    SELECT set_config('lock_timeout', '{LOCK_TIMEOUT}', true), pg_advisory_xact_lock_shared({sql.Lock.GAMING_DAY:d})
)
UPDATE ledger_book SET turn = turn + 1 FROM day WHERE table_id = %s AND kind = %s RETURNING id, name, length, head
"""


def lock_book(table_id: int, kind: str) -> LockedBook:
    return LockedBook(*next(sql.execute(_LOCK, [table_id, kind])))


def lock_books(table_ids: Iterable[int]) -> None:
    """For work on several tables, which must have them all before it takes the cage."""
    for table_id in sorted(table_ids):
        lock_book(table_id, "table")


class LockedTable:
    """A locked table and the batch of what is being done to it."""

    def __init__(self, book: LockedBook, state: TableState, *, now: datetime, by: str) -> None:
        self.book = book
        self.state = state
        self.batch = Batch(now=now, booked_on=first_open_day(state.calendar.day_of(now), state.last_closed), by=by)
        self.once_written: list[Callable[[], object]] = []
        self.witness = ""  # whoever else counted or signed, for the cage's book
        self._pools: dict[str, LockedPool] = {}
        self._as_read = (state.credit, dict(state.seats), state.play)

    def record(self, event: Event, postings: Postings) -> int:
        self.state.credit -= postings.get(accounts.CREDIT, 0)
        entry_id = self.batch.record(self.book, event, postings)
        if (amount := postings.get(accounts.CAGE)) and self.cage:
            side = movements.cages_side(self.book.name, self.book.length, event, amount)
            self.cage.enter(replace(side, witness=self.witness))
        return entry_id

    def enter(self, event: Plain) -> int:
        entry_id = self.record(event, movements.postings_of(event))
        keep_exchange(self.batch, entry_id, event, self.state.id, self.state.calendar.day_of(self.batch.now))
        return entry_id

    def admit(self, player: str, to: str, seat: int | None = None) -> None:
        if self.state.barred:
            admit(player, f"{to} at {self.state.code}", self.batch.now, barred=self.state.barred, seat=seat)

    def hold(self) -> None:
        """Play calls this before it writes outside the batch, as a `SeenTable` has no lock or transaction till then."""

    @cached_property
    def cage(self) -> LockedCage | None:
        """None until the cage has had its first count."""
        self.hold()
        return LockedCage.lock(self.batch)

    def pool(self, code: str) -> LockedPool:
        if code not in self._pools:
            self.hold()
            self._pools[code] = LockedPool.lock(code)
        return self._pools[code]

    def write(self) -> None:
        state, batch = self.state, self.batch
        credit, seats, play = self._as_read
        if (state.credit, state.seats) != (credit, seats):
            update = "UPDATE ledger_table SET credit = %s, seats = %s, seated = %s::text[] WHERE id = %s"
            seated = [folded(player) for player in state.seats.values() if player]
            batch.also(update, state.credit, write_line(state.seats).decode(), seated, state.id)
        if state.play is not play:
            self._save_play(state.play)
        for pool in self._pools.values():
            pool.save(batch)
        if cage := vars(self).get("cage"):
            cage.save()
        self._send()
        for step in self.once_written:
            step()

    def _send(self) -> None:
        self.batch.write()

    def _save_play(self, play: Play | None) -> None:
        if play is None:
            self.batch.also("DELETE FROM ledger_openround WHERE table_id = %s", self.state.id)
            return
        self.batch.also(
            """INSERT INTO ledger_openround
                (table_id, reference, version_id, began_at, touched_at, dealer, pool_id, cap, deal, decks, course)
            VALUES (%s, %s, %s, %s, %s, %s, (SELECT id FROM ledger_pool WHERE code = %s), %s, %s, %s, %s)
            ON CONFLICT (table_id) DO UPDATE SET reference = excluded.reference, version_id = excluded.version_id,
                began_at = excluded.began_at, touched_at = excluded.touched_at, dealer = excluded.dealer,
                pool_id = excluded.pool_id, cap = excluded.cap, deal = excluded.deal, decks = excluded.decks,
                course = excluded.course""",
            *(self.state.id, play.reference, play.version.id, play.began_at, play.touched_at, play.dealer, play.pool),
            *(play.cap, *(write_line(part).decode() for part in (play.deal, play.decks, play.course))),
        )


@contextmanager
def lock_table(
    table_id: int,
    *,
    now: datetime,
    by: Staff | None = None,
    at: datetime | None = None,
    book: str = "table",
    players: Iterable[str] = (),
) -> Iterator[LockedTable]:
    """All that is done to the table inside is written at the end, or none of it is. `players` are to pass its gate."""
    with transaction.atomic(savepoint=False):
        locked = lock_book(table_id, book)
        # A statement of its own: one that had waited for the lock would still see what was there before the wait.
        table = LockedTable(locked, read_table(table_id, at or now, players), now=now, by=by.username if by else "")
        yield table
        table.write()
