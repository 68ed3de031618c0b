"""Changing a session's figures once they have been signed for."""

from collections.abc import Iterator
from contextlib import contextmanager

from ledger.chips.counts import book_on_its_day, enter_count
from ledger.journal.reversals import reverse
from ledger.models import Session
from ledger.tables.locking import LockedTable


@contextmanager
def restating(table: LockedTable, session: Session, reason: str, *, keeps_gap: bool = False) -> Iterator[None]:
    """Change the session inside. If it has been counted, that count is reversed and booked afresh.

    A change to its counted win is one to what the count found beyond its rounds, unless it `keeps_gap`.
    """
    if session.count_entry is None:
        yield
        session.save()
        return
    gap, counted_win = session.over + session.unrecorded, session.counted_win
    book_on_its_day(table, session)
    reverse(table, reason, session.count_entry)
    yield
    enter_count(table, session, gap if keeps_gap else gap + session.counted_win - counted_win)
