"""The scheduled jobs. Each sweeps from what PostgreSQL says is due, so its message carries nothing that matters."""

import logging
import time

from django.utils import timezone

from casino.celery import app
from casino.jobs import queue_for_each
from casino.models import Pulse
from ledger.models import Table
from reports.checks.registry import urgent_findings
from reports.checks.runs import reconcile_table, tables_due
from reports.compliance import reviewing
from reports.exports.jobs import make_waiting_exports
from reports.flags.casework import send_new_flags
from reports.flags.findings import raise_flags
from reports.morning.mail import send_what_is_due
from reports.rollups import sweep

logger = logging.getLogger(__name__)

TURN = 20  # seconds for which one book may keep a worker


@app.task
def flag_large_payouts() -> None:
    raise_flags(urgent_findings(), timezone.now())
    Pulse.beat(Pulse.Job.FLAG_LARGE_PAYOUTS, timezone.now())


@app.task
def roll_up() -> None:
    queue_for_each(roll_up_book, sweep.books_behind().values_list("pk", flat=True))
    Pulse.beat(Pulse.Job.ROLL_UP, timezone.now())


@app.task
def roll_up_book(book_id: int) -> None:
    deadline = time.monotonic() + TURN
    for book in sweep.books_behind().filter(pk=book_id):
        try:
            while sweep.roll_up(book, timezone.now(), wait=False) == sweep.BATCH and time.monotonic() < deadline:
                pass
        except (ValueError, LookupError):
            # An entry that cannot be read. The table's next reconciliation shows the failure and flags the book.
            logger.exception("A book could not be rolled up.", extra={"facts": {"book": book.name}})


@app.task
def reconcile() -> None:
    queue_for_each(reconcile_one_table, tables_due(timezone.now()).values_list("pk", flat=True))
    Pulse.beat(Pulse.Job.RECONCILE, timezone.now())


@app.task
def reconcile_one_table(table_id: int) -> None:
    reconcile_table(Table.objects.get(pk=table_id), timezone.now(), if_due=True)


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
