"""Changing a session's figures once they have been signed for."""

from collections.abc import Iterator
from contextlib import contextmanager

from ledger.chips.counts import book_on_its_day, enter_count
from ledger.journal.reversals import reverse
from ledger.models import Session
from ledger.tables.locking import LockedTable


@contextmanager
def restating(table: LockedTable, session: Session, reason: str) -> Iterator[None]:
    """Change the session inside. If it has been counted, that count is reversed and booked afresh."""
    if session.count_entry is None:
        yield
        session.save()
        return
    of_its_rounds = session.counted_win - session.over - session.unrecorded
    book_on_its_day(table, session)
    reverse(table, reason, session.count_entry)
    yield
    enter_count(table, session, session.counted_win - of_its_rounds)
