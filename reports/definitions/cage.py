"""The cage's day: what it began with, and each movement and count."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from django.db.models import QuerySet

from casino.days.calendar import ONE_DAY
from casino.models import Casino
from ledger.cage.window import title_of_entry
from ledger.journal import accounts, events
from ledger.models import Book, Entry
from reports.accounts.finality import finality
from reports.definitions.report import Column, Filters, Kind, Report, Row, money, text
from reports.models import Mark
from reports.rollups.positions import begun_by, brought_forward

_HOLDINGS = (accounts.CASH, accounts.CAGE_CHIPS, accounts.BANK, accounts.PAYOUTS_DUE)


def cage_entries_in(filters: Filters) -> QuerySet[Entry]:
    """Only as far as its mark, so that they agree with what is brought forward."""
    mark = Mark.objects.filter(book__kind=Book.Kind.CAGE).select_related("book").first()
    if mark is None:
        return Entry.objects.none()
    # For the index. A table that played on into these days may have been counted before they began.
    start = Casino.get().booked_within(filters.period)[0] - 2 * ONE_DAY
    ids = mark.book.entry_ids(1, mark.rolled_up)
    return Entry.objects.filter(id__range=ids, at__gte=start, booked_on__range=filters.period.days).order_by("id")


def cage_rows(filters: Filters) -> Iterator[Row]:
    codes = set(filters.tables.values_list("code", flat=True))
    if not filters.is_narrowed and (held := _brought_forward(filters)):
        yield None, None, filters.first, "Brought forward", "", *_figures(held), None, "", "", "", ""
    for text_of_line in cage_entries_in(filters).values_list("line", flat=True).iterator():
        line = events.read_line(text_of_line)
        event, table = line.event, getattr(line.event, "book", "").partition("/")[2]
        if table in codes or not filters.is_narrowed:
            yield (
                *(line.number, line.at, line.booked_on, title_of_entry(event), table, *_figures(line.postings)),
                -line.postings.get(accounts.OVER_SHORT, 0),
                *(line.by, getattr(event, "witness", ""), getattr(event, "player", ""), _detail(event)),
            )


def _brought_forward(filters: Filters) -> Counter[str]:
    """Nothing, if the cage had not begun."""
    if filters.first == date.min:
        return Counter()
    cage = begun_by(Book.objects.filter(kind=Book.Kind.CAGE), filters.first - ONE_DAY)
    return brought_forward(cage, filters.first)["cage"]


def _figures(postings: events.Postings) -> Row:
    cash, chips, bank, due = (postings.get(account, 0) for account in _HOLDINGS)
    return cash, chips, bank, -due


def _detail(event: events.Event) -> str:
    match event:
        case events.CageCounted():
            money = Casino.get().money
            return f"Found {money(event.cash)} in cash and {money(event.chips)} in chips"
        case events.Reversed():
            return f"Entry {events.read_line(bytes(event.corrects)).number}: {event.reason}"
        case events.CageMoved():
            if event.dispute:
                return f"dispute {event.dispute}"
            return f"slip {event.slip}" if event.slip else event.reference
    return ""


CAGE = Report(
    "cage",
    "The cage's day",
    "What the cage began with, and each movement and count. Money in is positive, so the totals are what it ends with.",
    [
        Column("entry", Kind.COUNT),
        Column("at", Kind.TIME),
        Column("gaming_day", Kind.DAY),
        *text("what", "table"),
        *money("cash", "chips", "bank", "prizes_owed", "over_short"),
        *text("by", "witness", "player", "detail"),
    ],
    cage_rows,
    lambda filters: cage_entries_in(filters).count(),
    details=("entry", "gaming_day", "by", "witness", "player", "detail"),
    notes=finality,
)
