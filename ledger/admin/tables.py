"""A table, and its limits."""

import json
from typing import Any
from urllib.parse import quote

from django import forms
from django.contrib import admin
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casino.admin.pages import Link, Listing, Page, Task, links, moment_field, money_column, page
from casino.admin.site import site
from casino.approvals.procedures import waiting
from casino.fields import PoundsField
from casino.folders import data_folder
from casino.models import Casino, Staff
from casino.staff.roles import Duty
from casino.templatetags.pit import badge
from casino.wording import in_words
from games.models import THE_BEGINNING
from ledger.chips.sessions import float_of
from ledger.models import Limit, Table
from ledger.rounds.recall import recall_play
from ledger.tables.set_up import limited_wagers, set_limit
from ledger.tables.state import read_table


def terminal_url(code: str, token: str) -> str:
    """The token rides after the #, which browsers never send to a server or its logs."""
    return f"/terminal/{quote(code)}/#{token}"


def demo_terminals(staff: Staff) -> dict[str, str]:
    """In the demo, a link for each table that is ready to play."""
    path = data_folder() / "demo.json"
    if not (staff.may(Duty.DEAL) or staff.may(Duty.RUN_TABLES)) or not Casino.get().is_demo or not path.exists():
        return {}
    return {code: terminal_url(code, table["token"]) for code, table in json.loads(path.read_text())["tables"].items()}


class AtATable(Page):
    def load(self, pk: int) -> None:
        self.table = get_object_or_404(Table.objects.select_related("paytable", "pool", "dealer"), pk=pk)
        self.title = self.title.format(self.table)


@admin.register(Table, site=site)
class Tables(Listing):
    duty = Duty.SEE_FLOOR
    title = "Tables"
    opens = "table"
    tasks = [("Add a table", "add_table")]
    list_display = ["code", "state", "paytable", "dealt_by", "dealer", "pool"]
    list_filter = ["paytable", "dealt_by"]
    list_select_related = ["paytable", "dealer", "pool"]
    search_fields = ["code"]

    def state(self, table: Table) -> str:
        return badge("in_play" if table.is_open else "closed")


@page("tables/<int:pk>/", "table")
class OneTable(AtATable):
    duty = Duty.SEE_FLOOR
    title = "{}"
    template = "ledger/table.html"

    def buttons(self) -> list[Link]:
        table = self.table
        if table.is_machine:
            tasks = [("Close the machine" if table.is_open else "Open the machine", "switch_machine")]
        elif table.is_open:
            tasks = [("Close the table", "close_table"), ("Ask for a fill", "fill"), ("Ask for a credit", "credit")]
        else:
            tasks = [("Open the table", "open_table")]
        tasks += [
            ("Set limits", "set_limits"),
            ("Add a terminal", "add_terminal"),
            ("Change its set-up", "refit_table"),
        ]
        play = demo_terminals(self.staff).get(table.code)
        return links(self.staff, *((*task, table.pk) for task in tasks)) + ([Link("Play", play)] if play else [])

    def context(self) -> dict[str, Any]:
        table, state = self.table, read_table(self.table.pk, self.now)
        return {
            "table": table,
            "version": state.version.stamp,
            "version_id": state.version.id,
            "limits_now": state.limits,
            "seats": sorted(state.seats.items()),
            "recall": recall_play(state, state.play) if state.play else None,
            "may_ask": self.staff.may(Duty.ASK),
            "waiting": waiting().filter(subject=float_of(table.pk)),
            "limits": table.limits.all()[:12],
            "the_beginning": THE_BEGINNING,
            "sessions": table.sessions.all()[:8],
        }


@admin.register(Limit, site=site)
class Limits(Listing):
    duty = Duty.SEE_FLOOR
    title = "Limits and their history"
    list_display = ["table", "wager", money_column("minimum"), money_column("maximum"), "since", "set_by", "set_at"]
    list_filter = ["table", "wager"]
    list_select_related = ["table"]
    search_fields = ["table__code"]

    @admin.display(description="From")
    def since(self, limit: Limit) -> object:
        return "The beginning" if limit.starts_at == THE_BEGINNING else limit.starts_at


class LimitForm(forms.Form):
    wager = forms.ChoiceField()
    minimum = PoundsField(least=1)
    maximum = PoundsField(least=1)
    starts_at = moment_field("From")


@page("tables/<int:pk>/limits/", "set_limits")
class SetLimits(AtATable, Task):
    duty = Duty.SET_LIMITS
    title = "Set limits at {}"
    submit = "Set them"

    def form(self, **bound: Any) -> forms.BaseForm:
        wagers = limited_wagers(self.table.paytable)
        present = read_table(self.table.pk, self.now).limits.get(wagers[0], ())
        form = LimitForm(initial=dict(zip(("minimum", "maximum"), present, strict=False)), **bound)
        form.fields["wager"] = forms.ChoiceField(choices=[(wager, in_words(wager)) for wager in wagers])
        return form

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        set_limit(self.table, **data, by=self.staff, now=self.now)
        return self.done("The limits are set.", "table", self.table.pk)
