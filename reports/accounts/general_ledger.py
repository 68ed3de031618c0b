"""A period's journal, summed to the casino's own account codes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from casino.money import Pence
from casino.refusals import Refused, quoted
from casino.wording import listed
from ledger.models import Book
from reports.accounts.chart import NAMES, Chart, ledger_account
from reports.definitions.report import Filters
from reports.models import AccountTotal

MOST_LINES = 300  # in a file for Xero


class Line(NamedTuple):
    code: str
    tax_rate: str
    description: str
    amount: Pence  # a debit is positive
    profit: Pence  # the part of it that is income or expense, as a credit


def ledger_lines(filters: Filters) -> list[Line]:
    chart, sums = Chart(), defaultdict[tuple[str, str], Counter[str]](Counter)
    for (day, account), amount in _movements(filters).items():
        _, code, tax_rate = chart.on(day, account)
        sums[code, tax_rate][account] += amount
    uncoded = (its for (code, _), its in sums.items() if not code)
    if lacking := {quoted(NAMES[account]) for its in uncoded for account in its if its[account]}:
        cause = f"{listed(sorted(lacking))} moved in this period, with no account code."
        raise Refused("no_code", f"{cause} Give each a code under Account codes.")
    lines = [_line(code, tax_rate, its, chart) for (code, tax_rate), its in sorted(sums.items()) if its.total()]
    if len(lines) > MOST_LINES:
        cause = f"The codes changed so often that this has {len(lines)} lines, and Xero takes {MOST_LINES}."
        raise Refused("too_large", f"{cause} Choose a shorter period.")
    return lines


def debits_and_credits(lines: Sequence[Line]) -> tuple[Pence, Pence]:
    return sum(max(0, line.amount) for line in lines), sum(max(0, -line.amount) for line in lines)


def _line(code: str, tax_rate: str, moved: Counter[str], chart: Chart) -> Line:
    description = "; ".join(name for account, name in NAMES.items() if moved[account])
    profit = -sum(amount for account, amount in moved.items() if chart.now(account).is_profit)
    return Line(code, tax_rate, description, moved.total(), profit)


def _movements(filters: Filters) -> Counter[tuple[date, str]]:
    """History stays out: a hand log is evidence, and imported counts and meters were booked by an earlier system."""
    moved: Counter[tuple[date, str]] = Counter()
    for day, is_machine, debits, credits in _totals(filters):
        for sign, amounts in ((1, debits), (-1, credits)):
            for account, amount in amounts.items():
                moved[day, ledger_account(account, is_machine is not None)] += sign * amount
    return moved


def _totals(filters: Filters) -> Iterator[tuple]:
    totals = AccountTotal.objects.filter(day__range=filters.period.days).exclude(book__kind=Book.Kind.HISTORY)
    if filters.is_narrowed:
        totals = totals.filter(book__table__in=filters.tables)
    return totals.values_list("day", "book__table__cabinet", "debits", "credits").iterator()
