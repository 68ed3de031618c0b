"""Reports read the roll-ups, so `verify` sums the journal again to see that their money is right."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from django.db import connection, transaction
from django.db.models import Sum

from casino import sql
from casino.codes import folded
from casino.refusals import printable
from ledger.journal.events import nonzero, read_line
from ledger.journal.models import BOOK_SPAN
from ledger.models import Book, Entry, Table
from reports.models import AccountTotal, DayTotal, HourTotal, Mark, PlayerDay, PlaySpan, ShoeTotal, Sitting, Takings
from reports.rollups.takings import FIGURES, Place, takings_in

_ROLLED_UP = f"JOIN reports_mark m ON m.book_id = x.entry_id / {BOOK_SPAN} AND x.entry_id % {BOOK_SPAN} <= m.rolled_up"
_ACCOUNTS = f"""
SELECT m.book_id, e.booked_on, x.account, x.amount > 0, abs(sum(x.amount))
FROM ledger_posting x {_ROLLED_UP} JOIN ledger_entry e ON e.id = x.entry_id GROUP BY 1, 2, 3, 4
"""
_PLAY = f"""
SELECT r.table_id, r.played_on, r.version_id, x.wager, sum(sign(x.stake)), sum(x.stake), -sum(x.net + x.overpaid)
FROM ledger_wager x {_ROLLED_UP} JOIN ledger_round r ON r.entry_id = x.round_id
GROUP BY r.table_id, r.version_id, x.wager, ROLLUP (r.played_on) HAVING sum(x.stake) <> 0
"""
_PLAYERS = f"""
SELECT r.table_id, r.played_on, x.player, sum(x.stake), -sum(x.net + x.overpaid)
FROM ledger_wager x {_ROLLED_UP} JOIN ledger_round r ON r.entry_id = x.round_id GROUP BY 1, 2, 3
"""
_MACHINES = f"""
SELECT r.table_id, e.booked_on, r.played_on, count(DISTINCT e.id) FILTER (WHERE e.id = x.round_id),
    -sum(x.net + x.overpaid)
FROM ledger_wager x {_ROLLED_UP} JOIN ledger_round r ON r.entry_id = x.round_id JOIN ledger_entry e ON e.id = x.entry_id
WHERE r.source <> 'imported' AND r.table_id IN (SELECT table_id FROM ledger_cabinet) GROUP BY 1, 2, 3
"""
_BOOKED = """
SELECT e.book_id, booked_on, min(number), max(number)
FROM ledger_entry e JOIN reports_mark m ON m.book_id = e.book_id AND number <= rolled_up GROUP BY 1, 2
"""
_PLAYED = f"""
SELECT m.book_id, played_on, min(round_id) % {BOOK_SPAN}, max(round_id) % {BOOK_SPAN}, max(x.entry_id) % {BOOK_SPAN}
FROM (
    SELECT entry_id, entry_id AS round_id, played_on FROM ledger_round
    UNION ALL SELECT v.entry_id, round_id, played_on FROM ledger_void v JOIN ledger_round r ON r.entry_id = round_id
) x {_ROLLED_UP} GROUP BY 1, 2
"""
_MOVED = """
SELECT until, (SELECT json_object_agg(account, amount) FROM (
    SELECT account, sum(amount) AS amount FROM ledger_posting WHERE entry_id > since AND entry_id <= until GROUP BY 1
) each) FROM unnest(%s::bigint[], %s::bigint[]) stretch (since, until) ORDER BY until
"""
_OF_PLAY = ("bets", "round", "misdeal", "void", "note")


def disagreements() -> Iterator[str]:
    accounts = {
        (total.book_id, total.day, account, side is total.debits, amount)
        for total in AccountTotal.objects.iterator()
        for side in (total.debits, total.credits)
        for account, amount in side.items()
    }
    for book, day, *_ in accounts ^ _rows(_ACCOUNTS):
        yield _named(Book.objects.get(pk=book), day)
    yield from _misplaced()
    play = {
        (total.table_id, total.day, total.version_id, wager, *figures)
        for total in DayTotal.objects.defer("seen", "all_bets").iterator()
        for wager, tally in total.wagers.items()
        if any(figures := [tally.get(name, 0) for name in ("hands", "staked", "win")])
    }
    for table, day, *_ in play ^ _rows(_PLAY):
        yield _named(Table.objects.get(pk=table), day)
    by_players: defaultdict[tuple[int, date, str], list[int]] = defaultdict(lambda: [0, 0])
    for table, day, player, staked, win in _rows(_PLAYERS):
        figures = by_players[table, day, folded(player)]
        figures[:] = figures[0] + staked, figures[1] + win
    kept = PlayerDay.objects.values_list("table", "day", "key").annotate(Sum("staked"), Sum("win"))
    journal: set[tuple] = {(*place, *figures) for place, figures in by_players.items() if any(figures)}
    for table, day, *_ in {row for row in kept if any(row[3:])} ^ journal:
        yield _named(Table.objects.get(pk=table), day)
    for table, place, *_ in _takings_as_kept() ^ _takings_by_the_journal():
        yield _named(Table.objects.get(pk=table), place.day)


@transaction.atomic
def forget_roll_ups() -> None:
    """The next sweep starts from each book's first entry. Flags, and the work on them, are kept."""
    for book in Book.objects.order_by("pk"):
        sql.lock_one(sql.Lock.ROLL_UP, book.table_id or -book.pk)
    for roll_up in (Mark, DayTotal, HourTotal, AccountTotal, PlaySpan, PlayerDay, ShoeTotal, Sitting, Takings):
        roll_up.objects.all().delete()


def _misplaced() -> Iterator[str]:
    """Where each day lies in its book, and the book's balances there."""
    totals = list(AccountTotal.objects.values_list("book", "day", "first", "last", "balances"))
    booked = {(book, day, first, last) for book, day, first, last, _ in totals}
    played = set(PlaySpan.objects.values_list("book", "day", "first", "last", "last_change"))
    kept = (
        *((book, last, balances) for book, _, _, last, balances in totals),
        *Mark.objects.values_list("book", "rolled_up", "balances"),
    )
    for book, day, *_ in booked ^ _rows(_BOOKED) | played ^ _rows(_PLAYED):
        yield _named(Book.objects.get(pk=book), day)
    by_the_journal = dict(_balances_after(sorted({book * BOOK_SPAN + length for book, length, _ in kept})))
    for book, length, balances in kept:
        if balances != by_the_journal[book * BOOK_SPAN + length]:
            yield _named(Book.objects.get(pk=book), None)


def _balances_after(entries: list[int]) -> Iterator[tuple[int, dict[str, int]]]:
    since = [max(before, entry - entry % BOOK_SPAN) for before, entry in pairwise([0, *entries])]
    balances: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for entry, moved in sql.fetch_all(_MOVED, [since, entries]):
        (its := balances[entry // BOOK_SPAN]).update(moved or {})
        yield entry, nonzero(its)


def _takings_as_kept() -> set[tuple]:
    return {
        (row.table_id, Place(row.day, row.of_day, row.game, row.is_past), name, getattr(row, name))
        for row in Takings.objects.iterator()
        for name in FIGURES
        if getattr(row, name)
    }


def _takings_by_the_journal() -> set[tuple]:
    """Machines' rounds are summed from their wagers, as there are too many to read again."""
    sums: Counter[tuple] = Counter()
    for mark in Mark.objects.exclude(book__table=None).select_related("book"):
        entries = Entry.objects.filter(id__range=mark.book.entry_ids(1, mark.rolled_up)).exclude(kind__in=_OF_PLAY)
        lines = map(read_line, entries.values_list("line", flat=True).iterator())
        for place, figures in takings_in(mark.book, lines).items():
            sums.update({(mark.book.table_id, place, name): amount for name, amount in figures.items()})
    for table, day, played_on, rounds, win in _rows(_MACHINES):
        place = Place(day, played_on)
        sums.update({(table, place, "entries"): rounds, (table, place, "win"): int(win)})
    return {(*key, amount) for key, amount in sums.items() if amount}


def _rows(query: str) -> set[tuple]:
    with connection.cursor() as cursor:
        cursor.execute(query)
        return set(cursor.fetchall())


def _named(owner: Book | Table, day: date | None) -> str:
    return printable(f"{owner} for {day or 'all time'}")
