"""Writing many rows at once, by COPY, while the next are being made."""

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import msgspec
import psycopg
from django.db import connection

from ledger.journal.rows import Row, Rows

# The thread needs Python's lock after each block that it sends, and by default would wait 5 ms for it.
_SWITCH_INTERVAL = 0.0005


class Copier:
    """It shares the caller's connection and transaction, so queries must be made inside `paused`."""

    def __init__(self, thread: ThreadPoolExecutor) -> None:
        self._thread = thread
        self._queued: list[tuple[type[Row], bytes]] = []
        self._copying: Future[None] | None = None

    def queue(self, rows: Rows) -> None:
        """They set off when the next pause ends."""
        self._queued += [(kind, _as_csv(some)) for kind, some in rows.items()]

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._wait()
        yield
        self._copying, self._queued = self._thread.submit(_copy, connection.connection, self._queued), []

    def finish(self) -> None:
        with self.paused():
            pass
        self._wait()

    def _wait(self) -> None:
        if self._copying:
            with connection.wrap_database_errors:
                self._copying.result()


@contextmanager
def copier() -> Iterator[Copier]:
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    try:
        with ThreadPoolExecutor(1) as thread:
            yield (copying := Copier(thread))
            copying.finish()
    finally:
        sys.setswitchinterval(usual)


def _as_csv(rows: Sequence[Row]) -> bytes:
    """Without its brackets, a JSON array is CSV that escapes by backslash, and msgspec writes it fastest.

    That holds for any text without control characters, which the reader of hand logs refuses.
    """
    arrays = msgspec.json.Encoder().encode_lines(map(msgspec.structs.astuple, rows))
    return arrays[1:-2].replace(b"]\n[", b"\n")


def _copy(database: psycopg.Connection[Any], tables: list[tuple[type[Row], bytes]]) -> None:
    for kind, text in tables:
        statement = f"COPY {kind.into} ({kind.columns()}) FROM STDIN (FORMAT csv, ESCAPE '\\')"
        with database.cursor().copy(statement) as copy:
            copy.write(text)
