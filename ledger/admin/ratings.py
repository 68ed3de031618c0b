"""A rating slip, once it is open: pausing it, moving it, closing it and putting it right."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casino.admin.pages import Page, Task, page
from casino.fields import PoundsField, WholeNumberField
from casino.money import Pence
from casino.refusals import Conflict
from casino.staff.roles import Duty
from casino.templatetags.pit import money
from ledger.models import KeptAs, Limit, Rating, Table
from ledger.players import ratings


def doubts_about_bet(table: Table, average_bet: Pence, now: datetime) -> list[str]:
    most = max((limit.maximum for limit in Limit.objects.in_force(now).filter(table=table)), default=average_bet)
    told = f"An average bet of {money(average_bet)} is over the {money(most)} limit at {table}."
    return [told] if average_bet > most else []


class OfARating(Page):
    duty = Duty.RUN_TABLES

    def load(self, pk: int) -> None:
        self.rating = get_object_or_404(Rating.objects.select_related("player", "table"), pk=pk)
        self.title = self.title.format(self.rating)


class GoOnForm(forms.Form):
    table = forms.ModelChoiceField(
        Table.objects.filter(sessions__closed_at=None, sessions__kept_as=KeptAs.COUNTED), empty_label=None
    )
    amount = PoundsField(label="Average bet", least=1)


@page("ratings/<int:pk>/", "move_rating")
class MoveRating(OfARating, Task):
    title = "The {}"
    explanation = "From now it goes on at this table, and this bet. The time so far stays as it was."
    submit = "Go on"

    def form(self, **bound: Any) -> forms.BaseForm:
        return GoOnForm(initial={"table": self.rating.table, "amount": self.rating.average_bet}, **bound)

    def doubts(self, data: dict[str, Any]) -> list[str]:
        return doubts_about_bet(data["table"], data["amount"], self.now)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        rating, table = self.rating, data["table"]
        if rating.state not in ratings.LIVE:
            raise Conflict("no_change", "That slip has been closed or moved. Open another from the stand.")
        if (rating.state, rating.table, rating.average_bet) == (Rating.State.OPEN, table, data["amount"]):
            raise Conflict("no_change", "It is already open at that table and that bet.")
        ratings.rate(rating.player, table, data["amount"], by=self.staff, now=self.now)
        return self.done(f"{rating.player} is being rated at {table}.", "stand", rating.table.pit_id or 0)


class StopForm(forms.Form):
    step = forms.ChoiceField(label="It is", choices=[("close", "Closed"), ("pause", "Paused")])


@page("ratings/<int:pk>/stop/", "stop_rating")
class StopRating(OfARating, Task):
    title = "Stop the {}"
    form_class = StopForm
    submit = "Stop it"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        ratings.stop(self.rating, pause=data["step"] == "pause", by=self.staff, now=self.now)
        return self.done(f"The {self.rating} is {data['step']}d.", "stand", self.rating.table.pit_id or 0)


class RatingForm(forms.Form):
    amount = PoundsField(label="Average bet", least=1)
    minutes = WholeNumberField(label="Minutes played", min_value=0, max_value=24 * 60)


@page("ratings/<int:pk>/correct/", "correct_rating")
class CorrectRating(OfARating, Task):
    title = "Correct the {}"
    explanation = "For a slip that was left running, or is the wrong player's. It is closed with these figures."

    def form(self, **bound: Any) -> forms.BaseForm:
        so_far = self.rating.time(self.now) // timedelta(minutes=1)
        form = RatingForm(initial={"amount": self.rating.average_bet}, **bound)
        form.fields["minutes"].help_text = f"It has {so_far} now. 0 strikes it out."
        return form

    def doubts(self, data: dict[str, Any]) -> list[str]:
        return doubts_about_bet(self.rating.table, data["amount"], self.now)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        ratings.correct_rating(self.rating, data["amount"], data["minutes"], by=self.staff, now=self.now)
        return self.done("It is corrected.", "player", self.rating.player_id)
