"""Setting the general ledger's account codes."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpResponse

from casino.admin.pages import Change, Link, links, page
from casino.days.calendar import ONE_DAY, written
from casino.refusals import quoted
from casino.staff.roles import Duty
from casino.wording import listed
from reports.accounts.chart import NAMES, Chart, Coded, exported_up_to, meaning_of, set_codes
from reports.models import Coding

_COLUMNS: dict[str, Callable[..., forms.Field]] = {
    "type": lambda **options: forms.ChoiceField(label="Type", choices=Coding.Type.choices, **options),
    "code": lambda **options: forms.CharField(label="Code", required=False, **options),
    "tax_rate": lambda **options: forms.CharField(label="Tax rate", max_length=50, **options),
}


@page("account-codes/", "account_codes")
class AccountCodes(Change):
    duty = Duty.AUDIT
    title = "Account codes"
    template = "casino/sheet.html"
    heading = "Account"
    explanation = (
        "Each code must be an account in your general ledger, and each tax rate must be written as it is there. "
        "Accounts that share a code go in as one line."
    )

    def load(self) -> None:
        self.may_set, self.exported = self.staff.may(Duty.KEEP_ACCOUNTS), exported_up_to()

    def buttons(self) -> list[Link]:
        return links(self.staff, ("Month end", "month_end"))

    def form(self, **bound: Any) -> forms.BaseForm:
        form, chart = forms.Form(**bound), Chart()
        for account, name in NAMES.items():
            for column, make in _COLUMNS.items():
                field = make(initial=getattr(chart.now(account), column), disabled=not self.may_set)
                field.widget.attrs["aria-label"] = f"{name}: {field.label}"
                form.fields[f"{account}-{column}"] = field
        if self.exported and self.may_set:
            form.fields["recodes"] = forms.BooleanField(
                label=f"Also recode the days up to {written(self.exported)}",
                required=False,
                help_text="They have been exported, so they keep their codes unless this is ticked.",
            )
        return form

    def show(self, status: int = 200, template: str = "", **more: Any) -> HttpResponse:
        form = more["form"]
        grid = [
            (name, meaning_of(key), [form[f"{key}-{column}"] for column in _COLUMNS]) for key, name in NAMES.items()
        ]
        below = [form["recodes"]] if "recodes" in form.fields else []
        return super().show(
            status, template, grid=grid, columns=grid[0][2], below=below, read_only=not self.may_set, **more
        )

    def doubts(self, data: dict[str, Any]) -> list[str]:
        chart, wanted = Chart(), _wanted(data)
        cleared = [name for key, name in NAMES.items() if chart.now(key).code and not wanted[key].code]
        found = [f"“{name}” will have no code. No period in which it moves can then be exported." for name in cleared]
        if data.get("recodes"):
            found.append("A period that you export again will have other codes than it had. Do not post it twice.")
        return found

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        chart, wanted = Chart(), _wanted(data)
        moved = [
            quoted(NAMES[key]) for key, new in wanted.items() if new.code != chart.now(key).code and not new.is_profit
        ]
        set_codes(wanted, recodes=bool(data.get("recodes")), by=self.staff, now=self.now)
        kept = None if data.get("recodes") else self.exported
        since = f" They apply from {written(kept + ONE_DAY)}, as the days before have been exported." if kept else ""
        warning = f"What was posted for {listed(moved)} stays on its old code. Move the balance in your general ledger."
        return self.done(f"The codes are saved.{since}", "account_codes", warning=warning if kept and moved else "")


def _wanted(data: dict[str, Any]) -> dict[str, Coded]:
    return {account: Coded(*(data[f"{account}-{column}"] for column in _COLUMNS)) for account in NAMES}
