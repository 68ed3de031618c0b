"""Writing one report, or one paper, in one format."""

from codecs import BOM_UTF8
from collections.abc import Callable
from datetime import datetime
from pkgutil import resolve_name
from typing import BinaryIO, NamedTuple

from casino import sql
from casino.days.calendar import Period
from casino.models import Casino
from casino.progress import Progress, no_progress
from reports.accounts import statement
from reports.definitions.catalogue import MONTH_END, MORNING, REPORTS, heeded_by
from reports.definitions.report import Filters, Report
from reports.morning import news
from reports.writers.paper import Paper
from reports.writers.sheet import Heading, Sheet


class PaperKind(NamedTuple):
    period: Callable[[Period, datetime], Period]  # that it is for, given what was asked
    make: Callable[[Period, datetime], Paper]


PAPERS = {
    MORNING: PaperKind(news.day_asked_for, news.morning_paper),
    MONTH_END: PaperKind(statement.month_asked_for, statement.month_paper),
}
_PAPER_WRITERS = {"pdf": "reports.writers.paper_pdf:write_pdf", "table": "reports.writers.paper:write_text"}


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


def write_file(
    name: str,
    format: str,
    filters: Filters,
    out: BinaryIO,
    *,
    by: str,
    now: datetime,
    progress: Progress = no_progress,
    for_excel: bool = True,
) -> tuple[int, Heading]:
    """From the roll-ups as they stand. Returns how many rows it has, and its heading."""
    if name in PAPERS:
        with sql.snapshot():
            paper = PAPERS[name].make(filters.period, now)
            heading = _heading(paper.title, filters, paper.notes, by, now)
        resolve_name(_PAPER_WRITERS[format])(paper, heading, out)
        return sum(len(panel.rows) for panel in paper.panels), heading
    report = REPORTS[name]
    if format == "csv" and for_excel and report.is_for_excel:
        out.write(BOM_UTF8)  # without it, Excel takes UTF-8 for Windows-1252
    with report.reading(filters) as rows:
        heading = heading_for(report, filters, by, now)
        sheet = Sheet(report, heading, rows, progress, report.size(filters) if report.size else 0)
        resolve_name(FORMATS[format].writer)(sheet, out)
    return sheet.count, heading


def heading_for(report: Report, filters: Filters, by: str, now: datetime) -> Heading:
    filters = heeded_by(report.name, filters)
    return _heading(report.title, filters, report.notes(filters) if report.notes else {}, by, now)


def _heading(title: str, filters: Filters, notes: dict[str, str], by: str, now: datetime) -> Heading:
    casino = Casino.get()
    return Heading(casino.name, title, filters, now, by, casino.calendar.zone, casino.currency, casino.symbol, notes)
