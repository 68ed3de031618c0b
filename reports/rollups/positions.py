"""Each book's position for each day, so that a day's reports and its pack never read the days before it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

import msgspec
from django.db.models import JSONField, Max, Min, OuterRef, QuerySet, Subquery, Value

from casino import sql
from casino.days.calendar import Period
from ledger.journal import events
from ledger.journal.events import Line, nonzero
from ledger.journal.models import BOOK_SPAN
from ledger.models import Book, Entry
from reports.models import AccountTotal, Mark, PlaySpan
from reports.statistics.counting import add_counts

_WIDEN = """
INSERT INTO reports_playspan AS kept SELECT * FROM json_populate_recordset(NULL::reports_playspan, %s)
ON CONFLICT (book_id, day) DO UPDATE SET first = least(kept.first, excluded.first),
    last = greatest(kept.last, excluded.last), last_change = excluded.last_change
"""


class _Span(msgspec.Struct):
    book_id: int
    day: date
    first: int
    last: int = 0
    last_change: int = 0


def add_to_accounts(mark: Mark, lines: Sequence[Line]) -> None:
    """The mark's balances move on too, and are for the caller to save."""
    ends = {line.booked_on: line.number for line in lines}
    days = {total.day: total for total in AccountTotal.objects.filter(book=mark.book_id, day__in=ends)}
    balances = Counter(mark.balances)
    for line in lines:
        if (total := days.get(day := line.booked_on)) is None:
            total = days[day] = AccountTotal(book_id=mark.book_id, day=day, first=line.number)
        for account, amount in line.postings.items():
            side = total.debits if amount > 0 else total.credits
            side[account] = side.get(account, 0) + abs(amount)
            balances[account] += amount
        if isinstance(move := line.event, events.JackpotMoved):
            parts = {"contributed": move.contributed, "awarded": move.awarded, "adjusted": move.adjusted}
            add_counts(total.jackpot, parts | {"seeded" if move.cause == "seed" else "topped_up": move.topped_up})
        if line.number == ends[day]:
            total.last, total.balances = line.number, nonzero(balances)
    kept = ["debits", "credits", "jackpot", "last", "balances"]
    AccountTotal.objects.bulk_create(
        days.values(), 500, update_conflicts=True, unique_fields=["book", "day"], update_fields=kept
    )
    mark.balances = nonzero(balances)


def add_to_spans(book: Book, lines: Sequence[Line]) -> None:
    spans: dict[date, _Span] = {}

    def span_of(day: date, line: Line) -> _Span:
        return spans.setdefault(day, _Span(book.pk, day, line.number))

    for line in lines:
        match line.event:
            case events.RoundSettled(played_on=day) | events.BetsReturned(played_on=day):
                span = span_of(day, line)
                span.last = span.last_change = line.number
            case events.HandsVoided(corrects=round):
                span_of(events.round_in(bytes(round)).played_on, line).last_change = line.number
    if spans:
        sql.execute(_WIDEN, [msgspec.json.encode([*spans.values()]).decode()])


def play_within(period: Period, books: QuerySet[Book]) -> Iterator[tuple[int, str, tuple[int, int]]]:
    """For each book that has any: its table's id and code, and the ids between which those rounds and voids lie."""
    spans = PlaySpan.objects.filter(book__in=books, day__range=period.days).order_by("book__table__code", "book__kind")
    found = spans.values_list("book", "book__table", "book__table__code").annotate(Min("first"), Max("last_change"))
    for book, table, code, first, last in found:
        yield table, code, (book * BOOK_SPAN + first, book * BOOK_SPAN + last)


def begun_by(books: QuerySet[Book], day: date) -> QuerySet[Book]:
    first_entry = Entry.objects.filter(pk=OuterRef("pk") * BOOK_SPAN + 1)
    return books.alias(begun=Subquery(first_entry.values("booked_on"))).filter(begun__lte=day)


def brought_forward(books: QuerySet[Book], day: date) -> dict[str, Counter[str]]:
    """Each book's balances as this day began, worked back from where it now stands."""
    balances: dict[str, Counter[str]] = defaultdict(Counter)
    if day > date.min:
        # In one statement, as a roll-up may commit between two.
        as_they_stand = Mark.objects.filter(book__in=books).values_list(
            "book__name", Value({}, JSONField()), "balances"
        )
        since = AccountTotal.objects.filter(book__in=books, day__gte=day).values_list("book__name", "debits", "credits")
        for book, debits, credits in since.union(as_they_stand, all=True).iterator():
            balances[book].subtract(debits)
            balances[book].update(credits)
    return balances
