"""Rolling up a book from its mark. Totals and mark move together, so a job that is lost or repeated changes nothing."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime

from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.db.models.functions import Coalesce

from casino import sql
from casino.days.calendar import Period
from casino.models import Casino
from casino.progress import Progress, no_progress
from games.catalogue import analyst_for
from ledger.journal import events
from ledger.journal.audit import approved_versions
from ledger.journal.events import Line, RoundSettled, Version
from ledger.models import Book, Entry
from reports.checks import payout_error
from reports.checks.registry import CAGE_CHECKS, ROUND_CHECKS
from reports.checks.scope import PlayedRound
from reports.checks.wrong_paytable import raise_payout_errors
from reports.flags.findings import Finding, raise_flags
from reports.models import DayTotal, Mark, Summons
from reports.rollups.counts import rank_counts
from reports.rollups.hours import Hours
from reports.rollups.players import PlayerDays
from reports.rollups.positions import add_to_accounts, add_to_spans
from reports.rollups.shoes import Shoes
from reports.rollups.sittings import Askers, save_sittings
from reports.rollups.takings import add_takings
from reports.statistics.cards import CardCounter
from reports.statistics.tally import Tallier
from reports.statistics.totals import Totals
from reports.surveillance.notebook import Notebook

BATCH = 3000  # entries
_FIGURES = (events.DropCounted, events.PastCounted, events.MetersRead, events.Collected, events.Reversed)


def books_behind() -> QuerySet[Book]:
    return Book.objects.annotate(behind=F("length") - Coalesce("mark__rolled_up", 0)).filter(behind__gt=0)


def backlog() -> int:
    """How many entries are still to be rolled up."""
    entries: int = books_behind().aggregate(entries=Sum("behind", default=0))["entries"]
    return entries


def catch_up(books: Iterable[Book], now: datetime, progress: Progress = no_progress) -> None:
    """Roll these books up to where they stand now, or a little past it. `books` come from `books_behind`."""
    left = {book: book.behind for book in books}  # type: ignore[attr-defined]
    total = sum(left.values())
    for book in left:
        while left[book] > 0:
            left[book] = max(0, left[book] - BATCH) if roll_up(book, now) else 0
            progress(total - sum(left.values()), total)


@transaction.atomic
def roll_up(book: Book, now: datetime, *, wait: bool = True) -> int:
    """Take in the book's next batch of entries, and say how many there were."""
    # A table's two books feed the same totals, so they take turns.
    if not sql.lock_one(sql.Lock.ROLL_UP, book.table_id or -book.pk, wait=wait):
        return 0
    mark = Mark.objects.get_or_create(book=book)[0]
    entries = Entry.objects.filter(id__range=book.entry_ids(mark.rolled_up + 1)).order_by("id")
    lines = [events.read_line(line) for line in entries.values_list("line", flat=True)[:BATCH]]
    if lines:
        add_to_accounts(mark, lines)
        if book.table_id:
            _Play(book, book.table_id, lines).save(now)
            add_takings(book, lines)
            add_to_spans(book, lines)
        elif book.kind == Book.Kind.CAGE:
            raise_flags((finding for check in CAGE_CHECKS for finding in check(lines)), now)
        Mark.objects.filter(book=book).update(rolled_up=lines[-1].number, balances=mark.balances)
    return len(lines)


class _Play:
    """The rounds and voids in a batch of one table's entries."""

    def __init__(self, book: Book, table_id: int, lines: list[Line]) -> None:
        self.book, self.table_id, self.casino = book, table_id, Casino.get()
        self.last_entry = book.entry_id(lines[-1].number)
        self.version_ids, self.engines = approved_versions()
        self.counters: dict[tuple[Version, date], tuple[Tallier, CardCounter]] = {}
        self.findings: list[Finding] = []
        self.errors: defaultdict[Version, list[Finding]] = defaultdict(list)
        self.is_news = False  # something other than live play, which can wait for the hour
        rounds = [line.event for line in lines if isinstance(line.event, RoundSettled)]
        voids = (line.event for line in lines if isinstance(line.event, events.HandsVoided))
        self.shoes = Shoes(table_id, [*rounds, *(events.round_in(bytes(void.corrects)) for void in voids)])
        self.players = PlayerDays(table_id, self.casino.calendar)
        self.hours = Hours(table_id, self.casino.calendar)
        self.notebook, self.askers = Notebook(), Askers(book, lines)
        self.counted_days: list[date] = []
        for line in lines:
            match line.event:
                case RoundSettled():
                    self._take_round(line, line.event)
                case events.HandsVoided():
                    self._take_void(line, line.event)
                case events.BetsReturned():
                    self._take_misdeal(line, line.event)
                case events.Transfer(purpose="variance"):
                    self.is_news = True
                case event if isinstance(event, _FIGURES):
                    self._take_figures(event)

    def save(self, now: datetime) -> None:
        changes: defaultdict[tuple[int, date | None], list[Totals]] = defaultdict(list)
        for (version, day), (tallier, cards) in self.counters.items():
            totals = Totals(tallier.finish(), cards.finish(), tallier.all_bets)
            changes[self.version_ids[version], day].append(totals)
            changes[self.version_ids[version], None].append(totals)
        rows = DayTotal.objects.filter(table=self.table_id)
        for row in rows.filter(day__in={day for _, day in changes}) | rows.filter(day=None):
            if (row.version_id, row.day) in changes:
                changes[row.version_id, row.day].append(Totals.of(row))
        DayTotal.objects.bulk_create(
            [
                DayTotal(
                    table_id=self.table_id,
                    version_id=version,
                    day=day,
                    unchecked_since=self.last_entry if day else None,
                    **Totals.sum(parts).as_columns(),
                )
                for (version, day), parts in changes.items()
            ],
            batch_size=500,
            update_conflicts=True,
            unique_fields=["table", "day", "version"],
            update_fields=["wagers", "seen", "all_bets", "unchecked_since"],
        )
        has_a_suspect = save_sittings(self.table_id, self.notebook.finish(), self.last_entry)
        if self.counted_days:
            rank_counts(self.table_id, Period(min(self.counted_days), max(self.counted_days)), self.last_entry)
        self.hours.save()
        self.shoes.save()
        self.players.save()
        raise_flags([*self.findings, *self.shoes.findings], now)
        raise_payout_errors(self.errors, self.engines, self.casino, now)
        if self.is_news or has_a_suspect:
            Summons.objects.update_or_create(table_id=self.table_id, defaults={"entry": self.last_entry})

    def _take_round(self, line: Line, event: RoundSettled) -> None:
        tallier, cards = self._counters_for(event)
        engine, round_id = tallier.analyst.engine, self.book.entry_id(line.number)
        results = engine.settle(event.deal)
        worths = tallier.count(event.deal, results)
        self.players.add(event, self.version_ids[event.paytable], worths, is_new=True)
        self.hours.add(event, worths, is_new=True)
        cards.count(event.deal, results, self.shoes.take(round_id, event, engine))
        self.notebook.take_round(round_id, event, tallier.analyst, results, worths, self.shoes.count_of(event, engine))
        played = PlayedRound(self.casino, self.table_id, round_id, event, results)
        for check in ROUND_CHECKS:
            self.findings += check(played)
        if errors := list(payout_error.check(played)):
            self.errors[event.paytable] += errors
        self.is_news |= event.source != "live"

    def _take_void(self, line: Line, void: events.HandsVoided) -> None:
        """The money comes out of the totals. The cards stay in: they were dealt all the same."""
        event = events.round_in(bytes(void.corrects))
        tallier, _ = self._counters_for(event)
        results = tallier.analyst.engine.settle(event.deal)
        worths = tallier.count(event.deal, results, void.voided_before, sign=-1)
        worths += tallier.count(event.deal, results, (*void.voided_before, *void.seats))
        self.players.add(event, self.version_ids[event.paytable], worths, is_new=False)
        self.hours.add(event, worths, is_new=False)
        if len(void.voided_before + void.seats) == len(results):
            self.shoes.give_back(event)
        round_id, staff = self.askers.of(line)
        self.notebook.take_void(round_id, void, event, tallier.analyst, results, staff)
        self.is_news = True

    def _take_misdeal(self, line: Line, misdeal: events.BetsReturned) -> None:
        round_id, staff = self.askers.of(line)
        self.notebook.take_misdeal(round_id, misdeal, analyst_for(self.engines[misdeal.paytable].paytable), staff)
        self.is_news |= line.by != misdeal.dealer  # bets that a dealer drops can wait for the hour

    def _take_figures(self, event: events.Event) -> None:
        if isinstance(event, events.Reversed):
            event = events.read_line(bytes(event.corrects)).event
        if isinstance(event, events.DropCounted | events.PastCounted):
            self.counted_days.append(event.gaming_day)
        self.is_news = True

    def _counters_for(self, event: RoundSettled) -> tuple[Tallier, CardCounter]:
        key = event.paytable, event.played_on
        if key not in self.counters:
            engine = self.engines[event.paytable]
            self.counters[key] = Tallier(analyst_for(engine.paytable)), CardCounter(engine)
        return self.counters[key]
