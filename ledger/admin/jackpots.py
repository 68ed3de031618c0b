from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from casino.admin.approvals import shows
from casino.admin.pages import Link, Listing, Page, ReasonForm, Task, links, money_column, page
from casino.admin.site import site
from casino.approvals.procedures import waiting
from casino.fields import CodeField, PoundsField
from casino.staff.roles import Duty
from games.catalogue import GAMES
from games.models import Paytable
from ledger.jackpots import changes
from ledger.models import Entry, Pool


@admin.register(Pool, site=site)
class Pools(Listing):
    duty = Duty.SEE_FLOOR
    title = "Jackpots"
    opens = "pool"
    tasks = [("Add a pool", "add_pool")]
    list_display = ["code", "name", money_column("meter"), "paytable", "successor"]
    list_select_related = ["paytable", "successor"]
    search_in = ["code", "name"]
    search_hint = "A pool"


class AtAPool(Page):
    def load(self, pk: int) -> None:
        self.pool = get_object_or_404(Pool, pk=pk)
        self.title = self.title.format(self.pool)


@page("jackpots/<int:pk>/", "pool")
class OnePool(AtAPool):
    duty = Duty.SEE_FLOOR
    title = "The {} jackpot"
    template = "ledger/pool.html"

    def buttons(self) -> list[Link]:
        pool, display = self.pool, Link("Wall display", reverse("meter", args=[self.pool.code]))
        if pool.successor_id:
            return [display]
        return [display, *links(self.staff, ("Adjust", "adjust_pool", pool.pk), ("Retire", "retire_pool", pool.pk))]

    def context(self) -> dict[str, Any]:
        latest = Entry.objects.filter(id__range=self.pool.book.entry_ids()).order_by("-id")[:30]
        changes_asked = waiting().filter(terms__pool=self.pool.code)
        return {"pool": self.pool, "lines": [entry.parsed for entry in latest], "waiting": changes_asked}


class NewPoolForm(forms.Form):
    code = CodeField(max_length=40)
    name = forms.CharField(max_length=60, help_text="As the wall display shows it.")
    paytable = forms.ModelChoiceField(
        Paytable.objects.approved().filter(game__in=[name for name, game in GAMES.items() if game.engine.has_jackpot]),
        help_text="The house seeds the pool with the amount at which this paytable's jackpot starts.",
    )


@page("jackpots/add/", "add_pool")
class AddPool(Task):
    duty = Duty.SET_UP
    title = submit = "Add a pool"
    form_class = NewPoolForm

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.done("The pool is seeded.", "pool", changes.add_pool(**data, by=self.staff, now=self.now).pk)


class AdjustmentForm(ReasonForm):
    amount = PoundsField(least=None, help_text="Negative to take money off the meter.")

    field_order = ["amount"]


@page("jackpots/<int:pk>/adjust/", "adjust_pool")
class AdjustPool(AtAPool, Task):
    duty = Duty.DRAFT
    title = "Adjust the {} jackpot"
    form_class = AdjustmentForm
    submit = "Send for approval"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(changes.ask_to_adjust(self.pool, **data, by=self.staff, now=self.now))


class RetirementForm(ReasonForm):
    successor = forms.ModelChoiceField(Pool.objects.filter(successor=None), label="Its balance and its tables go to")

    field_order = ["successor"]


@page("jackpots/<int:pk>/retire/", "retire_pool")
class RetirePool(AtAPool, Task):
    duty = Duty.DRAFT
    title = "Retire the {} jackpot"
    submit = "Send for approval"

    def form(self, **bound: Any) -> forms.BaseForm:
        form = RetirementForm(**bound)
        successor: Any = form.fields["successor"]
        successor.queryset = successor.queryset.exclude(pk=self.pool.pk)
        return form

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(changes.ask_to_retire(self.pool, **data, by=self.staff, now=self.now))


@shows("ledger/pool_facts.html", changes.PoolAdjustment, changes.PoolRetirement)
def pool_to_change(change: changes.PoolAdjustment | changes.PoolRetirement) -> dict[str, Any]:
    return {"pool": Pool.objects.get(code=change.pool), "sign_label": "Approve"}
