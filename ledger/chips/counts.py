"""Counting a drop box, twice."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

import msgspec
from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from casino import sql
from casino.days.calendar import ONE_DAY
from casino.models import Staff, first_open_day
from casino.money import LARGEST_AMOUNT, Pence, plain
from casino.refusals import Conflict, Forbidden, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from ledger.chips.models import Box
from ledger.journal import accounts
from ledger.models import Book, DropCount, Posting, Round, Session, Slip, Wager
from ledger.tables.locking import LockedTable, lock_table

FIRST_IS_IN = "The first count is in. Another person makes the second, blind."
THEY_DIFFER = "The two counts differ, so neither stands. Count it twice again."
DROP_IS_BOOKED = "The counts agree, and the drop is booked."


class Pairing(NamedTuple):
    """What came of one person's count."""

    first: DropCount | None  # the other of its pair, if it is the second
    agrees: bool

    @property
    def witness(self) -> str:
        return self.first.by.username if self.first else ""

    def in_words(self, when_agreed: str) -> str:
        return when_agreed if self.agrees else THEY_DIFFER if self.first else FIRST_IS_IN


@transaction.atomic
def count_drop(session: Session, found: Box | Pence, *, by: Staff, now: datetime) -> str:
    """Record one count, and say what follows from it."""
    box = found if isinstance(found, Box) else Box(found)
    by.require(Duty.KEEP_CAGE)
    with lock_table(session.table_id, now=now, by=by) as table:
        session.refresh_from_db()
        if session.closed_at is None or session.counted_at:
            raise Conflict(
                "not_countable", f"{session} is {'already counted' if session.counted_at else 'still open'}."
            )
        pairing = count_blind(DropCount(session=session), box, "Drop", session, by=by, now=now)
        if pairing.agrees:
            table.witness = pairing.witness
            _book_count(table, session, box, now)
    return pairing.in_words(DROP_IS_BOOKED)


def count_blind(count: DropCount, box: Box, what: str, of: object, *, by: Staff, now: datetime) -> Pairing:
    """Add a count of something that the caller has locked. Two that differ are both set aside."""
    by.require(Duty.KEEP_CAGE)
    check_box(box)
    first = unmatched(DropCount.objects.filter(session=count.session, subject=count.subject))
    if first and first.by == by:
        raise Forbidden("second_person", f"{by} made the first count of {of}. The second needs another person.")
    count.amount, count.pieces, count.by, count.at = box.total, msgspec.to_builtins(box), by, now
    count.save()
    if first is None:
        # The amount stays off the trail for now, where the second counter might read it.
        trail.record(f"{what} counted once", of, by=by, now=now)
        return Pairing(None, False)
    agrees = all(getattr(first.box, part) == getattr(box, part) for part in ("cash", "not_cash", "with_players"))
    counts = {"first": plain(first.amount), "second": plain(box.total)}
    trail.record(f"{what} counted" if agrees else f"{what} counts differ", of, by=by, now=now, after=counts)
    return Pairing(first, agrees)


def check_box(box: Box) -> None:
    if (
        min(box.other_cash, box.chips, box.plaques, box.with_players, *box.notes.values()) < 0
        or box.total > LARGEST_AMOUNT
    ):
        raise Refused("bad_amount", "A count cannot be negative, or beyond any real sum.", field="amount")


def unmatched(counts: Iterable[DropCount]) -> DropCount | None:
    counts = list(counts)
    return counts[-1] if len(counts) % 2 else None


def recorded_play(session: Session) -> Pence:
    """What the session's rounds and voids put on the table, by the journal."""
    book = Book.objects.get(table=session.table_id, kind=Book.Kind.TABLE)
    entries = book.entry_ids(session.first_entry, book.length if session.last_entry is None else session.last_entry)
    late = Round.objects.filter(table=session.table_id, source=Round.Source.LATE)
    chips = Posting.objects.filter(account=accounts.CHIPS, entry__id__range=entries)
    live = chips.exclude(entry__kind__in=("transfer", "count", "reversal")).exclude(entry__in=late.values("entry"))
    return int(live.aggregate(sum=Sum("amount", default=0))["sum"]) + late_play(session, accounts.CHIPS)


def late_play(session: Session, till: str) -> Pence:
    """What its late rounds put in this till. They go by when they were played, wherever in the book they are."""
    hours = session.opened_at, session.closed_at or timezone.now()
    late = Round.objects.filter(table=session.table_id, source=Round.Source.LATE, played_at__range=hours)
    postings = Posting.objects.filter(account=till, entry__in=late.values("entry"))
    return int(postings.aggregate(sum=Sum("amount", default=0))["sum"])


def explained_win(session: Session) -> Pence:
    """How much of its over or short is accounted for by rounds that came too late for its count, or in a hand log."""
    return late_play(session, accounts.OVER_SHORT) + (logged_win(session) or 0)


def win_after_the_count(session: Session) -> Pence:
    """Of its rounds that were entered too late for its count, however it was then kept."""
    return late_play(session, accounts.OVER_SHORT) + late_play(session, accounts.WIN_COUNTED)


def logged_win(session: Session) -> Pence | None:
    """The win of any imported hands from its hours. They explain its count, and book nothing."""
    book = Book.objects.get(table=session.table_id, kind=Book.Kind.HISTORY)
    hours = session.opened_at, session.closed_at or timezone.now()
    days = hours[0].date() - ONE_DAY * 2, hours[1].date() + ONE_DAY  # for the index
    rounds = Round.objects.filter(entry__pk__range=book.entry_ids(), played_on__range=days, played_at__range=hours)
    wagers = Wager.objects.filter(entry__pk__range=book.entry_ids(), round__in=rounds)
    win: Pence | None = wagers.aggregate(win=-Sum(F("net") + F("overpaid")))["win"] if book.length else None
    return win


def on_the_books(session: Session) -> Pence:
    """What its float and its drop box should hold between them."""
    slips = _booked_slips(session)
    # A payout's fill went straight to the player, so it is a fill in the win but never was in the float.
    return session.opener_value + slips[Slip.Kind.FILL] - slips[Slip.Kind.CREDIT] + recorded_play(session)


def enter_count(table: LockedTable, session: Session, gap: Pence) -> None:
    """`gap` is what the count found beyond its rounds: the win of a counted table, and otherwise over or short."""
    # A late round took its win out of the account that the count then used, so that much stays there.
    if session.is_kept_by_count:
        session.over = late_play(session, accounts.OVER_SHORT)
        session.unrecorded = gap - session.over
    else:
        session.unrecorded = late_play(session, accounts.WIN_COUNTED)
        session.over = gap - session.unrecorded
    session.count_entry_id = table.enter(session.as_counted())
    session.save()


def book_on_its_day(table: LockedTable, session: Session) -> None:
    table.batch.booked_on = first_open_day(session.gaming_day, table.state.last_closed)


def _booked_slips(session: Session) -> dict[str, Pence]:
    booked = session.slips.filter(state=Slip.State.BOOKED).order_by().values_list("kind").annotate(Sum("amount"))
    return dict.fromkeys(Slip.Kind.values, 0) | dict(booked)


def _book_count(table: LockedTable, session: Session, box: Box, now: datetime) -> None:
    _take_up_payouts(session)
    slips, expected = _booked_slips(session), on_the_books(session)
    session.fills, session.credits = slips[Slip.Kind.FILL] + slips[Slip.Kind.PAYOUT], slips[Slip.Kind.CREDIT]
    session.drop, session.drop_chips, session.counted_at = box.total, box.not_cash, now
    book_on_its_day(table, session)
    enter_count(table, session, session.closer_value + box.total - expected)


def _take_up_payouts(session: Session) -> None:
    """Its own, and any that were released too late for the count of the session that won them."""
    sql.lock(sql.Lock.CAGE)  # before their rows, as when one is handed over
    payouts = Slip.objects.filter(table=session.table_id, session=None, at__lte=session.closed_at)
    for earlier in Session.objects.filter(table=session.table_id, counted_at=None, pk__lt=session.pk):
        payouts = payouts.exclude(at__range=(earlier.opened_at, earlier.closed_at))
    payouts.update(session=session)
