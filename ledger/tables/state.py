"""A table as it stands, read in one statement, and the lock under which it changes.

Locks are taken in one order everywhere: approval, gaming day, table, pool, slip serials.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import msgspec
from django.db import transaction

from casino import sql
from casino.days.calendar import Calendar
from casino.models import Staff, first_open_day
from casino.money import Pence
from casino.refusals import Conflict
from games.catalogue import engine_for
from games.deals import Deal
from games.engines.engine import Engine
from games.paytables.files import stored_paytable
from ledger.jackpots.meter import LockedPool
from ledger.journal import accounts
from ledger.journal.batch import Batch, LockedBook
from ledger.journal.events import Event, Postings, Version, write_line

LOCK_TIMEOUT = "2s"

_LOCK = f"""
WITH day AS MATERIALIZED (
    SELECT set_config('lock_timeout', '{LOCK_TIMEOUT}', true), pg_advisory_xact_lock_shared({sql.Lock.GAMING_DAY:d})
)
SELECT b.id, b.name, b.length, b.head FROM day, ledger_book b
WHERE b.table_id = %s AND b.kind = %s FOR NO KEY UPDATE OF b
"""

# A statement of its own: one that had waited for the lock would still see what was there before the wait.
_READ = """
SELECT to_json(state)::text FROM (
    SELECT t.id, t.code, t.dealt_by, t.opened_at, t.seats, t.credit, c.cap, c.time_zone, c.day_starts,
        (SELECT max(day) FROM casino_closedday) AS last_closed,
        coalesce((SELECT username FROM casino_staff WHERE id = t.dealer_id), '') AS dealer,
        (SELECT code FROM ledger_pool WHERE id = t.pool_id) AS pool,
        (SELECT to_json(v) FROM (
            SELECT id, number, digest, source FROM games_paytableversion
            WHERE paytable_id = t.paytable_id AND in_force_from <= %(at)s ORDER BY in_force_from DESC LIMIT 1
        ) v) AS version,
        (SELECT coalesce(json_object_agg(wager, ARRAY[minimum, maximum]), '{}') FROM (
            SELECT DISTINCT ON (wager) wager, minimum, maximum FROM ledger_limit
            WHERE table_id = t.id AND starts_at <= %(at)s ORDER BY wager, starts_at DESC, id DESC
        ) l) AS limits,
        (SELECT to_json(o) FROM (
            SELECT reference, began_at, touched_at, dealer, deal, decks,
                (SELECT code FROM ledger_pool WHERE id = r.pool_id) AS pool,
                (SELECT to_json(v) FROM games_paytableversion v WHERE id = r.version_id) AS version
            FROM ledger_openround r WHERE table_id = t.id
        ) o) AS play
    FROM ledger_table t, casino_casino c WHERE t.id = %(table)s AND c.id = 1
) state
"""


class InForce(msgspec.Struct, frozen=True):
    """A paytable version."""

    id: int
    number: int
    digest: str
    source: str

    @property
    def engine(self) -> Engine:
        return engine_for(stored_paytable(self.source))

    @property
    def stamp(self) -> Version:
        return Version(stored_paytable(self.source).name, self.number, self.digest)


class Play(msgspec.Struct, frozen=True):
    """A round that has begun."""

    reference: str
    version: InForce
    began_at: datetime
    touched_at: datetime
    dealer: str
    pool: str | None
    deal: Deal
    decks: tuple[str, ...] = ()


class TableState(msgspec.Struct):
    id: int
    code: str
    dealt_by: str
    opened_at: datetime | None
    seats: dict[int, str]
    credit: Pence
    dealer: str
    pool: str | None
    version: InForce
    limits: dict[str, tuple[Pence, Pence]]
    play: Play | None
    cap: Pence
    time_zone: str
    day_starts: time
    last_closed: date | None

    @property
    def calendar(self) -> Calendar:
        return Calendar(ZoneInfo(self.time_zone), self.day_starts)

    @property
    def server_deals(self) -> bool:
        return self.dealt_by == "server"

    @property
    def is_machine(self) -> bool:
        return self.version.engine.is_machine

    @property
    def till(self) -> str:
        return accounts.CREDIT if self.is_machine else accounts.CHIPS

    def require_open(self) -> None:
        if self.opened_at is None:
            raise Conflict("table_closed", f"{self.code} is closed.")

    def require_no_round(self) -> None:
        if self.play:
            raise Conflict("round_open", f"No more bets: round {self.play.reference} is still open at {self.code}.")

    def has_stayed_open_since(self, moment: datetime) -> bool:
        return self.opened_at is not None and self.opened_at <= moment


_decode = msgspec.json.Decoder(TableState).decode


def read_table(table_id: int, at: datetime) -> TableState:
    """With the paytable version and limits that are in force `at` that time."""
    return _decode(next(sql.execute(_READ, {"table": table_id, "at": at}))[0])


def lock_book(table_id: int, kind: str) -> LockedBook:
    return LockedBook(*next(sql.execute(_LOCK, [table_id, kind])))


class LockedTable:
    """A locked table and the batch of what is being done to it."""

    def __init__(self, book: LockedBook, state: TableState, *, now: datetime, by: str) -> None:
        self.book = book
        self.state = state
        self.batch = Batch(now=now, booked_on=first_open_day(state.calendar.day_of(now), state.last_closed), by=by)
        self.once_written: list[Callable[[], object]] = []
        self._pools: dict[str, LockedPool] = {}
        self._as_read = (state.credit, dict(state.seats), state.play)

    def record(self, event: Event, postings: Postings) -> int:
        self.state.credit -= postings.get(accounts.CREDIT, 0)
        return self.batch.record(self.book, event, postings)

    def pool(self, code: str) -> LockedPool:
        if code not in self._pools:
            self._pools[code] = LockedPool.lock(code)
        return self._pools[code]

    def write(self) -> None:
        state, batch = self.state, self.batch
        credit, seats, play = self._as_read
        if (state.credit, state.seats) != (credit, seats):
            update = "UPDATE ledger_table SET credit = %s, seats = %s WHERE id = %s"
            batch.also(update, state.credit, write_line(state.seats).decode(), state.id)
        if state.play is not play:
            self._save_play(state.play)
        for pool in self._pools.values():
            pool.save(batch)
        batch.write()
        for step in self.once_written:
            step()

    def _save_play(self, play: Play | None) -> None:
        if play is None:
            self.batch.also("DELETE FROM ledger_openround WHERE table_id = %s", self.state.id)
            return
        self.batch.also(
            """INSERT INTO ledger_openround
                (table_id, reference, version_id, began_at, touched_at, dealer, pool_id, deal, decks)
            VALUES (%s, %s, %s, %s, %s, %s, (SELECT id FROM ledger_pool WHERE code = %s), %s, %s)
            ON CONFLICT (table_id) DO UPDATE SET reference = excluded.reference, version_id = excluded.version_id,
                began_at = excluded.began_at, touched_at = excluded.touched_at, dealer = excluded.dealer,
                pool_id = excluded.pool_id, deal = excluded.deal, decks = excluded.decks""",
            *(self.state.id, play.reference, play.version.id, play.began_at, play.touched_at, play.dealer, play.pool),
            *(write_line(play.deal).decode(), write_line(play.decks).decode()),
        )


@contextmanager
def lock_table(
    table_id: int, *, now: datetime, by: Staff | None = None, at: datetime | None = None, book: str = "table"
) -> Iterator[LockedTable]:
    """All that is done to the table inside is written at the end, or none of it is."""
    with transaction.atomic(savepoint=False):
        locked = lock_book(table_id, book)
        table = LockedTable(locked, read_table(table_id, at or now), now=now, by=by.username if by else "")
        yield table
        table.write()
