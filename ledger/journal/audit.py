"""Checking the database: each book is replayed, and every row must be the one that its entry gives."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from django.db.models import Sum
from msgspec.structs import astuple

from casino import sql
from casino.progress import Progress, no_progress
from casino.refusals import Refused
from games.catalogue import engine_for
from games.engines.engine import Engine
from games.models import PaytableVersion
from ledger.journal import accounts, rows
from ledger.journal.bookkeeping import is_large
from ledger.journal.events import (
    BetsReturned,
    DropCounted,
    HandsVoided,
    Reversed,
    RoundSettled,
    Version,
    digest_of,
    kind_of,
    read_line,
)
from ledger.journal.replay import BookFault, BookReplay, Position, Replay, Replayed
from ledger.models import BOOKED, Book, Cage, Entry, Exchange, LargePayout, OpenRound, Reversal, Session, Slip, Void
from ledger.players.exchanges import changed_in

CHUNK = 5000
_ROW_NAMES = {rows.EntryRow: "columns", rows.PostingRow: "postings", rows.RoundRow: "round", rows.WagerRow: "wagers"}

Heads = Mapping[str, tuple[int, str]]  # for each book, a length and the hash of that entry


@dataclass
class Audit:
    books: int = 0
    entries: int = 0
    hands: int = 0
    faults: list[BookFault] = field(default_factory=list)  # the first in each book


def audit_books(earlier: Mapping[str, Heads], progress: Progress = no_progress) -> Audit:
    """Check every book. Each must also still hold the entries that the `earlier` checkpoints name."""
    with sql.snapshot():
        books = sorted(Book.objects.select_related("table", "pool"), key=lambda book: book.table is not None)
        version_ids, engines = approved_versions()
        audit, replay = Audit(books=len(books)), Replay(engines)
        total = sum(book.length for book in books)
        for book in books:
            try:
                for done in _check_book(book, BookReplay(replay, book.name, Position()), version_ids):
                    audit.entries += done
                    progress(audit.entries, max(total, audit.entries))
            except BookFault as fault:
                audit.faults.append(fault)
        audit.faults += _lost_since(earlier, books, already={fault.book for fault in audit.faults})
        try:
            if not audit.faults:
                replay.finish()
        except BookFault as fault:
            audit.faults.append(fault)
    audit.hands = replay.hands
    return audit


def audit_one_book(book_id: int, start: Position, chunks: int | None = None) -> Position:
    """Check a book by itself from `start`, to its end or for so many chunks, and say how far that got."""
    with sql.snapshot():
        book = Book.objects.select_related("table", "pool").get(pk=book_id)
        version_ids, engines = approved_versions()
        chain = BookReplay(Replay(engines, with_pools=False), book.name, start)
        deque(islice(_check_book(book, chain, version_ids), chunks), maxlen=0)
    return chain.position


def _check_book(book: Book, chain: BookReplay, version_ids: Mapping[Version, int]) -> Iterator[int]:
    yield from _check_rows(book, chain, version_ids)
    chain.must_end_at(book.length, book.head, "the book's own record")
    _check_balances(book, chain)


def approved_versions() -> tuple[dict[Version, int], dict[Version, Engine]]:
    """Each under the digest that its text has now, so that a changed one matches no entry."""
    ids, engines = {}, {}
    for version in PaytableVersion.objects.exclude(number=None):
        try:
            stamp = Version(
                version.terms.name, version.number or 0, hashlib.sha256(version.source.encode()).hexdigest()
            )
        except Refused:
            continue
        ids[stamp], engines[stamp] = version.pk, engine_for(version.terms)
    return ids, engines


def _check_rows(book: Book, chain: BookReplay, version_ids: Mapping[Version, int]) -> Iterator[int]:
    first, end = book.entry_ids(chain.length + 1)
    while True:
        entries = _select(rows.EntryRow, first, end, limit=CHUNK)
        last = entries[-1][0] if len(entries) == CHUNK else end
        kinds: tuple[type[rows.Row], ...] = (rows.PostingRow, rows.RoundRow, rows.WagerRow)
        stored = {kind: _by_entry(_select(kind, first, last)) for kind in kinds}
        stored[rows.EntryRow] = _by_entry(entries)
        records = _Records(first, last)
        for entry in entries:
            replayed = chain.take(entry[-1].encode())
            entry_id = book.entry_id(chain.length)
            for kind, derived in _derive_rows(book, entry_id, entry[-1], replayed, version_ids).items():
                if _differ(stored[kind].pop(entry_id, []), list(map(astuple, derived))):
                    cause = f"it was changed: the {_ROW_NAMES[kind]} stored for it and its text disagree"
                    raise BookFault(book.name, chain.length, cause)
            if disagreement := records.disagreement(entry_id, replayed):
                raise BookFault(book.name, chain.length, disagreement)
        if orphans := [entry_id for left in stored.values() for entry_id in left]:
            raise BookFault(book.name, min(orphans) - book.entry_id(0), "it is missing, though rows of it remain")
        yield len(entries)
        if last == end:
            return
        first = last + 1


class _Records:
    """The large payouts, voids, counts and other rows that are on record for a range of entries."""

    def __init__(self, first: int, last: int) -> None:
        payouts = LargePayout.objects.filter(round__gte=first, round__lte=last)
        self.payouts = _by_entry(payouts.values_list("round", "seat", "amount"))
        voids = Void.objects.filter(entry__pk__range=(first, last))
        self.voids = _by_entry(voids.values_list("entry", "seat"))
        self.owing = dict(voids.values_list("entry").annotate(Sum("owing")))
        sessions = Session.objects.filter(count_entry__pk__range=(first, last))
        self.counts = {session.count_entry_id: session.as_counted() for session in sessions}
        self.reversed = set(Reversal.objects.filter(entry__pk__range=(first, last)).values_list("entry", flat=True))
        reversals = Reversal.objects.filter(by_entry__pk__range=(first, last))
        self.reversals = dict(reversals.values_list("by_entry", "entry__number"))
        exchanges = Exchange.objects.within(first, last).values_list("entry", "key", "way", "amount")
        self.exchanges = {entry: tuple(facts) for entry, *facts in exchanges}
        booked = (row for model in BOOKED.values() for row in model.objects.within(first, last))
        self.booked = {row.entry_id: row for row in booked}

    def disagreement(self, entry_id: int, replayed: Replayed) -> str | None:
        event = replayed.line.event
        over = [result for result in replayed.results if isinstance(event, RoundSettled) and is_large(event, result)]
        voided = event.seats if isinstance(event, HandsVoided) else ()
        if _differ(self.payouts.get(entry_id, []), [(entry_id, result.seat, result.payout) for result in over]):
            return "its payouts over the cap are not the ones on record"
        if _differ(self.voids.get(entry_id, []), [(entry_id, seat) for seat in voided]):
            return "the hands that it voids are not the ones on record"
        if voided and self.owing[entry_id] != replayed.line.postings.get(accounts.PLAYERS, 0):
            return "what it left owing is not what is on record"
        is_a_count = isinstance(event, DropCounted) and entry_id not in self.reversed
        if self.counts.get(entry_id) != (event if is_a_count else None):
            return "its count is not the one on record for the table"
        reverses = read_line(bytes(event.corrects)).number if isinstance(event, Reversed) else None
        if self.reversals.get(entry_id) != reverses:
            return "what it reverses is not what is on record"
        if self.exchanges.get(entry_id) != changed_in(event):
            return "the money that a player changed in it is not what is on record"
        model, row = BOOKED.get(type(event)), self.booked.get(entry_id)
        facts = model.facts(event) if model else None
        if (row is None) != (facts is None) or any(getattr(row, name) != fact for name, fact in (facts or {}).items()):
            return f"its {kind_of(event).replace('_', ' ')} is not the one on record"
        return None


def _differ(stored: list[tuple[Any, ...]], derived: list[tuple[Any, ...]]) -> bool:
    return stored != derived and sorted(stored) != sorted(derived)


def _derive_rows(
    book: Book, entry_id: int, text: str, replayed: Replayed, version_ids: Mapping[Version, int]
) -> dict[type[rows.Row], list[Any]]:
    line, _, settled, results = replayed
    event, wagers, rounds = line.event, [], []
    if isinstance(event, RoundSettled):
        wagers = rows.wager_rows(entry_id, event, results)
    elif isinstance(event, HandsVoided) and settled:
        round_id = book.entry_id(read_line(bytes(event.corrects)).number)
        wagers = rows.reversed_rows(entry_id, rows.wager_rows(round_id, settled, results), event.seats)
    if isinstance(event, RoundSettled | BetsReturned):
        rounds = [rows.round_row(entry_id, book.table_id or 0, version_ids[event.paytable], event, wagers)]
    facts = (line.number, kind_of(event), line.at, line.booked_on, len(line.postings), text)
    return {
        rows.EntryRow: [rows.EntryRow(entry_id, book.pk, *facts)],
        rows.PostingRow: rows.posting_rows(entry_id, line.postings),
        rows.RoundRow: rounds,
        rows.WagerRow: wagers,
    }


def _check_balances(book: Book, chain: BookReplay) -> None:
    kept = {}
    if book.pool:
        kept["jackpot meter"] = book.pool.meter, accounts.JACKPOT
    elif book.kind == Book.Kind.CAGE:
        if Cage.objects.filter(book=book).values_list("balances", flat=True).first() != chain.position.balances:
            raise BookFault(book.name, book.length, "after it, the cage's holdings do not equal its entries")
        owed = Slip.objects.filter(is_owed=True).aggregate(sum=Sum("amount", default=0))["sum"]
        kept["sum of the prizes to hand over"] = owed, accounts.PAYOUTS_DUE
    elif book.table and book.kind == Book.Kind.TABLE:
        kept["credit box"] = book.table.credit, accounts.CREDIT
        if OpenRound.objects.filter(table=book.table).exclude(course__has_key="is_draft").exists() != bool(
            chain.balances[accounts.STAKES]
        ):
            raise BookFault(book.name, book.length, "after it, the stakes on the table and the open round disagree")
    for what, (stored, account) in kept.items():
        if stored != -chain.balances[account]:
            raise BookFault(book.name, book.length, f"after it, the {what} does not equal its entries")


def _lost_since(earlier: Mapping[str, Heads], books: list[Book], already: set[str]) -> Iterator[BookFault]:
    by_name = {book.name: book for book in books}
    for witness, heads in earlier.items():
        wanted = [by_name[name].entry_id(length) for name, (length, _) in heads.items() if name in by_name]
        lines = Entry.objects.filter(id__in=wanted).values_list("book__name", "line")
        digests = {name: digest_of(line.encode()) for name, line in lines}
        for name, (length, head) in heads.items():
            if length and name not in already and digests.get(name) != head:
                already.add(name)
                what = "it, or one before it, was rewritten" if name in digests else "it is missing"
                yield BookFault(name, length, f"{what} since {witness}")


def _select(kind: type[rows.Row], first: int, last: int, limit: int | None = None) -> list[tuple[Any, ...]]:
    entry_id = kind.__struct_fields__[0]
    query = f"SELECT {kind.columns()} FROM {kind.into} WHERE {entry_id} BETWEEN %s AND %s ORDER BY 1 LIMIT %s"
    return sql.fetch_all(query, [first, last, limit])


def _by_entry(found: Any) -> dict[int, list[tuple[Any, ...]]]:
    grouped = defaultdict(list)
    for row in found:
        grouped[row[0]].append(row)
    return grouped
