"""Giving a comp, and striking one out."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casino.admin.pages import Task, page
from casino.fields import FORGETFUL, PoundsField
from casino.staff.roles import Duty
from casino.templatetags.pit import money
from ledger.admin.players import OfAPlayer
from ledger.models import Comp
from reports.players import comps


class CompForm(forms.Form):
    what = forms.CharField(max_length=100, help_text="Such as dinner, or a taxi.")
    amount = PoundsField(label="What it costs", least=1)

    amount.widget.attrs |= FORGETFUL


@page("players/<int:pk>/comp/", "give_comp")
class GiveComp(OfAPlayer, Task):
    duty = Duty.RUN_TABLES
    title = "A comp for {}"
    form_class = CompForm
    submit = "Give it"

    def load(self, pk: int) -> None:
        super().load(pk)
        self.left = comps.left_for(self.player, self.now)
        self.explanation = f"Their play allows {money(self.left)} more."

    def doubts(self, data: dict[str, Any]) -> list[str]:
        beyond = data["amount"] - self.left
        return (
            [f"This is {money(beyond)} beyond their allowance."] if beyond > 0 and self.staff.may(Duty.APPROVE) else []
        )

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        comps.give_comp(self.player, **data, by=self.staff, now=self.now)
        return self.done(f"A comp of {money(data['amount'])} is recorded.", "player", self.player.pk)


@page("comps/<int:pk>/strike-out/", "strike_out_comp")
class StrikeOutComp(Task):
    duty = Duty.RUN_TABLES
    explanation = "For one that was never given. It goes back on their allowance."
    submit = "Strike it out"

    def load(self, pk: int) -> None:
        self.comp = get_object_or_404(Comp, pk=pk)
        self.title = f"Strike out the comp of {money(self.comp.amount)} for {self.comp.player}"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        comps.strike_out_comp(self.comp, by=self.staff, now=self.now)
        return self.done("It is struck out.", "player", self.comp.player_id)
