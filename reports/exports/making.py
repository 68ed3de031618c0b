"""Making an export, and recording that it was made."""

import hashlib
from collections.abc import Mapping
from datetime import datetime
from typing import BinaryIO

import msgspec
from django.db import transaction

from casino.models import Staff
from casino.progress import Progress, no_progress
from casino.refusals import Refused
from casino.staff import trail
from casino.staff.roles import Duty
from reports.checks.registry import urgent_findings
from reports.compliance.reviewing import review_visits
from reports.definitions.catalogue import DOCUMENTS, EVIDENCE, REPORTS, heeded_by, is_secret
from reports.definitions.report import NOT_FINAL, Filters
from reports.evidence.packing import write_pack
from reports.exports.files import PAPERS, write_file
from reports.exports.month_pack import write_month_pack
from reports.flags.findings import raise_flags
from reports.models import Export
from reports.rollups.sweep import books_behind, catch_up


def new_export(report: str, format: str, filters: Filters, *, by: Staff | str, now: datetime) -> Export:
    """Not yet saved. `by` is a member of staff, or whoever is at the command line."""
    if isinstance(by, Staff):
        by.require(REPORTS[report].duty if report in REPORTS else Duty.AUDIT)
    size = REPORTS[report].size if report in REPORTS else None
    expected = size(filters) if size else 0
    if format == "pdf":
        from reports.writers import pdf

        if expected > pdf.MOST_ROWS:
            raise pdf.too_long_for_pdf()
    if report == EVIDENCE and filters.game:
        raise Refused(
            "bad_filter", "An evidence pack holds whole books, so choose a table and not a game.", field="game"
        )
    if report in DOCUMENTS and format not in DOCUMENTS[report]:
        format = DOCUMENTS[report][0]
    if report in PAPERS:
        filters = _for_a_paper(report, filters, now)
    return Export(
        report=report,
        format=format,
        filters=msgspec.to_builtins(heeded_by(report, filters)),
        who=trail.name_of(by),
        asked_at=now,
        expected_rows=expected,
    )


def _for_a_paper(name: str, filters: Filters, now: datetime) -> Filters:
    if filters.is_narrowed:
        field = "table" if filters.table else "game"
        raise Refused("bad_filter", f"This is of the whole casino, so choose no {field}.", field=field)
    return Filters(*PAPERS[name].period(filters.period, now).days)


def write_export(
    export: Export, out: BinaryIO, now: datetime, progress: Progress = no_progress, *, for_excel: bool = True
) -> Mapping[str, str]:
    """Write it to a file that is empty, and note its size and SHA-256. Returns the notes in its heading."""
    filters, notes = export.chosen, dict[str, str]()
    if export.report == EVIDENCE:
        export.rows = write_pack(filters, out, by=export.who, now=now, progress=progress)
    else:
        bring_up_to_date(now, progress)
        if is_secret(export.report):
            review_visits(now)
        if export.format == "zip":
            export.rows = write_month_pack(filters.period, out, by=export.who, now=now)
        else:
            export.rows, heading = write_file(
                export.report,
                export.format,
                filters,
                out,
                by=export.who,
                now=now,
                progress=progress,
                for_excel=for_excel,
            )
            notes |= heading.notes
        if export.report in PAPERS or REPORTS[export.report].notes:
            export.is_final = NOT_FINAL not in notes
    export.size = out.seek(0, 2)
    out.seek(0)
    export.sha256 = hashlib.file_digest(out, "sha256").hexdigest()  # type: ignore[arg-type]
    out.seek(0)
    return notes


@transaction.atomic
def record_export(export: Export, state: str, now: datetime) -> None:
    if is_secret(export.report):
        return
    export.state = state
    export.save()
    after = {**export.filters, "rows": export.rows, "sha256": export.sha256}
    trail.record("Exported", export, by=export.who, now=now, after=after)


def bring_up_to_date(now: datetime, progress: Progress = no_progress) -> None:
    """Reports read the roll-ups, which may be seconds behind, or far behind if no job is running."""
    raise_flags(urgent_findings(), now)
    catch_up(books_behind(), now, progress)
