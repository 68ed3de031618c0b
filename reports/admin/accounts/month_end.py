"""Month end, on one page."""

from datetime import date
from functools import cached_property
from typing import Any

from django import forms
from django.http import Http404, HttpResponse

from casino import sql
from casino.admin.approvals import shows
from casino.admin.pages import Link, Task, links, page, url
from casino.approvals.procedures import waiting
from casino.days.calendar import FIRST_DAY, Period, month_after
from casino.models import Casino
from casino.staff.roles import Duty
from reports.accounts.closing import MonthClose, ask_to_close_month
from reports.accounts.month import MONTH_CLOSE, Month, next_month_to_close
from reports.accounts.statement import paper_of
from reports.models import ClosedMonth
from reports.rollups.pacing import catch_up_if_quick


class CloseForm(forms.Form):
    as_read = forms.CharField(widget=forms.HiddenInput)
    reason = forms.CharField(
        label="Why does it close with a difference?",
        required=False,
        max_length=1000,
        widget=forms.Textarea({"rows": 2}),
    )


@page("month-end/<int:year>/<int:month>/", "month")
class OneMonth(Task):
    duty = Duty.AUDIT
    template = "reports/accounts/month_end.html"
    form_class = CloseForm

    def load(self, year: int, month: int) -> None:
        if not (1 <= month <= 12 and FIRST_DAY.year < year and (year, month) <= (self.latest.year, self.latest.month)):
            raise Http404
        self.period = Period.of_months(date(year, month, 1))

    @cached_property
    def latest(self) -> date:
        return Casino.get().open_day(self.now)

    def buttons(self) -> list[Link]:
        months = (month_after(self.period.first, step) for step in (-1, 1))
        beside = [(f"{first:%B %Y}", "month", first.year, first.month) for first in months if first <= self.latest]
        return links(self.staff, *beside, ("Account codes", "account_codes"), ("Rates of duty", "duty_rates"))

    def context(self) -> dict[str, Any]:
        self.title = f"Month end: {self.period.first:%B %Y}"
        is_behind = not catch_up_if_quick(self.now)
        with sql.snapshot():
            month = Month(self.period, self.now)
            asked = waiting().filter(kind=MONTH_CLOSE, terms__month=str(self.period.first)).first()
            matters = ([], []) if month.closed else (month.in_the_way(), month.worth_a_look())
            in_the_way, worth_a_look = ([(words, name and url(name)) for words, name in some] for some in matters)
            return {
                "month": month,
                "paper": paper_of(month),
                "query": f"first={self.period.first}&last={self.period.last}",
                "in_the_way": in_the_way,
                "worth_a_look": worth_a_look,
                "asked": asked,
                "is_stale": asked and asked.terms["digest"] != month.digest,
                "is_behind": is_behind,
                "may_close": self.staff.may(Duty.CLOSE_MONTH),
                "closed_months": list(ClosedMonth.objects.reverse().defer("history", "machines")[:12]),
            }

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        first = self.period.first
        asked = ask_to_close_month(first, data["reason"], as_read=data["as_read"], by=self.staff, now=self.now)
        if asked.decided_at:
            return self.done(f"{first:%B %Y} is closed.", "month", first.year, first.month)
        return self.asked(asked)


@page("month-end/", "month_end")
class NextMonth(OneMonth):
    def load(self) -> None:  # type: ignore[override]
        self.period = next_month_to_close(self.now)


@shows("reports/accounts/month_close.html", MonthClose)
def month_close(close: MonthClose) -> dict[str, Any]:
    pages = [(f"Month end: {close.month:%B %Y}", "month", close.month.year, close.month.month)]
    return {"close": close, "leads_to": pages, "sign_label": "Sign, and close the month"}
