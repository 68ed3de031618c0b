"""Tables' limits: their history, and setting them."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import admin
from django.http import Http404, HttpResponse
from django.utils import timezone
from django.utils.html import format_html

from casino.admin.filtering import one_of
from casino.admin.pages import Change, Link, Listing, moment_field, money_column, page, words_column
from casino.admin.site import site
from casino.fields import PoundsField
from casino.money import SLIP_OF_THE_FINGER
from casino.staff.roles import Duty
from casino.templatetags.pit import badge, money
from casino.wording import in_words
from games.catalogue import GAMES
from games.models import THE_BEGINNING
from ledger.admin.schedule import scheduled
from ledger.admin.tables import BY_TABLE, AtATable
from ledger.models import Limit
from ledger.tables.set_up import limited_wagers, set_limit
from ledger.tables.state import read_table

WAGERS = sorted({wager.name for game in GAMES.values() for wager in game.engine.menu if not wager.taken_by})


@admin.register(Limit, site=site)
class Limits(Listing):
    duty = Duty.SEE_FLOOR
    title = "Limits and their history"
    list_display = [
        *("table", words_column("wager"), money_column("minimum"), money_column("maximum")),
        *("since", "set_by", "set_at", "note"),
    ]
    filters = {**BY_TABLE, "wager": one_of("Wager", [(wager, in_words(wager)) for wager in WAGERS])}
    list_select_related = ["table"]
    search_in = ["table__code", "set_by"]
    search_hint = "A table or a person"

    @admin.display(description="From")
    def since(self, limit: Limit) -> object:
        return "The beginning" if limit.starts_at == THE_BEGINNING else limit.starts_at

    def note(self, limit: Limit) -> str:
        if limit.withdrawn_at:
            return format_html("{} by {}: {}", badge("withdrawn"), limit.withdrawn_by, limit.withdrawn_because)
        return badge("scheduled") if limit.is_scheduled(timezone.now()) else ""


class LimitForm(forms.Form):
    wager = forms.CharField(widget=forms.HiddenInput)
    minimum = PoundsField(least=1)
    maximum = PoundsField(least=1)
    starts_at = moment_field("From")


@page("tables/<int:pk>/limits/", "set_limits")
class SetLimits(AtATable, Change):
    """A page to each wager, so that its boxes never hold another's figures."""

    duty = Duty.SET_LIMITS
    template = "ledger/set_limits.html"
    submit = "Set them"

    def load(self, pk: int) -> None:
        super().load(pk)
        self.wagers = limited_wagers(self.table.paytable)
        self.wager = self.request.POST.get("wager") or self.request.GET.get("wager") or self.wagers[0]
        if self.wager not in self.wagers:
            raise Http404
        state = read_table(self.table.pk, self.now)
        self.present = state.limits.get(self.wager) or state.applying_limits.get(self.wager) or ()
        self.title = f"Set the {in_words(self.wager)} limits at {self.table}"

    def buttons(self) -> list[Link]:
        others = (wager for wager in self.wagers if wager != self.wager)
        return [Link(f"{in_words(wager)} limits", f"{self.request.path}?wager={wager}") for wager in others]

    def form(self, **bound: Any) -> forms.BaseForm:
        present = dict(zip(("minimum", "maximum"), self.present, strict=False))
        return LimitForm(initial={"wager": self.wager, **present}, **bound)

    def context(self) -> dict[str, Any]:
        return {"scheduled": scheduled(self.staff, self.now, self.table)}

    def doubts(self, data: dict[str, Any]) -> list[str]:
        found = []
        if self.present and data["maximum"] >= SLIP_OF_THE_FINGER * self.present[1]:
            found.append(f"{money(data['maximum'])} is at least ten times the maximum of {money(self.present[1])}.")
        if data["starts_at"] and data["starts_at"] > self.now + timedelta(days=366):
            found.append(f"These would not start until {data['starts_at']:%Y}.")
        return found

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        limit = set_limit(self.table, **data, by=self.staff, now=self.now)
        did = "scheduled" if limit.is_scheduled(self.now) else "set"
        outcome = f"The {in_words(limit.wager)} limits are {did}: {money(limit.minimum)} to {money(limit.maximum)}."
        if limit.set_at != self.now:
            outcome = "Those are the limits already, so nothing was changed."
        if self.table.limits.filter(wager=limit.wager).scheduled(max(limit.starts_at, self.now)).exists():
            outcome += " They last only until the next that are scheduled, below."
        return self.done(outcome, "table", self.table.pk)
