"""Writing an evidence pack."""

import zipfile
from datetime import date, datetime
from typing import BinaryIO

from django.db.models import Max, Min, Sum

from casino import sql
from casino.days.calendar import Period
from casino.progress import Progress
from games.models import PaytableVersion
from ledger.journal.events import NO_ENTRY
from ledger.journal.replay import Position
from ledger.models import Book, Entry, Posting, Round
from reports.definitions.report import Filters
from reports.evidence.checkpoints import signed_checkpoint
from reports.evidence.reading import CHECKPOINT, ENTRIES
from reports.evidence.signing import Contents, Stretch


def write_pack(filters: Filters, out: BinaryIO, *, by: str, now: datetime, progress: Progress) -> int:
    """Returns the number of entries."""
    period, done = filters.period, 0
    with sql.snapshot(), zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as pack:
        books = [book for book in Book.objects.select_related("table") if _is_wanted(book, filters)]
        books.sort(key=lambda book: book.table is not None)
        stretches = [_stretch_of(book, period) for book in books]
        total = sum(stretch.closing.length - stretch.opening.length for stretch in stretches)
        versions = {
            f"paytables/{v.terms.name}/{v.number}.toml": v for v in PaytableVersion.objects.exclude(number=None)
        }
        first, last = (None if day in (date.min, date.max) else day for day in period.days)
        digests = {name: version.digest for name, version in versions.items()}
        contents = Contents(first, last, filters.table or None, stretches, digests)
        checkpoint = signed_checkpoint(f"Evidence exported by {by}"[:100], now, contents)
        pack.writestr(CHECKPOINT, checkpoint.document)
        for name, version in versions.items():
            pack.writestr(name, version.source)
        with pack.open(ENTRIES, "w", force_zip64=True) as entries:
            for book, stretch in zip(books, stretches, strict=True):
                within = book.entry_ids(stretch.opening.length + 1, stretch.closing.length)
                for rows in sql.stream("SELECT line FROM ledger_entry WHERE id BETWEEN %s AND %s ORDER BY id", within):
                    entries.write("".join([f"{line}\n" for (line,) in rows]).encode())
                    progress(done := done + len(rows), total)
    checkpoint.save()
    return done


def _is_wanted(book: Book, filters: Filters) -> bool:
    return not filters.table or book.table is None or book.table.code == filters.table


def _stretch_of(book: Book, period: Period) -> Stretch:
    """From the first entry booked or played in the period to the last, with all that lies between."""
    start, end = 0, book.length
    if period != Period():
        entries, ids = Entry.objects.filter(id__range=book.entry_ids()), book.entry_ids()
        booked = entries.filter(booked_on__range=period.days).aggregate(first=Min("id"), last=Max("id"))
        rounds = Round.objects.filter(entry__pk__range=ids, played_on__range=period.days)
        played = rounds.aggregate(first=Min("entry"), last=Max("entry"))
        if found := [entry - book.entry_id(0) for entry in (*booked.values(), *played.values()) if entry]:
            start, end = min(found) - 1, max(found)
        else:
            start = end = entries.filter(booked_on__lt=period.first).aggregate(last=Max("number", default=0))["last"]
    return Stretch(book.name, _position(book, start), _position(book, end))


def _position(book: Book, length: int) -> Position:
    postings = Posting.objects.filter(entry__pk__range=book.entry_ids(1, length))
    balances = {account: total for account, total in postings.values_list("account").annotate(Sum("amount")) if total}
    digest = Entry.objects.filter(id=book.entry_id(length)).values_list("digest", flat=True).first()
    return Position(length, book.head if length == book.length else digest or NO_ENTRY, balances)
