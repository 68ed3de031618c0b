"""Any report in two clicks: as a page, or as a file."""

from itertools import islice
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect

from casino.admin.pages import Link, Page, links, page, url
from casino.models import Casino
from casino.refusals import Refused
from casino.staff.roles import Duty
from reports.admin.filters import EXTRAS, FilterForm
from reports.admin.tabulating import as_table
from reports.checks.registry import urgent_findings
from reports.definitions.catalogue import DOCUMENTS, REPORTS, reports_for
from reports.definitions.month import DUTY, LEDGER
from reports.definitions.report import NOT_FINAL, Filters
from reports.exports.delivery import make_or_queue
from reports.exports.files import FILE_FORMATS, heading_for
from reports.exports.making import bring_up_to_date, new_export
from reports.flags.findings import raise_flags
from reports.in_use import Use, unused
from reports.rollups.pacing import catch_up_if_quick, has_backlog
from reports.writers.sheet import Sheet
from reports.writers.text import as_words, totals_in_words

MOST_ON_A_PAGE = 500
_SET_UP_IN = {DUTY.name: [("Rates of duty", "duty_rates")], LEDGER.name: [("Account codes", "account_codes")]}
_NEEDS = {
    **dict.fromkeys(("hold", "wagers", "large-payouts"), Use.RECORDED_PLAY),
    **dict.fromkeys(("rule-effects", "best-play"), Use.BLACKJACK),
    "jackpots": Use.JACKPOTS,
    "machines": Use.MACHINES,
}


@page("report/", "reports")
class AllReports(Page):
    duty = Duty.AUDIT
    title = "Reports"
    template = "reports/reports.html"

    def context(self) -> dict[str, Any]:
        reports, idle = reports_for(self.staff), unused()
        return {
            "form": FilterForm(self.request.GET, extras=["by"]),
            "reports": [report for report in reports if _NEEDS.get(report.name) not in idle],
            "unused": [report for report in reports if _NEEDS.get(report.name) in idle],
            "formats": FILE_FORMATS,
        }


@page("report/<slug:name>/view/", "report")
class OneReport(Page):
    duty = Duty.AUDIT
    template = "reports/report.html"

    def load(self, name: str) -> None:
        if name not in REPORTS:
            raise Http404
        self.report, self.title = REPORTS[name], REPORTS[name].title
        self.staff.require(self.report.duty)

    def context(self) -> dict[str, Any]:
        # The list of reports sends its grouping to them all.
        form = FilterForm(self.request.GET, extras=self.report.extras, besides=["by"])
        shown = {"form": form, "report": self.report, "formats": FILE_FORMATS}
        try:
            return shown | (self.sheet(form.filters) if form.filters else {})
        except Refused as refusal:
            form.add_error(None, refusal.message)
            return shown

    def buttons(self) -> list[Link]:
        return links(self.staff, *_SET_UP_IN.get(self.report.name, ()))

    def catch_up(self, filters: Filters) -> bool:
        """If a page can wait for it. Earlier days can do without the machines' play of the open day."""
        if filters.last >= Casino.get().open_day(self.now):
            if is_quick := not has_backlog():
                bring_up_to_date(self.now)
        elif is_quick := catch_up_if_quick(self.now):
            raise_flags(urgent_findings(), self.now)
        return is_quick

    def sheet(self, filters: Filters) -> dict[str, Any]:
        report, is_behind = self.report, not self.catch_up(filters)
        with report.reading(filters) as rows:
            heading = heading_for(report, filters, self.staff.username, self.now)
            first = list(islice(rows, MOST_ON_A_PAGE + 1))
        sheet, is_cut = Sheet(report, heading, first[:MOST_ON_A_PAGE]), len(first) > MOST_ON_A_PAGE
        lines = [as_words(report.columns, row, heading) for row in sheet]
        has_totals = lines and not is_cut and any(column.summed for column in report.columns)
        return {
            "facts": {name: fact for name, fact in heading.facts.items() if name != NOT_FINAL},
            "not_final": heading.notes.get(NOT_FINAL),
            "table": as_table(report, lines, totals_in_words(sheet) if has_totals else None) if lines else "",
            "cut_at": MOST_ON_A_PAGE if is_cut else None,
            "is_behind": is_behind,
        }


@page("report/<slug:name>/<slug:format>/", "report_file")
class ReportFile(Page):
    duty = Duty.AUDIT

    def load(self, name: str, format: str) -> None:
        if format not in (FILE_FORMATS if name in REPORTS else DOCUMENTS.get(name, ())) or format == "table":
            raise Http404
        self.name, self.format = name, format
        if name in REPORTS:
            self.staff.require(REPORTS[name].duty)

    def get(self, request: HttpRequest) -> HttpResponseBase:
        came_from = url("report", self.name) if self.name in REPORTS and "of" in request.GET else url("reports")
        back = redirect(f"{came_from}?{request.GET.urlencode()}")
        if (filters := FilterForm(request.GET, extras=EXTRAS).filters) is None:
            return back
        try:
            file = make_or_queue(new_export(self.name, self.format, filters, by=self.staff, now=self.now), self.now)
        except Refused as refusal:
            messages.error(request, refusal.message)
            return back
        if file is None:
            messages.success(request, "This is a large export, so a job is making it. It will wait for you here.")
        return file or redirect(url("exports"))
