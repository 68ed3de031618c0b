"""Adding tables and their terminals."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casino.admin.pages import Change, Listing, Task, page
from casino.admin.set_up import SetUpTask
from casino.admin.site import site
from casino.fields import CodeField, PoundsField
from casino.staff.roles import Duty
from games.models import Paytable
from ledger.admin.tables import BY_TABLE, AtATable, terminal_url
from ledger.models import Pool, Table, Terminal
from ledger.tables.set_up import add_table, issue_terminal, refit_table, revoke_terminal, usual_limits


class EquipmentForm(forms.Form):
    paytable = forms.ModelChoiceField(Paytable.objects.approved())
    dealt_by = forms.ChoiceField(label="Dealt", choices=Table.DealtBy.choices)
    pool = forms.ModelChoiceField(Pool.objects.filter(successor=None), label="Jackpot pool", required=False)


class NewTableForm(EquipmentForm):
    code = CodeField(max_length=30, help_text="Such as TCP-1. It names the table's books, so it cannot be changed.")
    minimum = PoundsField(least=1, initial=1_00)
    maximum = PoundsField(
        least=1, initial=500_00, help_text="Each wager's limits can then be set from the table's page."
    )

    field_order = ["code"]


@page("tables/add/", "add_table")
class AddTable(Task):
    duty = Duty.SET_UP
    title = submit = "Add a table"
    form_class = NewTableForm

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        limits = usual_limits(data["paytable"], data.pop("minimum"), data.pop("maximum"))
        table = add_table(**data, limits=limits, by=self.staff, now=self.now)
        return self.done(f"{table} is added. It needs a terminal, and then a pit boss to open it.", "table", table.pk)


@page("tables/<int:pk>/set-up/", "refit_table")
class RefitTable(AtATable, Change):
    duty = Duty.SET_UP
    title = "Change the set-up of {}"

    def form(self, **bound: Any) -> forms.BaseForm:
        return EquipmentForm(initial={name: getattr(self.table, name) for name in EquipmentForm.base_fields}, **bound)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        refit_table(self.table, **data, by=self.staff, now=self.now)
        return self.done("The table's set-up is saved.", "table", self.table.pk)


@admin.register(Terminal, site=site)
class Terminals(Listing):
    duty = Duty.SEE_SET_UP
    title = "Terminals"
    opens = "terminal"
    list_display = ["name", "table", "issued_at", "revoked_at"]
    filters = BY_TABLE
    list_select_related = ["table"]
    search_in = ["name", "table__code"]
    search_hint = "A terminal or a table"


class TerminalForm(forms.Form):
    name = forms.CharField(max_length=60, help_text="Such as “Terminal 1”, or what is on its label.")


@page("tables/<int:pk>/terminals/add/", "add_terminal")
class AddTerminal(AtATable, Task):
    duty = Duty.SET_UP
    title = "Add a terminal at {}"
    form_class = TerminalForm
    submit = "Add it, and show its token"

    def doubts(self, data: dict[str, Any]) -> list[str]:
        twin = self.table.terminals.filter(name__iexact=data["name"], revoked_at=None).first()
        return [f"There is already a {twin}, and its token will go on working."] if twin else []

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        _, token = issue_terminal(self.table, data["name"], by=self.staff, now=self.now)
        return self.reveal("casino/token.html", token=token, terminal_url=terminal_url(self.table.code, token))


@page("terminals/<int:pk>/", "terminal")
class OneTerminal(SetUpTask):
    submit = "Revoke its token"

    def load(self, pk: int) -> None:
        self.terminal = get_object_or_404(Terminal, pk=pk)
        self.title = str(self.terminal)
        self.explanation = (
            "Its token is revoked."
            if self.terminal.revoked_at
            else "Its token works. Revoking it is at once, and for good."
        )

    def context(self) -> dict[str, Any]:
        return {"read_only": self.terminal.revoked_at or super().context()["read_only"]}

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        revoke_terminal(self.terminal, by=self.staff, now=self.now)
        return self.done("The token is revoked.", "ledger_terminal_changelist")
