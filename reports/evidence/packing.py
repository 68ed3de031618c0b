"""Writing an evidence pack."""

import zipfile
from datetime import date, datetime
from typing import BinaryIO

from casino import sql
from casino.progress import Progress
from games.models import PaytableVersion
from ledger.models import Book
from reports.definitions.report import Filters
from reports.evidence.checkpoints import signed_checkpoint
from reports.evidence.reading import CHECKPOINT, ENTRIES
from reports.evidence.signing import Contents
from reports.evidence.stretches import stretches_of


def write_pack(filters: Filters, out: BinaryIO, *, by: str, now: datetime, progress: Progress) -> int:
    """Returns the number of entries."""
    period, done = filters.period, 0
    with sql.snapshot(), zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as pack:
        books = [book for book in Book.objects.select_related("table") if _is_wanted(book, filters)]
        books.sort(key=lambda book: book.table is not None)
        stretches = stretches_of(books, period)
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
                if stretch.opening.length == stretch.closing.length:
                    continue
                within = book.entry_ids(stretch.opening.length + 1, stretch.closing.length)
                for rows in sql.stream("SELECT line FROM ledger_entry WHERE id BETWEEN %s AND %s ORDER BY id", within):
                    entries.write("".join([f"{line}\n" for (line,) in rows]).encode())
                    progress(done := done + len(rows), total)
    checkpoint.save()
    return done


def _is_wanted(book: Book, filters: Filters) -> bool:
    return not filters.table or book.table is None or book.table.code == filters.table
