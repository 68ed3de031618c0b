"""What the cage holds and owes, and what it has done lately."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery

from casino.days.calendar import ONE_DAY
from casino.models import Casino
from casino.money import Pence
from ledger.journal import accounts
from ledger.journal.events import CageMoved, Event
from ledger.models import Book, Cage, Entry, Session, Table
from ledger.night.estimates import estimates_of

# The cage's side of these passes through the window. That of any other table's entry has its own count or slip.
_AT_THE_WINDOW = ("refill", "settle")
EARLY = timedelta(minutes=30)


class Holdings(NamedTuple):
    cash: Pence
    chips: Pence
    payouts_due: Pence
    in_floats: Pence
    owed_in_chips: Pence  # issued, and neither in the cage nor in a float
    is_estimate: bool  # as some floats are in play


def holdings(cage: Cage) -> Holdings:
    cash, chips, due, issued = (
        cage.balances.get(account, 0)
        for account in (accounts.CASH, accounts.CAGE_CHIPS, accounts.PAYOUTS_DUE, accounts.CHIPS_ISSUED)
    )
    in_floats = floats()
    is_estimate = Session.objects.filter(counted_at=None).exists()
    return Holdings(cash, chips, -due, in_floats, -issued - chips - in_floats, is_estimate)


def floats() -> Pence:
    """The chips on every table, as they were last counted or checked."""
    latest = Subquery(Session.objects.filter(table=OuterRef("pk")).order_by("-pk").values("pk")[:1])
    sessions = Session.objects.filter(pk__in=Table.objects.annotate(latest=latest).values("latest"))
    return sum(estimate.likely_float for estimate in estimates_of(sessions))


def cage_entries() -> QuerySet[Entry]:
    """From the latest."""
    book = Book.objects.filter(kind=Book.Kind.CAGE).first()
    return Entry.objects.filter(id__range=book.entry_ids()).order_by("-id") if book else Entry.objects.none()


def last_count() -> Entry | None:
    return cage_entries().filter(Q(kind="cage_count", reversal=None) | Q(number=1)).first()


def count_is_due(shift_began: datetime) -> bool:
    """A count made just before a change of shift is that change's."""
    count = last_count()
    return count is not None and count.at < shift_began - EARLY


def is_uncounted_since(day: date) -> bool:
    """Whether its window has done any of that day's business since a count that was not at the day's end."""
    count, day_ends = last_count(), Casino.get().calendar.start_of(day + ONE_DAY)
    if count is None or count.at >= day_ends - EARLY:
        return False
    since = cage_entries().filter(pk__gt=count.pk, kind="cage", booked_on__lte=day, reversal=None)
    return any(is_trade(entry.parsed.event) for entry in since.iterator())


def is_trade(event: Event) -> bool:
    """Whether a cashier did it at the window."""
    if not isinstance(event, CageMoved):
        return False
    return event.purpose in _AT_THE_WINDOW if event.book else event.purpose not in ("explained", "inherited")
