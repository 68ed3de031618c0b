"""Correcting the record of something that the cage has been counted since."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db.models import Q, Sum

from casino.money import Pence
from ledger.cage.locking import LockedCage
from ledger.journal import accounts
from ledger.journal.events import CageMoved
from ledger.models import Book, Entry, Posting

_EXPLANATIONS = Q(kind="cage", postings__account=accounts.OVER_SHORT)


@contextmanager
def explaining(cage: LockedCage | None, booked_at: datetime, *, reversed_cash: Pence = 0) -> Iterator[None]:
    """A count has already put the cage's book right, so a correction made inside must not move it a second time.

    If counts since `booked_at` found the same difference, the correction explains theirs and cancels it. The first
    count took over whatever came before it. `reversed_cash` is the wrong figure, if that was taken out earlier.
    """
    if cage is None:
        yield
        return
    cash, chips = cage.balances[accounts.CASH] + reversed_cash, cage.balances[accounts.CAGE_CHIPS]
    yield
    cash, chips = cage.balances[accounts.CASH] - cash, cage.balances[accounts.CAGE_CHIPS] - chips
    book = Book(pk=cage.book.id)
    if booked_at < Entry.objects.get(pk=book.entry_id(1)).at:
        moves = [CageMoved(purpose="inherited", cash=-cash, chips=-chips)]
    else:
        found = _unexplained_since(book, booked_at)
        moves = [
            CageMoved(purpose="explained", cash=-_shared(cash, found.get(accounts.CASH, 0))),
            CageMoved(purpose="explained", chips=-_shared(chips, found.get(accounts.CAGE_CHIPS, 0))),
        ]
    for move in moves:
        if move.cash or move.chips:
            cage.enter(move)


def is_explained(count: Entry) -> bool:
    """Whether a later correction has cancelled a difference that it found, which its reversal would cancel again."""
    later = Entry.objects.filter(_EXPLANATIONS, id__range=count.book.entry_ids(count.number + 1))
    out_in = count.postings.exclude(account=accounts.OVER_SHORT).values("account")
    return Posting.objects.filter(entry__in=later, account__in=out_in).exists()


def _unexplained_since(book: Book, moment: datetime) -> dict[str, Pence]:
    counts = Q(kind="cage_count", reversal=None)
    entries = Entry.objects.filter(counts | _EXPLANATIONS, id__range=book.entry_ids(), at__gt=moment)
    return dict(Posting.objects.filter(entry__in=entries).values_list("account").annotate(Sum("amount")))


def _shared(corrected: Pence, found: Pence) -> Pence:
    """Only within a tenth of each other, so that a correction does not explain away an unrelated loss."""
    return corrected if 10 * abs(corrected - found) <= abs(corrected) else 0
