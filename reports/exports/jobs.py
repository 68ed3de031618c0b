"""Exports that a worker makes, and that then wait in PostgreSQL for any web process to hand over."""

import logging
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime, timedelta

import msgspec
from django.db import OperationalError, connections, transaction
from django.db.models import F

from casino import sql
from casino.models import Staff
from casino.progress import Progress
from casino.refusals import Refused
from ledger.models import Book
from reports.definitions.catalogue import EVIDENCE, is_secret
from reports.definitions.report import Filters
from reports.exports.making import record_export, write_export
from reports.exports.models import content_of as content_of  # release 1.0.0 has it here
from reports.models import Export, ExportPart
from reports.rollups.pacing import has_backlog

logger = logging.getLogger(__name__)

PART = 1024**2
KEPT_FOR = timedelta(days=30)  # a closed day's filed reports are kept for good
MOST_ATTEMPTS = 3
_QUICK = {"csv": 20_000, "json": 20_000, "xlsx": 5_000, "pdf": 2_000}  # rows that take about a second
_MAKING, _QUEUEING = 0, 1  # the two export locks


def is_large(export: Export) -> bool:
    """Whether it needs a job, rather than being made while its reader waits."""
    if is_secret(export.report):
        return False
    if export.report == EVIDENCE:
        return sum(Book.objects.values_list("length", flat=True)) > _QUICK["csv"]
    return export.expected_rows > _QUICK[export.format] or has_backlog()


@transaction.atomic
def queue_once(export: Export) -> None:
    """If its maker is already waiting for the same thing, as after a double click, it becomes that export."""
    sql.lock_one(sql.Lock.EXPORT, _QUEUEING)
    same = {name: getattr(export, name) for name in ("report", "format", "filters", "who", "filed_for")}
    if waiting := Export.objects.filter(state=Export.State.WAITING, **same).first():
        export.pk = waiting.pk
        export.refresh_from_db()
    else:
        export.save()


def queue_for_filing(formats: Mapping[str, str], days: Filters, *, by: Staff, now: datetime) -> None:
    """No report is run or even sized here, so none can hold up the close of a day."""
    asked = {"filters": msgspec.to_builtins(days), "filed_for": days.last, "who": by.username, "asked_at": now}
    Export.objects.bulk_create(Export(report=report, format=format, **asked) for report, format in formats.items())


def make_waiting_exports(now: datetime) -> None:
    """One worker at a time, so that exports never take up them all. What a dead worker began is still waiting."""
    started = time.monotonic()
    with sql.claimed(sql.Lock.EXPORT, _MAKING) as is_ours:
        if not is_ours:
            return
        while export := _next_to_make():
            _make(export, now + timedelta(seconds=time.monotonic() - started))
        with transaction.atomic():
            old = Export.objects.filter(state=Export.State.READY, filed_for=None, asked_at__lt=now - KEPT_FOR)
            ExportPart.objects.filter(export__in=old).delete()
            old.update(state=Export.State.EXPIRED)


def _next_to_make() -> Export | None:
    """A closed day's report must be filed, so one that failed as a PDF gets another turn as CSV, which has no limit."""
    unfiled = Export.objects.filter(state=Export.State.FAILED, format="pdf").exclude(filed_for=None)
    unfiled.update(state=Export.State.WAITING, format="csv", attempts=0)
    waiting = Export.objects.filter(state=Export.State.WAITING)
    return waiting.order_by(F("filed_for").asc(nulls_first=True), "id").first()


def _make(export: Export, now: datetime) -> None:
    export.attempts += 1
    export.save()
    try:
        if export.attempts > MOST_ATTEMPTS:
            raise Refused("export_failed", f"The worker stopped {MOST_ATTEMPTS} times while making this.")
        with tempfile.TemporaryFile() as file:
            with _progress_of(export) as progress:
                write_export(export, file, now, progress)
            with transaction.atomic():
                while content := file.read(PART):
                    ExportPart.objects.create(export=export, content=content)
                record_export(export, Export.State.READY, now)
    except OperationalError:
        raise
    except Exception as error:
        logger.exception("An export failed.", extra={"facts": {"export": export.pk}})
        Export.objects.filter(pk=export.pk).update(
            state=Export.State.FAILED, failure=str(error) or type(error).__name__
        )


@contextmanager
def _progress_of(export: Export) -> Iterator[Progress]:
    """Told through a second connection, as the first is inside a read-only snapshot."""
    with closing(connections.create_connection("default")) as second:
        told = time.monotonic()

        def tell(done: int, total: int) -> None:
            nonlocal told
            if time.monotonic() > told + 0.5:
                told = time.monotonic()
                update = "UPDATE reports_export SET rows = %s, expected_rows = %s WHERE id = %s"
                second.cursor().execute(update, [done, total, export.pk])

        yield tell
