"""Counting a drop box, twice."""

from datetime import datetime

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from casino.models import Staff, first_open_day
from casino.money import Pence, plain
from casino.refusals import Conflict, Forbidden, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from ledger.journal import accounts, bookkeeping
from ledger.models import Book, DropCount, Posting, Round, Session, Slip
from ledger.tables.locking import LockedTable, lock_table


@transaction.atomic
def count_drop(session: Session, amount: Pence, *, by: Staff, now: datetime) -> str:
    """Record one count, and say what follows from it. Two that differ are both set aside."""
    by.require(Duty.KEEP_CAGE)
    if amount < 0:
        raise Refused("bad_amount", "A drop cannot be negative.", field="amount")
    with lock_table(session.table_id, now=now, by=by) as table:
        session.refresh_from_db()
        if session.closed_at is None or session.counted_at:
            raise Conflict(
                "not_countable", f"{session} is {'already counted' if session.counted_at else 'still open'}."
            )
        first = unmatched_count(session)
        if first and first.by == by:
            raise Forbidden("second_person", "You made the first count. The second needs another person.")
        DropCount.objects.create(session=session, amount=amount, by=by, at=now)
        if first is None:
            # The amount stays off the trail for now, where the second counter might read it.
            trail.record("Drop counted once", session, by=by, now=now)
            return "The first count is in. Another person makes the second, blind."
        counts = {"first": plain(first.amount), "second": plain(amount)}
        if first.amount != amount:
            trail.record("Drop counts differ", session, by=by, now=now, after=counts)
            return "The two counts differ, so neither stands. Count the box twice again."
        _book_count(table, session, amount, now)
        trail.record("Drop counted", session, by=by, now=now, after={**counts, "over": plain(session.over)})
        return "The counts agree, and the drop is booked."


def unmatched_count(session: Session) -> DropCount | None:
    counts = list(session.counts.all())
    return counts[-1] if len(counts) % 2 else None


def recorded_play(session: Session) -> Pence:
    """What the session's rounds and voids put on the table, by the journal."""
    book = Book.objects.get(table=session.table_id, kind=Book.Kind.TABLE)
    entries = book.entry_ids(session.first_entry, book.length if session.last_entry is None else session.last_entry)
    late = Round.objects.filter(table=session.table_id, source=Round.Source.LATE)
    # A late round goes by when it was played, wherever in the book it was entered.
    its_late = late.filter(played_at__gte=session.opened_at, played_at__lte=session.closed_at or timezone.now())
    chips = Posting.objects.filter(account=accounts.CHIPS)
    live = chips.filter(entry__id__range=entries).exclude(entry__kind__in=("transfer", "count"))
    parts = (live.exclude(entry__in=late.values("entry")), chips.filter(entry__in=its_late.values("entry")))
    return sum(part.aggregate(sum=Sum("amount", default=0))["sum"] for part in parts)


def on_the_books(session: Session) -> Pence:
    """What its float and its drop box should hold between them."""
    slips = _booked_slips(session)
    # A payout's fill went straight to the player, so it is a fill in the win but never was in the float.
    return session.opener_value + slips[Slip.Kind.FILL] - slips[Slip.Kind.CREDIT] + recorded_play(session)


def _booked_slips(session: Session) -> dict[str, Pence]:
    booked = session.slips.filter(state=Slip.State.BOOKED).order_by().values_list("kind").annotate(Sum("amount"))
    return dict.fromkeys(Slip.Kind.values, 0) | dict(booked)


def _book_count(table: LockedTable, session: Session, drop: Pence, now: datetime) -> None:
    _take_up_payouts(session)
    slips, expected = _booked_slips(session), on_the_books(session)
    session.fills, session.credits = slips[Slip.Kind.FILL] + slips[Slip.Kind.PAYOUT], slips[Slip.Kind.CREDIT]
    session.drop, session.over, session.counted_at = drop, session.closer_value + drop - expected, now
    table.batch.booked_on = first_open_day(session.gaming_day, table.state.last_closed)
    session.count_entry_id = table.record(session.as_counted(), bookkeeping.for_count(session.as_counted()))
    session.save()


def _take_up_payouts(session: Session) -> None:
    """Its own, and any that were released too late for the count of the session that won them."""
    payouts = Slip.objects.filter(table=session.table_id, session=None, at__lte=session.closed_at)
    for earlier in Session.objects.filter(table=session.table_id, counted_at=None, pk__lt=session.pk):
        payouts = payouts.exclude(at__range=(earlier.opened_at, earlier.closed_at))
    payouts.update(session=session)
