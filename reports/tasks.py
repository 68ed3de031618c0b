"""The scheduled jobs. Each sweeps from what PostgreSQL says is due, so its message carries nothing that matters."""

import logging
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from django.core.management import call_command
from django.db.models import F
from django.utils import timezone

from casino.celery import app
from casino.jobs import a_place_for
from casino.models import Pulse, Submission
from casino.postgresql.errors import OUTAGE, behind
from ledger.models import Book, Table
from reports.checks.registry import urgent_findings
from reports.checks.runs import reconcile_table, record_failure, tables_due
from reports.compliance import reviewing
from reports.exports.jobs import make_waiting_exports
from reports.flags.casework import send_new_flags
from reports.flags.findings import raise_flags
from reports.models import Run
from reports.morning.mail import send_what_is_due
from reports.rollups import sweep
from reports.rollups.pacing import books_due

logger = logging.getLogger(__name__)

T = TypeVar("T")

PULSE_EVERY = 3  # seconds
TABLES_AT_A_TIME = 25


@app.task
def flag_large_payouts() -> None:
    raise_flags(urgent_findings(), timezone.now())
    Pulse.beat(Pulse.Job.FLAG_LARGE_PAYOUTS, timezone.now())


@app.task
def roll_up() -> None:
    """A batch of each book in turn, so that a long one holds up no other."""
    with a_place_for("roll_up") as is_free:
        has_more = is_free
        while has_more:
            books = _with_a_pulse(Pulse.Job.ROLL_UP, books_due(timezone.now()))
            has_more = sweep.BATCH in [_roll_up(book) for book in books]


@app.task
def reconcile() -> None:
    """A few tables at a time, so that one which is summoned goes ahead of any backlog."""
    with a_place_for("reconcile") as is_free:
        has_more, passed_over = is_free, set[int]()
        while has_more:
            due = tables_due(timezone.now()).exclude(pk__in=passed_over)
            some = list(due.order_by("summons", F("last_run").asc(nulls_first=True), "pk")[:TABLES_AT_A_TIME])
            passed_over |= {table.pk for table in _with_a_pulse(Pulse.Job.RECONCILE, some) if not _reconcile(table)}
            has_more = bool(some)


# Release 1.0.0 sent these two, and may have left some in the queue.


@app.task
def roll_up_book(book_id: int) -> None:
    _roll_up(Book.objects.get(pk=book_id))


@app.task
def reconcile_one_table(table_id: int) -> None:
    _reconcile(Table.objects.get(pk=table_id))


@app.task
def review_visits() -> None:
    reviewing.review_visits(timezone.now())


@app.task
def make_exports() -> None:
    make_waiting_exports(timezone.now())


@app.task
def send_flags() -> None:
    send_new_flags()


@app.task
def send_morning_report() -> None:
    send_what_is_due(timezone.now())


@app.task
def clear_what_has_expired() -> None:
    call_command("clearsessions")
    Submission.objects.filter(at__lt=timezone.now() - Submission.KEPT_FOR).delete()


def _roll_up(book: Book) -> int:
    try:
        return sweep.roll_up(book, timezone.now(), wait=False)
    except Exception:
        # It must not hold up the others. The table's next reconciliation shows the failure, and flags a bad entry.
        logger.exception("A book could not be rolled up.", extra={"facts": {"book": book.name}})
        return 0


def _reconcile(table: Table) -> Run | None:
    try:
        return reconcile_table(table, timezone.now(), if_due=True)
    except Exception as error:
        logger.exception("Reconciling a table failed.", extra={"facts": {"table": table.code}})
        return None if behind(error, *OUTAGE) else record_failure(table, error, timezone.now())


def _with_a_pulse(job: Pulse.Job, work: Iterable[T]) -> Iterator[T]:
    """So that a job with much to do is not taken for one that has stopped."""
    last = time.monotonic()
    for each in work:
        yield each
        if time.monotonic() > last + PULSE_EVERY:
            Pulse.beat(job, timezone.now())
            last = time.monotonic()
    Pulse.beat(job, timezone.now())
