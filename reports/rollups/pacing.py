"""How much of the roll-up a page can wait for, and what the job takes up when there is much to do."""

from datetime import datetime, timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum

from casino.models import Casino
from ledger.journal.models import BOOK_SPAN
from ledger.models import Book, Cabinet, Entry
from reports.rollups.sweep import books_behind, catch_up

MACHINES_WAIT = timedelta(minutes=5)
QUICK = 5000  # entries that a page can wait for
A_BOOK = 30  # taking one up counts as this many more


def has_backlog() -> bool:
    """Too long a one for a page to wait for."""
    return not _is_quick(books_behind())


def is_far_behind(now: datetime) -> bool:
    """As after an upgrade or a rebuild. No machine waits this long for its turn."""
    return books_behind().filter(_next_entry_is(at__lt=now - 2 * MACHINES_WAIT)).exists()


def catch_up_if_quick(now: datetime) -> bool:
    """For the accounts of earlier days. Many machines are never all rolled up, so their open day may be left out."""
    books = books_behind()
    if not _is_quick(books):
        books = _but_for_machines(booked_on__gte=Casino.get().open_day(now))
        if not _is_quick(books):
            return False
    catch_up(books, now)
    return True


def books_due(now: datetime) -> QuerySet[Book]:
    """Where many machines are being played, each gathers a batch that is worth taking it up for."""
    return _but_for_machines(at__gt=now - MACHINES_WAIT) if has_backlog() else books_behind()


def _but_for_machines(**next_entry_is: object) -> QuerySet[Book]:
    machines = Q(kind=Book.Kind.TABLE, table__in=Cabinet.objects.values("table"))
    return books_behind().exclude(machines & _next_entry_is(**next_entry_is))


def _next_entry_is(**such: object) -> Exists:
    its_id = OuterRef("pk") * BOOK_SPAN + OuterRef("length") - OuterRef("behind") + 1
    return Exists(Entry.objects.filter(pk=its_id, **such))


def _is_quick(books: QuerySet[Book]) -> bool:
    work: int = books.aggregate(work=Sum(F("behind") + A_BOOK, default=0))["work"]
    return work <= QUICK
