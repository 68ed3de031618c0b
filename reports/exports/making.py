"""Making an export, and recording that it was made."""

import hashlib
from codecs import BOM_UTF8
from datetime import datetime
from pkgutil import resolve_name
from typing import BinaryIO, NamedTuple

import msgspec
from django.db import transaction

from casino.models import Casino, Staff
from casino.progress import Progress, no_progress
from casino.refusals import Refused
from casino.staff import trail
from casino.staff.roles import Duty
from reports.checks.registry import urgent_findings
from reports.compliance.reviewing import review_visits
from reports.definitions.catalogue import EVIDENCE, REPORTS, heeded_by, is_secret
from reports.definitions.report import Filters, Report
from reports.evidence.packing import write_pack
from reports.flags.findings import raise_flags
from reports.models import Export
from reports.rollups.sweep import books_behind, catch_up
from reports.writers.sheet import Heading, Sheet


class Format(NamedTuple):
    writer: str  # by name, so that ReportLab is loaded only for a PDF
    media_type: str


FORMATS = {
    "csv": Format("reports.writers.data:write_csv", "text/csv; charset=utf-8"),
    "json": Format("reports.writers.data:write_json", "application/json"),
    "xlsx": Format(
        "reports.writers.workbook:write_xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    ),
    "pdf": Format("reports.writers.pdf:write_pdf", "application/pdf"),
    "table": Format("reports.writers.text:write_table", "text/plain; charset=utf-8"),
}
FILE_FORMATS = ("csv", "json", "xlsx", "pdf")


def media_type(format: str) -> str:
    return FORMATS[format].media_type if format in FORMATS else "application/zip"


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
    return Export(
        report=report,
        format="zip" if report == EVIDENCE else format,
        filters=msgspec.to_builtins(heeded_by(report, filters)),
        who=trail.name_of(by),
        asked_at=now,
        expected_rows=expected,
    )


def write_export(
    export: Export, out: BinaryIO, now: datetime, progress: Progress = no_progress, *, for_excel: bool = True
) -> None:
    """Write it to a file that is empty, and note its size and SHA-256."""
    filters = export.chosen
    if export.report == EVIDENCE:
        export.rows = write_pack(filters, out, by=export.who, now=now, progress=progress)
    else:
        bring_up_to_date(now, progress)
        report = REPORTS[export.report]
        if report.is_secret:
            review_visits(now)
        if export.format == "csv" and for_excel:
            out.write(BOM_UTF8)  # without it, Excel takes UTF-8 for Windows-1252
        with report.reading(filters) as rows:
            heading = heading_for(report, filters, export.who, now)
            sheet = Sheet(report, heading, rows, progress, report.size(filters) if report.size else 0)
            resolve_name(FORMATS[export.format].writer)(sheet, out)
        export.rows = sheet.count
    export.size = out.seek(0, 2)
    out.seek(0)
    export.sha256 = hashlib.file_digest(out, "sha256").hexdigest()  # type: ignore[arg-type]
    out.seek(0)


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


def heading_for(report: Report, filters: Filters, by: str, now: datetime) -> Heading:
    casino = Casino.get()
    filters = heeded_by(report.name, filters)
    return Heading(casino.name, report.title, filters, now, by, casino.calendar.zone, casino.currency, casino.symbol)
