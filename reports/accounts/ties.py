"""The proof that counts, cage, revenue, duty and journal agree. Each side of a tie is read from its own records."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import F, Q

from casino.days.calendar import ONE_DAY, Period, written
from casino.money import Pence
from casino.sql import total
from ledger.chips.past import counts_of
from ledger.journal import accounts, events
from ledger.journal.models import booked_in, of_its_entry
from ledger.models import Book, Entry, Posting, Table
from reports.accounts import uncounted
from reports.accounts.charging import Charge
from reports.accounts.general_ledger import Line, debits_and_credits
from reports.accounts.rates import GAMING, MACHINE_GAMES, TITLES
from reports.accounts.revenue import AT_TABLES
from reports.definitions.accounts import trial_balance_rows
from reports.definitions.cage import cage_entries_in
from reports.definitions.machines import machine_rows
from reports.definitions.report import Filters
from reports.models import Coding, Takings

Item = tuple[str, Pence]


class Tie(NamedTuple):
    title: str
    items: Sequence[Item]  # the first, and whatever leads from it
    against: Item

    @property
    def total(self) -> Pence:
        return sum(amount for _, amount in self.items)

    @property
    def difference(self) -> Pence:
        return self.against[1] - self.total


class Proof:
    def __init__(self, period: Period) -> None:
        self.period, self.filters = period, Filters(*period.days)
        self.takings = Takings.objects.filter(day__range=period.days)
        self.revenue = total(self.takings, "win")
        self.balances = [row for row in trial_balance_rows(self.filters) if not row[0].startswith("history/")]

    def ties(self, before: Sequence[Charge], after: Sequence[Charge], lines: Sequence[Line] | None) -> list[Tie]:
        """Given the duty up to each end of the period, and the general ledger if it could be made."""
        ties = [self._counts_to_revenue(), *self._cage(), self._revenue_to_journal()]
        if after:
            ties.append(self._revenue_to_duty(before, after))
        if lines is not None:
            ties.append(self._journal_to_ledger(lines))
        if lines:
            ties.append(_debits_to_credits(lines))
        return ties

    def _counts_to_revenue(self) -> Tie:
        days = self.period.days
        counts = counts_of(Table.objects.with_floats(), *days).values()
        later = Takings.objects.filter(of_day__range=days).exclude(day__range=days)
        items = [
            ("Win in the master games report", sum(count.counted_win for some in counts for count in some)),
            ("Win in the machines report", sum(win for _, _, _, _, win, *_ in machine_rows(self.filters))),
            ("Corrections of earlier days", total(self.takings.exclude(of_day__range=days), "win")),
            ("Less corrections that were booked later", -total(later, "win")),
        ]
        return Tie("Counts and meters to revenue", items, ("Revenue", self.revenue))

    def _cage(self) -> Iterator[Tie]:
        book = Book.objects.filter(kind=Book.Kind.CAGE, mark__rolled_up__gt=0).first()
        first = Entry.objects.get(pk=book.entry_id(1)).parsed if book else None
        if book and first and first.booked_on <= self.period.last:
            yield self._drop_to_cage(first)
            yield self._cage_to_journal(book)

    def _drop_to_cage(self, first: events.Line) -> Tie:
        taken_in = 0
        sides = cage_entries_in(self.filters).filter(line__contains='"purpose":"drop"')
        for line in map(events.read_line, sides.values_list("line", flat=True).iterator()):
            if isinstance(line.event, events.CageMoved) and line.event.purpose == "drop":
                taken_in += line.event.cash + line.event.chips
        items = [
            ("Drop counted at the tables", total(self.takings.filter(AT_TABLES, is_past=False), "drop")),
            ("Less what was counted before the cage's book began", -self._dropped_before(first)),
        ]
        return Tie("The drop to the cage", items, ("Drop that the cage took in", taken_in))

    def _dropped_before(self, first: events.Line) -> Pence:
        start = first.event
        assert isinstance(start, events.CageStarted)
        if first.booked_on < self.period.first - ONE_DAY:
            return 0
        books = Book.objects.filter(name__in=start.books, table__cabinet=None)
        ranges = [Q(entry__pk__range=book.entry_ids(1, start.books[book.name])) for book in books]
        to_the_cage = Posting.objects.filter(Q(Q(entry__in=[]), *ranges, _connector=Q.OR), account=accounts.CAGE)
        counts = to_the_cage.alias(kind=of_its_entry("kind")).filter(kind__in=("count", "reversal"))
        return total(booked_in(counts, self.period.days))

    def _cage_to_journal(self, book: Book) -> Tie:
        holdings = (accounts.CASH, accounts.CAGE_CHIPS)
        entries = Entry.objects.filter(id__range=book.entry_ids(1, book.mark.rolled_up))
        count = entries.filter(Q(kind="cage_count") | Q(number=1), booked_on__lte=self.period.last).latest("id")
        found = count.parsed.event
        assert isinstance(found, events.CageCounted | events.CageStarted)
        postings = Posting.objects.filter(entry__pk__range=book.entry_ids(), account__in=holdings)
        since = postings.filter(entry__in=entries.filter(pk__gt=count.pk, booked_on__lte=self.period.last))
        # A table that plays on into tomorrow may be counted, and its drop taken in, before the cage is.
        ahead = entries.filter(pk__lt=count.pk, at__gt=count.at - 2 * ONE_DAY, booked_on__gt=self.period.last)
        items = [
            (f"Cash and chips at the count of {written(count.booked_on)}", found.cash + found.chips),
            ("Movements since", total(since) - total(postings.filter(entry__in=ahead))),
        ]
        held = sum(closing for _, account, *_, closing, _ in self.balances if account in holdings)
        return Tie("The cage's count to the journal", items, ("Cash and chips in the trial balance", held))

    def _revenue_to_journal(self) -> Tie:
        period, income = self.period, 0
        machines = set(Book.objects.exclude(table__cabinet=None).values_list("name", flat=True))
        over_elsewhere = 0
        for book, account, _, _, debit, credit, *_ in self.balances:
            if accounts.is_won(account) or account == accounts.OVER_SHORT:
                income += credit - debit
            if account == accounts.OVER_SHORT and (book in machines or book == Book.Kind.CAGE):
                over_elsewhere += credit - debit
        # A prize that is cancelled after its count changes that count's win, and not what the count found.
        counts, besides = Takings.objects.filter(AT_TABLES, is_past=False), F("win") - F("found")
        of_these_days, booked = counts.filter(of_day__range=period.days), counts.filter(day__range=period.days)
        cancelled = total(of_these_days, besides) - total(booked, besides)
        items = [
            ("Revenue", self.revenue),
            ("Less what was imported from an earlier system", -total(self.takings.filter(is_past=True), "win")),
            ("Recorded play that is in a later count, or none yet", uncounted.play_at(period.last)),
            ("Less recorded play that the journal had earlier", -uncounted.play_at(period.first - ONE_DAY)),
            ("Prizes in these counts, less prizes won", uncounted.prizes_in(period) + cancelled),
            ("Rounds voided after their table had closed", uncounted.voids_in(period)),
            ("Openers found over or short", total(self.takings, "variances")),
            ("The cage and machines' boxes, over or short", over_elsewhere),
        ]
        return Tie("Revenue to the journal", items, ("Win, over and short, and payout errors in the journal", income))

    def _revenue_to_duty(self, before: Sequence[Charge], after: Sequence[Charge]) -> Tie:
        charged: Counter[str] = Counter()
        for sign, charges in ((1, after), (-1, before)):
            for charge in charges:
                charged[charge.duty] += sign * charge.win * (charge.due is not None)
        items = [(f"Win charged to {TITLES[duty].lower()}", win) for duty, win in charged.items()]
        for duty, whose, where in ((GAMING, "Tables'", AT_TABLES), (MACHINE_GAMES, "Machines'", ~AT_TABLES)):
            if duty not in charged:
                items.append((f"{whose} win, which has no duty", total(self.takings.filter(where), "win")))
        return Tie("Duty to revenue", items, ("Revenue", self.revenue))

    def _journal_to_ledger(self, lines: Sequence[Line]) -> Tie:
        moved: Counter[str] = Counter()
        for _, _, type, _, debit, credit, *_ in self.balances:
            moved[type] += credit - debit
        items = [
            ("Income in the trial balance", moved[Coding.Type.INCOME]),
            ("Less expenses", moved[Coding.Type.EXPENSE]),
        ]
        profit = sum(line.profit for line in lines)
        return Tie("The journal to the general ledger", items, ("Income less expenses in its lines", profit))


def _debits_to_credits(lines: Sequence[Line]) -> Tie:
    debits, credits = debits_and_credits(lines)
    return Tie("The general ledger's two sides", [("Debits", debits)], ("Credits", credits))
