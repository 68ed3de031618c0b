"""The lock under which the cage changes. It is the last that is taken."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Self

from django.db import transaction

from casino import sql
from casino.models import Casino, Staff
from casino.money import Pence
from casino.refusals import Conflict
from ledger.cage.models import Cage
from ledger.journal import accounts, movements
from ledger.journal.batch import Batch, LockedBook
from ledger.journal.events import Plain, nonzero, write_line
from ledger.players.exchanges import changed_in, keep_exchange


class LockedCage:
    def __init__(self, cage: Cage, batch: Batch) -> None:
        book = cage.book
        self.book, self.batch = LockedBook(book.pk, book.name, book.length, book.head), batch
        self.balances = Counter(cage.balances)

    @classmethod
    def lock(cls, batch: Batch) -> Self | None:
        """Not a row's lock, as a table's entry must also wait for a first count that has yet to commit."""
        sql.lock(sql.Lock.CAGE)
        cage = Cage.objects.select_related("book").first()
        return cls(cage, batch) if cage else None

    def enter(self, event: Plain) -> int:
        postings = movements.postings_of(event)
        self.balances.update(postings)
        entry_id = self.batch.record(self.book, event, postings)
        if changed_in(event):
            keep_exchange(self.batch, entry_id, event, None, Casino.get().calendar.day_of(self.batch.now))
        return entry_id

    def require(self, account: str, amount: Pence) -> None:
        """The books' own figure is never told, so that a count is not made to fit it."""
        if account != accounts.BANK and amount > self.balances[account]:
            what, money = "cash" if account == accounts.CASH else "chips", Casino.get().money(amount)
            cause = f"{money} is more than the cage has in {what}, by its book. If the book is wrong, count the cage."
            raise Conflict("cage_short", cause, field="amount")

    def save(self) -> None:
        self.batch.also("UPDATE ledger_cage SET balances = %s", write_line(nonzero(self.balances)).decode())


def new_batch(*, by: Staff, now: datetime) -> Batch:
    sql.lock(sql.Lock.GAMING_DAY, shared=True)
    return Batch(now=now, booked_on=Casino.get().open_day(now), by=by.username)


def started(cage: LockedCage | None) -> LockedCage:
    if cage is None:
        raise Conflict("no_cage", "The cage has no book yet. Two cashiers start it with a first count.")
    return cage


@contextmanager
def lock_cage(*, by: Staff, now: datetime) -> Iterator[LockedCage]:
    """For what happens at the cage alone. What a table shares in goes through that table's lock."""
    with transaction.atomic(savepoint=False):
        cage = started(LockedCage.lock(new_batch(by=by, now=now)))
        yield cage
        cage.save()
        cage.batch.write()
