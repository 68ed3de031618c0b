"""The little that Pitbook asks of PostgreSQL directly."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import Any

import psycopg
from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper
from django.db.models import QuerySet, Sum

Parameters = Sequence[Any] | Mapping[str, Any]


class Lock(IntEnum):
    """Advisory locks."""

    MIGRATIONS = 0x917B0001
    GAMING_DAY = 0x917B0002  # shared by all that books an entry; exclusive to close the day
    IMPORT = 0x917B0003
    CAGE = 0x917B0004  # its book, and the serial numbers of its slips
    DEMO = 0x917B0005
    ROLL_UP = 0x917B0006
    RECONCILE = 0x917B0007
    EXPORT = 0x917B0008
    SUBMISSION = 0x917B0009
    RETRY = 0x917B000A
    USERNAMES = 0x917B000B
    FLAG_MAIL = 0x917B000C
    PLAYER = 0x917B000D  # one person's money for the day, or their comps
    RECORDS = 0x917B000E  # who the players are, and who is barred
    CASES = 0x917B000F
    FOLLOW = 0x917B0010  # weighing the evidence on people, which lies at several tables
    ACCOUNTS = 0x917B0011  # their codes, and the rates of duty
    MORNING_MAIL = 0x917B0012
    JOB = 0x917B0013  # a place among one machine's workers


def lock(which: Lock, *, shared: bool = False) -> None:
    """Until the transaction ends."""
    execute(f"SELECT pg_advisory_xact_lock{'_shared' if shared else ''}(%s)", [int(which)])


def keep_shared(which: Lock) -> None:
    """Until the connection closes."""
    execute("SELECT pg_advisory_lock_shared(%s)", [int(which)])


def try_lock(which: Lock) -> bool:
    """As `lock`, unless someone has it."""
    return execute("SELECT pg_try_advisory_xact_lock(%s)", [int(which)]).fetchone() == (True,)


def lock_one(which: Lock, number: int, *, wait: bool = True) -> bool:
    """Lock one of a family of things until the transaction ends."""
    taken = execute(f"SELECT pg_{'' if wait else 'try_'}advisory_xact_lock(%s)", [_key(which, number)]).fetchone()
    return taken != (False,)


def number_for(name: str) -> int:
    """Two names may happen to share a lock, and then only take turns."""
    return zlib.crc32(name.encode(errors="replace"))


def lock_named(which: Lock, name: str) -> None:
    lock_one(which, number_for(name))


@contextmanager
def claimed(which: Lock, number: int, *, wait: bool = False) -> Iterator[bool]:
    """Hold one of a family of things across transactions. If the process dies, PostgreSQL lets go for it."""
    key = [_key(which, number)]
    taken = execute(f"SELECT pg_{'' if wait else 'try_'}advisory_lock(%s)", key).fetchone() != (False,)
    try:
        yield taken
    finally:
        if taken:
            execute("SELECT pg_advisory_unlock(%s)", key)


def _key(which: Lock, number: int) -> int:
    return (which & 0xFFFFFF) << 32 | number & 0xFFFFFFFF


def total(rows: QuerySet[Any], amount: Any = "amount") -> int:
    return int(rows.aggregate(sum=Sum(amount, default=0))["sum"])


def execute(statement: str, parameters: Parameters = ()) -> psycopg.Cursor[Any]:
    """Run a prepared statement on Django's connection. Planning costs more than a round's queries do."""
    connection.ensure_connection()
    with connection.wrap_database_errors:
        return psycopg.Cursor(connection.connection).execute(statement, parameters, prepare=True)


def stream(statement: str, parameters: Parameters = (), *, size: int = 5000) -> Iterator[list[Any]]:
    """Rows in batches from a cursor on the server, so that memory stays flat. It is for use inside `snapshot`."""
    with connection.chunked_cursor() as cursor:
        _load_times_quickly(cursor)
        cursor.execute(statement, parameters)
        while rows := cursor.fetchmany(size):
            yield rows


def fetch_all(statement: str, parameters: Parameters) -> list[Any]:
    """For many rows. It is planned afresh, as the best plan depends on how many."""
    with connection.cursor() as cursor:
        _load_times_quickly(cursor)
        cursor.execute(statement, parameters)
        return list(cursor.fetchall())


def _load_times_quickly(cursor: CursorWrapper) -> None:
    """Django's loader is written in Python, and takes longer than all the rest of a row."""
    oid = psycopg.postgres.types["timestamptz"].oid
    cursor.cursor.adapters.register_loader(oid, psycopg.adapters.get_loader(oid, psycopg.pq.Format.TEXT))


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the casino as it stood at one instant, while play goes on."""
    outermost = not connection.in_atomic_block
    with transaction.atomic():
        if outermost:
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield
