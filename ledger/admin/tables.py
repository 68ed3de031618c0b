"""A table, and who deals at it."""

import json
from typing import Any
from urllib.parse import quote

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from casino.admin.filtering import any_row, one_of
from casino.admin.pages import Link, Listing, Page, Task, links, page, url
from casino.admin.site import site
from casino.approvals.procedures import waiting
from casino.folders import data_folder
from casino.models import Casino, Staff
from casino.staff.roles import Duty
from casino.templatetags.pit import badge
from games.models import THE_BEGINNING, Paytable
from ledger.admin.schedule import scheduled
from ledger.machines.categories import category_warnings
from ledger.models import KeptAs, Pit, Table
from ledger.rounds.recall import recall_play
from ledger.tables.access import relieve_dealer
from ledger.tables.state import read_table

BY_TABLE = {"table__id__exact": any_row("Table", Table.objects.all())}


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
    tasks = [("Add a counted table", "add_counted_table"), ("Add a recorded table", "add_table")]
    list_display = ["code", "state", "pit", "plays", "kept_as", "dealt_by", "dealer"]
    filters = {
        "pit__id__exact": any_row("Pit", Pit.objects.all()),
        "kept_as__exact": one_of("Kept as", KeptAs.choices[:2]),
        "paytable__id__exact": any_row("Paytable", Paytable.objects.approved()),
        "dealt_by__exact": one_of("Dealt", Table.DealtBy.choices),
    }
    list_select_related = ["paytable", "dealer", "pit"]
    search_in = ["code"]
    search_hint = "A table"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Table]:
        return Table.objects.exclude(kept_as=KeptAs.METERED)

    def plays(self, table: Table) -> str:
        return str(table.paytable or table.game_title)

    def state(self, table: Table) -> str:
        return badge("in_play" if table.is_open else "closed")


@page("tables/<int:pk>/", "table")
class OneTable(AtATable):
    duty = Duty.SEE_FLOOR
    title = "{}"
    template = "ledger/table.html"

    def get(self, request: HttpRequest) -> HttpResponseBase:
        return redirect(url("machine", self.table.pk)) if self.table.is_metered else super().get(request)

    def buttons(self) -> list[Link]:
        table = self.table
        if table.is_machine:
            tasks = [
                ("Close the machine" if table.is_open else "Open the machine", "switch_machine"),
                ("Its collections", "machine"),
            ]
        elif table.is_open:
            tasks = [("Close the table", "close_table"), ("Ask for a fill", "fill"), ("Ask for a credit", "credit")]
        else:
            tasks = [("Open the table", "open_table")]
        if table.dealer:
            tasks.append(("Sign the dealer out", "sign_out_dealer"))
        tasks += [
            ("Set limits", "set_limits"),
            ("Open a dispute", "dispute_at_table"),
            ("Add a terminal", "add_terminal"),
            ("Change its set-up", "refit_table"),
            *([] if table.is_machine else [("Change its pit or pace", "describe_table")]),
        ]
        in_play = table.sessions.filter(closed_at=None, kept_as=KeptAs.RECORDED).first()
        fall_back = [("Its terminal has died", "fall_back", in_play.pk)] if in_play else []
        play = demo_terminals(self.staff).get(table.code)
        own = links(self.staff, *((*task, table.pk) for task in tasks), *fall_back)
        return own + ([Link("Play", play)] if play and table.kept_as == KeptAs.RECORDED else [])

    def context(self) -> dict[str, Any]:
        table, state = self.table, read_table(self.table.pk, self.now)
        return {
            "table": table,
            "version": state.in_force,
            "warnings": list(category_warnings(table, self.now)),
            "limits_now": state.applying_limits,
            "seats": sorted(state.seats.items()),
            "recall": recall_play(state, state.play) if state.play else None,
            "may_ask": self.staff.may(Duty.ASK),
            "waiting": waiting().filter(terms__table=table.pk),
            "scheduled": scheduled(self.staff, self.now, table),
            "limits": table.limits.standing().filter(starts_at__lte=self.now)[:12],
            "the_beginning": THE_BEGINNING,
            "sessions": table.sessions.all()[:8],
        }


class ReliefForm(forms.Form):
    dealer = forms.CharField(widget=forms.HiddenInput, required=False, max_length=150)


@page("tables/<int:pk>/sign-out/", "sign_out_dealer")
class SignOutDealer(AtATable, Task):
    duty = Duty.RUN_TABLES
    title = "Sign the dealer out of {}"
    submit = "Sign them out"

    def form(self, **bound: Any) -> forms.BaseForm:
        dealer = self.table.dealer
        self.explanation = (
            f"{dealer} is signed in. A round in play keeps their name. Later ones have none until a dealer signs in."
            if dealer
            else "No dealer is signed in."
        )
        return ReliefForm(initial={"dealer": dealer and dealer.username}, **bound)

    def context(self) -> dict[str, Any]:
        return {"read_only": self.table.dealer is None}

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        relieve_dealer(self.table.pk, data["dealer"], by=self.staff, now=self.now)
        return self.done(f"{data['dealer']} is signed out.", "table", self.table.pk)
