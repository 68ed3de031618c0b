"""A period's journal, summed to the casino's own account codes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from casino.money import Pence
from casino.refusals import Refused, quoted
from casino.wording import listed
from ledger.models import Book
from reports.accounts.chart import NAMES, Chart, Coded, ledger_account
from reports.definitions.report import Filters
from reports.models import AccountTotal

MOST_LINES = 300  # in a file for Xero


class Line(NamedTuple):
    coded: Coded
    description: str
    amount: Pence  # a debit is positive


def ledger_lines(filters: Filters) -> list[Line]:
    chart, sums = Chart(), defaultdict[Coded, Counter[str]](Counter)
    for (day, account), amount in _movements(filters).items():
        sums[chart.on(day, account)][account] += amount
    if lacking := [quoted(NAMES[a]) for coded in sums if not coded.code for a, amount in sums[coded].items() if amount]:
        cause = f"{listed(sorted(lacking))} moved in this period, with no account code."
        raise Refused("no_code", f"{cause} Give each a code under Account codes.")
    lines = [
        Line(coded, "; ".join(name for account, name in NAMES.items() if sums[coded][account]), sums[coded].total())
        for coded in sorted(sums, key=lambda coded: (coded.code, coded.tax_rate))
        if sums[coded].total()
    ]
    if len(lines) > MOST_LINES:
        cause = f"The codes changed so often that this has {len(lines)} lines, and Xero takes {MOST_LINES}."
        raise Refused("too_large", f"{cause} Choose a shorter period.")
    return lines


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
