"""Reports read the roll-ups, so `verify` sums the journal again to see that their money is right."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from django.db import connection, transaction
from django.db.models import Sum

from casino import sql
from casino.codes import folded
from casino.refusals import printable
from ledger.journal.models import BOOK_SPAN
from ledger.models import Book, Table
from reports.models import AccountTotal, DayTotal, HourTotal, Mark, PlayerDay, ShoeTotal, Sitting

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


def disagreements() -> Iterator[str]:
    accounts = {
        (total.book_id, total.day, account, side is total.debits, amount)
        for total in AccountTotal.objects.iterator()
        for side in (total.debits, total.credits)
        for account, amount in side.items()
    }
    for book, day, *_ in accounts ^ _rows(_ACCOUNTS):
        yield _named(Book.objects.get(pk=book), day)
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


@transaction.atomic
def forget_roll_ups() -> None:
    """The next sweep starts from each book's first entry. Flags, and the work on them, are kept."""
    for book in Book.objects.order_by("pk"):
        sql.lock_one(sql.Lock.ROLL_UP, book.table_id or -book.pk)
    for roll_up in (Mark, DayTotal, HourTotal, AccountTotal, PlayerDay, ShoeTotal, Sitting):
        roll_up.objects.all().delete()


def _rows(query: str) -> set[tuple]:
    with connection.cursor() as cursor:
        cursor.execute(query)
        return set(cursor.fetchall())


def _named(owner: Book | Table, day: date | None) -> str:
    return printable(f"{owner} for {day or 'all time'}")
