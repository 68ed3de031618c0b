"""Adding tables, machines and terminals."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casino.admin.pages import Change, Listing, Task, page
from casino.admin.set_up import SetUpTask
from casino.admin.site import site
from casino.fields import CodeField, PercentField, PoundsField, WholeNumberField
from casino.staff.roles import Duty
from games.models import Paytable
from ledger.admin.tables import BY_TABLE, AtATable, terminal_url
from ledger.machines.categories import add_metered_machine, describe_machine
from ledger.models import Cabinet, KeptAs, Pool, Table, Terminal
from ledger.tables.set_up import (
    add_table,
    describe_table,
    issue_terminal,
    put_on_the_floor,
    refit_table,
    revoke_terminal,
    usual_limits,
)


def code_field(like: str) -> forms.Field:
    return CodeField(max_length=30, help_text=f"Such as {like}. It names its books, so it cannot be changed.")


def pit_field() -> forms.Field:
    return forms.CharField(max_length=30, required=False, help_text="Such as “Pit 1”. A new name makes a new pit.")


class EquipmentForm(forms.Form):
    paytable = forms.ModelChoiceField(Paytable.objects.approved())
    dealt_by = forms.ChoiceField(label="Dealt", choices=Table.DealtBy.choices)
    pool = forms.ModelChoiceField(Pool.objects.filter(successor=None), label="Jackpot pool", required=False)


class NewForm(forms.Form):
    code = code_field("TCP-1")
    pit = pit_field()
    minimum = PoundsField(least=1, initial=1_00)
    maximum = PoundsField(
        least=1, initial=500_00, help_text="Each wager's limits can then be set from the table's page."
    )


class NewTableForm(NewForm, EquipmentForm):
    field_order = ["code", "pit"]


@page("tables/add/", "add_table")
class AddTable(Task):
    duty = Duty.SET_UP
    title = submit = "Add a recorded table"
    explanation = "A table whose terminal sends every bet and card, or one of Pitbook's own machines."
    form_class = NewTableForm

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        limits = usual_limits(data["paytable"], data.pop("minimum"), data.pop("maximum"))
        table = add_table(**data, limits=limits, by=self.staff, now=self.now)
        return self.done(f"{table} is added. It needs a terminal, and then a pit boss to open it.", "table", table.pk)


class DetailsForm(forms.Form):
    pit = pit_field()
    stated_edge = PercentField(
        label="Stated edge, in per cent", required=False, help_text="For a game with no paytable."
    )
    pace = WholeNumberField(label="Rounds an hour", required=False, min_value=1, max_value=1000)


class CountedTableForm(DetailsForm, NewForm):
    paytable = forms.ModelChoiceField(Paytable.objects.approved(), required=False, empty_label="None: another game")
    game = forms.CharField(label="Or the name of its game", required=False, max_length=60, help_text="Such as craps.")

    field_order = ["code", "pit", "paytable", "game", "stated_edge", "pace"]

    def clean(self) -> None:
        data = self.cleaned_data
        for name in ("game", "stated_edge"):
            if data.get("paytable") and data.get(name):
                self.add_error(name, "The paytable gives this. Leave it empty, or choose no paytable.")
        for name in ("stated_edge", "pace"):
            if data.get("game") and name in data and data[name] is None:
                self.add_error(name, "A game with no paytable needs this.")


@page("tables/add-counted/", "add_counted_table")
class AddCountedTable(Task):
    duty = Duty.SET_UP
    title = submit = "Add a counted table"
    explanation = "It needs no terminal. Its win is known from its floats, its slips and its drop."
    form_class = CountedTableForm

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        limits, pit = usual_limits(data["paytable"], data.pop("minimum"), data.pop("maximum")), data.pop("pit")
        table = put_on_the_floor(Table(kept_as=KeptAs.COUNTED, **data), limits, pit=pit, by=self.staff, now=self.now)
        return self.done(f"{table} is added, and a pit boss can open it.", "table", table.pk)


@page("tables/<int:pk>/details/", "describe_table")
class DescribeTable(AtATable, Change):
    duty = Duty.SET_UP
    title = "The pit and pace of {}"

    def form(self, **bound: Any) -> forms.BaseForm:
        table = self.table
        initial = {"pit": str(table.pit or ""), "stated_edge": table.stated_edge, "pace": table.pace}
        form = DetailsForm(initial=initial, **bound)
        form.fields["stated_edge"].disabled = table.paytable is not None
        return form

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        describe_table(self.table, **data, by=self.staff, now=self.now)
        return self.done("Saved.", "table", self.table.pk)


class RefitForm(EquipmentForm):
    paytable = forms.ModelChoiceField(Paytable.objects.approved(), required=False, empty_label="None")
    kept_as = forms.ChoiceField(choices=KeptAs.choices[:2], required=False)


@page("tables/<int:pk>/set-up/", "refit_table")
class RefitTable(AtATable, Change):
    duty = Duty.SET_UP
    title = "Change the set-up of {}"

    def form(self, **bound: Any) -> forms.BaseForm:
        return RefitForm(initial={name: getattr(self.table, name) for name in RefitForm.base_fields}, **bound)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        refit_table(self.table, **data, by=self.staff, now=self.now)
        return self.done("The table's set-up is saved.", "table", self.table.pk)


class CategoryForm(forms.Form):
    category = forms.CharField(max_length=10, initial=Cabinet().category)
    top_stake = PoundsField(least=1, initial=Cabinet().top_stake)
    top_prize = PoundsField(least=1, initial=Cabinet().top_prize)


class StatedForm(CategoryForm):
    stated_return = PercentField(
        label="Stated return, in per cent", least=50, required=False, help_text="Without it, its hold is not judged."
    )
    volatility = forms.DecimalField(
        min_value=1,
        max_value=999,
        decimal_places=2,
        initial=Cabinet().volatility,
        help_text="The standard deviation of one game, in stakes, from its par sheet.",
    )


class NewMachineForm(StatedForm):
    code = code_field("SL-1")
    game = forms.CharField(max_length=60, initial="Slots", help_text="Reports put machines of one game together.")

    field_order = ["code", "game"]


@page("machines/add/", "add_machine")
class AddMachine(Task):
    duty = Duty.SET_UP
    title = submit = "Add a metered machine"
    form_class = NewMachineForm

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        machine = add_metered_machine(data.pop("code"), data.pop("game"), data, by=self.staff, now=self.now)
        return self.done(f"{machine} is added. Its first reading says where its meters start.", "machine", machine.pk)


@page("machines/<int:pk>/details/", "describe_machine")
class DescribeMachine(Change):
    duty = Duty.SET_UP

    def load(self, pk: int) -> None:
        self.cabinet = get_object_or_404(Cabinet, pk=pk)
        self.title = f"The details of {self.cabinet.table}"

    def form(self, **bound: Any) -> forms.BaseForm:
        form = StatedForm if self.cabinet.table.is_metered else CategoryForm
        return form(initial={name: getattr(self.cabinet, name) for name in form.base_fields}, **bound)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        describe_machine(self.cabinet.table, data, by=self.staff, now=self.now)
        return self.done("Saved.", "machine", self.cabinet.pk)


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
