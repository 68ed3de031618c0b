"""The morning report, as a page."""

from typing import Any

from django import forms

from casino import sql
from casino.admin.filtering import DayField
from casino.admin.pages import Page, page
from casino.days.calendar import ONE_DAY, Period
from casino.models import Casino
from casino.staff.roles import Duty
from reports.models import MorningMail
from reports.morning.news import morning_paper
from reports.rollups.pacing import catch_up_if_quick


class DayForm(forms.Form):
    first = DayField(label="Gaming day")


@page("morning/", "morning")
class Morning(Page):
    duty = Duty.AUDIT
    title = "Morning report"
    template = "reports/accounts/morning.html"

    def context(self) -> dict[str, Any]:
        casino = Casino.get()
        form = DayForm({"first": self.request.GET.get("first") or casino.calendar.day_of(self.now) - ONE_DAY})
        if not form.is_valid():
            return {"form": form}
        day = form.cleaned_data["first"]
        self.title = f"Morning report: {day:%A %-d %B %Y}"
        is_behind = not catch_up_if_quick(self.now)
        with sql.snapshot():
            paper = morning_paper(Period(day, day), self.now)
        sent = MorningMail.objects.filter(day=day).first()
        return {"form": form, "paper": paper, "is_behind": is_behind, "casino": casino, "sent": sent}
