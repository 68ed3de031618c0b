"""Which part of each book a period's pack holds, and where the book stands at each end of it.

The roll-ups say, as far as their mark, and the journal itself says the rest. So a pack needs no job to have run, and
can be made of a book that cannot be rolled up.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from casino import sql
from casino.days.calendar import Period
from casino.refusals import Refused
from ledger.journal.events import NO_ENTRY, nonzero
from ledger.journal.models import BOOK_SPAN
from ledger.journal.replay import Position
from ledger.models import Book
from reports.evidence.signing import Stretch

# This, and IS TRUE below, keep PostgreSQL from the indexes of days, which hold every book's.
_ITS_LATEST = "book_id BETWEEN book AND book ORDER BY book_id DESC, day DESC LIMIT 1"
_ENDS = f"""
SELECT start, finish, (
    SELECT bool_or(booked_on BETWEEN %(first)s AND %(last)s) FROM ledger_entry
    WHERE id IN (book * {BOOK_SPAN} + start, book * {BOOK_SPAN} + finish + 1)
) AS is_cut_short
FROM unnest(%(books)s::bigint[]) WITH ORDINALITY wanted (book, place) LEFT JOIN reports_mark ON book_id = book,
LATERAL (SELECT book * {BOOK_SPAN} + coalesce(rolled_up, 0) + 1 AS since, (book + 1) * {BOOK_SPAN} - 1 AS until) rest,
LATERAL (
    SELECT min(first) AS first, max(last) AS last FROM (
        SELECT first, last FROM reports_accounttotal WHERE book_id = book AND day BETWEEN %(first)s AND %(last)s
        UNION ALL SELECT first, last FROM reports_playspan WHERE book_id = book AND day BETWEEN %(first)s AND %(last)s
        UNION ALL SELECT number, number FROM ledger_entry
            WHERE id BETWEEN since AND until AND booked_on BETWEEN %(first)s AND %(last)s
        UNION ALL SELECT mod(entry_id, {BOOK_SPAN}), mod(entry_id, {BOOK_SPAN}) FROM ledger_round
            WHERE entry_id BETWEEN since AND until AND (played_on BETWEEN %(first)s AND %(last)s) IS TRUE
    ) each
) found,
LATERAL (
    SELECT greatest(
        (SELECT last FROM reports_accounttotal WHERE day < %(first)s AND {_ITS_LATEST}),
        (SELECT max(number) FROM ledger_entry WHERE id BETWEEN since AND until AND booked_on < %(first)s)
    ) AS last
) before,
LATERAL (SELECT coalesce(found.first - 1, before.last, 0) AS start, coalesce(found.last, before.last, 0) AS finish) ends
ORDER BY place
"""
_POSITIONS = f"""
SELECT (
    -- As the next entry has it, so that a pack which ends on a changed entry does not vouch for it.
    SELECT substring(line, '"previous":"([0-9a-f]+)"') FROM ledger_entry WHERE id = book * {BOOK_SPAN} + length + 1
), kept.balances, (
    SELECT json_object_agg(account, amount) FROM (
        SELECT account, sum(amount) AS amount FROM ledger_posting
        WHERE entry_id > book * {BOOK_SPAN} + coalesce(kept.last, 0) AND entry_id <= book * {BOOK_SPAN} + length
        GROUP BY account
    ) since
)
FROM unnest(%s::bigint[], %s::bigint[]) WITH ORDINALITY wanted (book, length, place) LEFT JOIN LATERAL (
    SELECT last, balances FROM reports_accounttotal WHERE last <= length AND {_ITS_LATEST}
) kept ON true
ORDER BY place
"""


def stretches_of(books: Sequence[Book], period: Period) -> list[Stretch]:
    """From the first entry booked or played in the period to the last, with all that lies between."""
    ends = [(0, book.length) for book in books] if period == Period() else list(_ends(books, period))
    at = _positions({(book, length) for book, both in zip(books, ends, strict=True) for length in both})
    return [Stretch(book.name, at[book, start], at[book, end]) for book, (start, end) in zip(books, ends, strict=True)]


def _ends(books: Sequence[Book], period: Period) -> Iterator[tuple[int, int]]:
    """No trigger guards a roll-up, so the journal is asked whether the period really stops at each end."""
    found = sql.fetch_all(_ENDS, {"books": [book.pk for book in books], "first": period.first, "last": period.last})
    for book, (start, end, is_cut_short) in zip(books, found, strict=True):
        if is_cut_short:
            cause = f"The roll-up of {book} is not what the journal gives. `reconcile --rebuild` makes it again."
            raise Refused("bad_roll_up", cause)
        yield start, end


def _positions(places: set[tuple[Book, int]]) -> dict[tuple[Book, int], Position]:
    positions, wanted = dict.fromkeys(places, Position()), [(book, length) for book, length in places if length]
    found = sql.fetch_all(_POSITIONS, [[book.pk for book, _ in wanted], [length for _, length in wanted]])
    for (book, length), (digest, kept, since) in zip(wanted, found, strict=True):
        balances = Counter[str](since or {})
        balances.update(json.loads(kept or "{}"))
        head = book.head if length == book.length else digest or NO_ENTRY
        positions[book, length] = Position(length, head, nonzero(balances))
    return positions
