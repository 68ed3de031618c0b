"""Reading and replacing the rates of duty."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from casino import sql
from casino.admin.pages import Change, Link, Page, attachment, links, page
from casino.refusals import Refused
from casino.staff.roles import Duty
from casino.toml import text_of
from reports.accounts.duty import NO_ADVICE
from reports.accounts.finality import latest_day
from reports.accounts.new_rates import checked_tariff, replace_rates, what_would_change
from reports.accounts.rates import LARGEST_FILE, SHIPPED
from reports.accounts.tariff import rates_in_use, shipped_rates
from reports.models import RatesFile
from reports.rollups.pacing import catch_up_if_quick


class SourceField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class RatesForm(forms.Form):
    source = SourceField(
        label="The rates in use",
        required=False,
        widget=forms.Textarea({"rows": 34, "class": "source", "spellcheck": "false"}),
        help_text="For a change of rates, add another section of rates with its own date. Empty is no duty.",
    )
    file = forms.FileField(label="Or a file in their place", required=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        try:
            if file := data.pop("file", None):
                # A browser sends a file only once, so its text goes in the box, to be confirmed or put right there.
                data["source"] = self.fields["source"].clean(text_of(file.read(LARGEST_FILE + 1), "bad_rates"))
                self.data = {"source": data["source"]}
            data["tariff"] = checked_tariff(data.get("source", ""))
        except Refused as refusal:
            self.add_error(None, refusal.message)
        return data


@page("duty-rates/", "duty_rates")
class DutyRates(Change):
    duty = Duty.AUDIT
    title = "Rates of duty"

    @property
    def explanation(self) -> str:  # type: ignore[override]
        file = RatesFile.objects.last()
        if not (file or rates_in_use()):
            return (
                f"The casino has no duty until you give it rates. Great Britain's show how to write them. {NO_ADVICE}"
            )
        given = f"Last changed by {file.by}, on {file.at:%-d %b %Y}." if file else "These are as Pitbook came."
        return f"{given} Rates change, so check them against the law. {NO_ADVICE}"

    def buttons(self) -> list[Link]:
        return links(self.staff, ("Month end", "month_end"), ("Download Great Britain's", "shipped_rates"))

    def context(self) -> dict[str, Any]:
        return {"read_only": not self.staff.may(Duty.KEEP_ACCOUNTS)}

    def form(self, **bound: Any) -> forms.BaseForm:
        return RatesForm(initial={"source": rates_in_use().strip()}, **bound)

    def doubts(self, data: dict[str, Any]) -> list[str]:
        sql.lock(sql.Lock.ACCOUNTS)  # always before a roll-up's lock
        catch_up_if_quick(self.now)
        return list(what_would_change(data["tariff"], latest_day(self.now)))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        replace_rates(data["source"], by=self.staff, now=self.now)
        return self.done(
            "The rates are saved." if data["tariff"].levies else "The casino now has no duty.", "duty_rates"
        )


@page("duty-rates/shipped/", "shipped_rates")
class ShippedRates(Page):
    duty = Duty.AUDIT

    def get(self, request: HttpRequest) -> HttpResponse:
        return attachment(shipped_rates(), SHIPPED.name, "application/toml")
