"""Reports on the accounts, which go by the day on which an entry was booked."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from casino.wording import in_words
from ledger.journal import accounts
from ledger.models import Book
from reports.accounts.chart import Chart, ledger_account
from reports.accounts.finality import finality
from reports.definitions.report import Column, Filters, Kind, Report, Row, money
from reports.models import AccountTotal
from reports.rollups.positions import begun_by, brought_forward

_MOVEMENTS = ("seeded", "contributed", "awarded", "topped_up", "adjusted")


def trial_balance_rows(filters: Filters) -> Iterator[Row]:
    books = Book.objects.filter(table__in=filters.tables) if filters.is_narrowed else Book.objects.all()
    sums: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for book, balances in brought_forward(books, filters.first).items():
        for account, amount in balances.items():
            sums[book, account]["opening"] = amount
    totals = AccountTotal.objects.filter(book__in=books, day__range=filters.period.days)
    for book, debits, credits in totals.values_list("book__name", "debits", "credits").iterator():
        for side, amounts in (("debit", debits), ("credit", credits)):
            for account, amount in amounts.items():
                sums[book, account][side] += amount
    chart, machines = Chart(), set(Book.objects.exclude(table__cabinet=None).values_list("name", flat=True))
    for (book, account), each in sorted(sums.items()):
        opening, debit, credit = each["opening"], each["debit"], each["credit"]
        if opening or debit or credit:
            if book.startswith("history/"):
                type, code = accounts.describe(account, book)[0], ""
            else:
                type, code, _ = chart.on(filters.last, ledger_account(account, book in machines))
            yield book, account, type, opening, debit, credit, opening + debit - credit, code


def jackpot_rows(filters: Filters) -> Iterator[Row]:
    books = begun_by(Book.objects.filter(pool__in=filters.pools), filters.last)
    balances = brought_forward(books, filters.first)
    totals = AccountTotal.objects.filter(day__range=filters.period.days)
    for book in sorted(books.select_related("pool"), key=str):
        opening, parts = -balances[book.name][accounts.JACKPOT], Counter[str]()
        for moved in totals.filter(book=book).values_list("jackpot", flat=True):
            parts.update(moved)
        yield str(book.pool), opening, *(parts[name] for name in _MOVEMENTS), opening + _change(parts)


def _change(parts: dict[str, int]) -> int:
    return sum(-amount if name == "awarded" else amount for name, amount in parts.items())


def _account_in_words(account: str) -> str:
    return ": ".join(map(in_words, account.split(":")))


TRIAL_BALANCE = Report(
    "trial-balance",
    "Trial balance",
    "Every account of every book. A debit balance is positive. A hand log's accounts are evidence, and not income.",
    [
        Column("book"),
        Column("account", Kind.CODE, wording=_account_in_words),
        Column("type"),
        *money("opening", "debit", "credit", "closing"),
        Column("code"),
    ],
    trial_balance_rows,
    notes=finality,
)
JACKPOTS = Report(
    "jackpots",
    "Jackpots",
    "Each pool, from its opening meter to its closing meter.",
    [Column("pool"), *money("opening", *_MOVEMENTS, "closing")],
    jackpot_rows,
    notes=finality,
)
