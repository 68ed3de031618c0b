"""Reconciling a table: roll it up, run each check, raise the flags, and record the run."""

import logging
import multiprocessing
import os
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from functools import partial

from django.db import OperationalError, connection, connections, transaction
from django.db.models import BigIntegerField, Exists, OuterRef, Q, QuerySet, Subquery, Sum, Value
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce

from casino import sql
from casino.days.calendar import Period
from casino.launcher.supervisor import die_with_parent
from casino.models import Casino
from casino.wording import count
from ledger.models import Book, Table
from reports.checks.following import follow
from reports.checks.registry import TABLE_CHECKS
from reports.checks.scope import Scope
from reports.flags.findings import Finding, raise_flags
from reports.models import DayTotal, Mark, Run, Sitting, Summons
from reports.rollups.sweep import backlog, books_behind, catch_up
from reports.statistics.thresholds import LOOK_EVERY

logger = logging.getLogger(__name__)

WORTH_SHARING = 3_000  # entries to roll up
A_RUN = 100  # counts as this many
IDLE_TABLES_EVERY = timedelta(days=1)


def tables_due(now: datetime) -> QuerySet[Table]:
    last_run = Subquery(Run.objects.filter(table=OuterRef("pk")).order_by("-id").values("started_at")[:1])
    played = Exists(DayTotal.objects.filter(table=OuterRef("pk"), unchecked_since__isnull=False))
    return Table.objects.annotate(last_run=last_run).filter(
        Q(summons__isnull=False)
        | Q(last_run=None)
        | Q(played, last_run__lte=now - LOOK_EVERY)
        | Q(last_run__lte=now - IDLE_TABLES_EVERY)
    )


def tables_with_news(now: datetime) -> QuerySet[Table]:
    """Those that are due, and those that would be once they were rolled up and their hour had passed."""
    checked = Mark.objects.filter(book=OuterRef("pk")).values_list(Cast(KT("checked__length"), BigIntegerField()))
    unread = Book.objects.exclude(length=Coalesce(Subquery(checked), Value(0), output_field=BigIntegerField()))
    unchecked = DayTotal.objects.filter(unchecked_since__isnull=False).values("table")
    return Table.objects.filter(
        Q(pk__in=tables_due(now).values("pk")) | Q(pk__in=unread.values("table")) | Q(pk__in=unchecked)
    )


def reconcile_table(table: Table, now: datetime, period: Period | None = None, *, if_due: bool = False) -> Run | None:
    """Look at what has changed, or at `period`. A check that fails is recorded, and the others still run."""
    with sql.claimed(sql.Lock.RECONCILE, table.pk, wait=not if_due) as is_ours:
        if not is_ours or (if_due and not tables_due(now).filter(pk=table.pk).exists()):
            return None
        started = time.monotonic()
        findings: list[Finding] = []
        failures: list[str] = []
        with _attempt("roll-up", table, failures):
            catch_up(books_behind().filter(table=table), now)
        # Whatever is rolled up from here on names a later entry, and so is left for the next run.
        summoned_by = list(Summons.objects.filter(table=table).values_list("entry", flat=True))
        rows = DayTotal.objects.filter(table=table)
        chosen = rows.filter(day__range=period.days) if period else rows.exclude(unchecked_since=None)
        days = list(chosen.values_list("version", "day", "unchecked_since"))
        casino = Casino.get()
        scope = Scope(casino, table, casino.calendar.day_of(now), [(v, day) for v, day, _ in days if day], period)
        sittings = Sitting.objects.filter(table=table)
        unchecked = set(sittings.exclude(unchecked_since=None).values_list("unchecked_since", flat=True).distinct())
        followed = 0
        with _attempt("following", table, failures):
            followed = follow(casino, table, period, now)
        for check in TABLE_CHECKS:
            with _attempt(check.__module__.rpartition(".")[2], table, failures):
                findings += check(scope)
        with transaction.atomic():
            sql.lock_one(sql.Lock.ROLL_UP, table.pk)
            if period is None:
                Summons.objects.filter(table=table, entry__in=summoned_by).delete()
                if not failures:
                    rows.filter(unchecked_since__in={entry for _, _, entry in days}).update(unchecked_since=None)
                    sittings.filter(unchecked_since__in=unchecked).update(unchecked_since=None)
            return Run.objects.create(
                table=table,
                started_at=now,
                seconds=time.monotonic() - started,
                covered=_covered([day for _, day in scope.changed]),
                findings=followed + raise_flags(findings, now),
                failure="\n".join(failures),
            )


@transaction.atomic
def record_failure(table: Table, error: Exception, now: datetime) -> Run:
    """Of a whole run. What it did not check is still to be checked, at the table's next turn."""
    Summons.objects.filter(table=table).delete()
    failure = f"{type(error).__name__}: {error}"
    return Run.objects.create(table=table, started_at=now, seconds=0, covered="Nothing", findings=0, failure=failure)


def reconcile_tables(tables: list[Table], now: datetime, period: Period | None = None) -> Iterator[Run | None]:
    """With no workers to share them out to, a large backlog is shared between processes."""
    reconcile = partial(reconcile_table, now=now, period=period)
    work = backlog() + A_RUN * len(tables)
    if work < WORTH_SHARING or len(tables) < 2 or connection.in_atomic_block or sys.platform != "linux":
        yield from map(reconcile, tables)
        return
    behind = dict(books_behind().order_by().values_list("table").annotate(Sum("behind")))
    longest_first = sorted(tables, key=lambda table: -behind.get(table.pk, 0))
    connections.close_all()  # each process opens its own
    with ProcessPoolExecutor(
        min(len(tables), os.cpu_count() or 1), multiprocessing.get_context("fork"), die_with_parent
    ) as pool:
        yield from pool.map(reconcile, longest_first)


@contextmanager
def _attempt(step: str, table: Table, failures: list[str]) -> Iterator[None]:
    try:
        yield
    except OperationalError:
        raise
    except Exception as error:
        logger.exception("Reconciling a table failed.", extra={"facts": {"table": table.code, "step": step}})
        failures.append(f"{step}: {type(error).__name__}: {error}")


def _covered(days: list[date]) -> str:
    return f"{count(len(set(days)), 'day')} of play, {Period(min(days), max(days))}" if days else "No new play"
