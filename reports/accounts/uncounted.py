"""What the journal has of the tables' win in one period, and their counts have in another or not at all."""

from datetime import date

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from casino.days.calendar import ONE_DAY, Period
from casino.models import Approval, Casino
from casino.money import Pence
from casino.sql import total
from ledger.journal import accounts
from ledger.journal.models import BOOK_SPAN, booked_in, of_its_entry
from ledger.models import Book, Cabinet, LargePayout, Posting, Round, Session, Slip, Void
from ledger.rounds.models import played_in
from reports.models import Mark

# Of a row that has a round, whose id begins with its book's.
_AT_A_TABLE = ~Exists(Cabinet.objects.filter(table__books=OuterRef("round") / BOOK_SPAN))
_OF_PLAY = ("bets", "round", "misdeal", "void")


def play_at(day: date) -> Pence:
    """Rounds are booked as they are played, and a count on the day that its table opened.

    This is the play booked by the end of that day that no count had by then, less what counts had ahead of its booking.
    """
    ends = Casino.get().calendar.start_of(day + ONE_DAY)
    is_in = Q(gaming_day__lte=day, counted_at__isnull=False)
    # A day's margin covers one that was closed early. Any session that this lets in too many adds nothing.
    ahead = _play_of(Session.objects.filter(is_in, counted_at__gte=ends - ONE_DAY))
    behind = _play_of(Session.objects.filter(~is_in, opened_at__lt=ends + ONE_DAY))
    return total(booked_in(behind, (date.min, day))) - total(booked_in(ahead, (day + ONE_DAY, date.max)))


def prizes_in(period: Period) -> Pence:
    """The journal has a prize when it is won. A count has it as a fill, once it has been released."""
    days = period.days
    slips = Slip.objects.filter(kind=Slip.Kind.PAYOUT, table__cabinet=None)
    counted = slips.filter(state=Slip.State.BOOKED, session__gaming_day__range=days)
    held = LargePayout.objects.filter(_AT_A_TABLE).exclude(approval=None)
    refusals = booked_in(Void.objects.filter(round=OuterRef("round"), seat=OuterRef("seat")), days)
    won = sum(total(booked_in(prizes, days, "round")) for prizes in (slips.filter(approval=None), held))
    return total(counted) - won + total(held.filter(Exists(refusals), approval__state=Approval.State.REFUSED))


def on_hold_at_tables(period: Period) -> Pence:
    """Of the payouts that were won in it."""
    held = LargePayout.objects.filter(_AT_A_TABLE, approval__state=Approval.State.WAITING)
    return total(played_in(held, period.days))


def voids_in(period: Period) -> Pence:
    """What they left due from players. No count has it, as no chips went back to the table."""
    return total(booked_in(Void.objects.filter(_AT_A_TABLE), period.days), "owing")


def _play_of(sessions: QuerySet[Session]) -> QuerySet[Posting]:
    """As `recorded_play` has it, but only as far as the roll-ups have got."""
    marks = {
        mark.book.table_id: mark for mark in Mark.objects.filter(book__kind=Book.Kind.TABLE).select_related("book")
    }
    in_their_run, in_their_hours = Q(entry__in=[]), Q(entry__in=[])
    for session in sessions:
        if mark := marks.get(session.table_id):
            last = mark.rolled_up if session.last_entry is None else min(session.last_entry, mark.rolled_up)
            hours = session.opened_at, session.closed_at or timezone.now()
            in_their_run |= Q(entry__pk__range=mark.book.entry_ids(session.first_entry, last))
            in_their_hours |= Q(played_at__range=hours, entry__pk__range=mark.book.entry_ids(1, mark.rolled_up))
    late = Round.objects.filter(source=Round.Source.LATE)
    live = in_their_run & Q(kind__in=_OF_PLAY) & ~Q(entry__in=late.values("entry"))
    theirs = live | Q(entry__in=list(late.filter(in_their_hours).values_list("entry", flat=True)))
    return Posting.objects.alias(kind=of_its_entry("kind")).filter(
        theirs, account__in=(accounts.CHIPS, accounts.STAKES)
    )
