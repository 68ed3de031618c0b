"""Disputes: opening one, deciding it, and the history of the hand for the player."""

from typing import Any, cast

from django import forms
from django.contrib import admin
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from msgspec.structs import replace

from casino.admin.filtering import gaming_days
from casino.admin.pages import Link, Listing, Page, Task, badge_column, links, money_column, page
from casino.admin.site import site
from casino.fields import PoundsField
from casino.models import Casino
from casino.staff.roles import Duty
from casino.templatetags.pit import money
from games.deals import HOUSE
from ledger.admin.player_fields import PlayerField
from ledger.admin.tables import BY_TABLE
from ledger.models import Dispute, Round, Table
from ledger.players import disputes
from ledger.rounds.recall import Recall, recall_round

CAMERA = "The camera, and the time on its recording."


@admin.register(Dispute, site=site)
class Disputes(Listing):
    duty = Duty.SEE_FLOOR
    title = "Disputes"
    opens = "dispute"
    list_display = ["__str__", "player", badge_column("state"), money_column("goodwill"), "opened_by", "opened_at"]
    filters = {**BY_TABLE, **gaming_days("opened_at")}
    list_select_related = ["table", "player"]
    search_in = ["player__reference", "camera"]
    search_hint = "A player's number, or a camera"


class ClaimForm(forms.Form):
    seat = forms.TypedChoiceField(label="Whose hand", coerce=int, empty_value=None, required=False)
    player = PlayerField()
    claim = forms.CharField(label="What they claim", max_length=4000, widget=forms.Textarea({"rows": 4}))
    camera = forms.CharField(required=False, max_length=200, help_text=CAMERA)


@page("tables/<int:pk>/dispute/", "dispute_at_table")
class OpenDispute(Task):
    duty = Duty.RUN_TABLES
    submit = "Open the dispute"
    at: Table | Round

    def load(self, pk: int) -> None:
        self.at = get_object_or_404(Table, pk=pk)
        self.title = f"A dispute at {self.at}"

    def form(self, **bound: Any) -> forms.BaseForm:
        form = ClaimForm(**bound)
        if isinstance(self.at, Round):
            hands = sorted(recall_round(self.at).deal.hands, key=lambda hand: hand.seat)
            seats = [(hand.seat, f"Seat {hand.seat} {hand.player}") for hand in hands]
            field = cast(forms.ChoiceField, form.fields["seat"])
            field.choices, field.required = [("", "–"), *seats], bool(seats)
        else:
            del form.fields["seat"]
        return form

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        told = data.get("seat"), data["player"], data["claim"], data["camera"]
        dispute = disputes.open_dispute(self.at, *told, by=self.staff, now=self.now)
        return self.done(f"{dispute}, is open.", "dispute", dispute.pk)


@page("rounds/<int:pk>/dispute/", "dispute_round")
class DisputeRound(OpenDispute):
    def load(self, pk: int) -> None:
        self.at = get_object_or_404(Round, pk=pk)
        self.title = f"A dispute over round {self.at.reference}"


class OfADispute(Page):
    def load(self, pk: int) -> None:
        self.dispute = get_object_or_404(Dispute.objects.select_related("table", "player"), pk=pk)
        self.title = self.title.format(self.dispute)


@page("disputes/<int:pk>/", "dispute")
class OneDispute(OfADispute):
    duty = Duty.SEE_FLOOR
    title = "{}"
    template = "ledger/players/dispute.html"

    def buttons(self) -> list[Link]:
        dispute = self.dispute
        wanted = {
            ("Decide it afresh" if dispute.decided_at else "Decide it", "decide_dispute", dispute.pk): (
                dispute.is_owed or not dispute.goodwill
            ),
            ("The round", "round", dispute.round_id): dispute.round_id,
            ("The player", "player", dispute.player_id): dispute.player_id,
        }
        return links(self.staff, *(link for link, applies in wanted.items() if applies))

    def context(self) -> dict[str, Any]:
        round = self.dispute.round
        recall = _for_the_player(recall_round(round), self.dispute.seat) if round else None
        return {"dispute": self.dispute, "casino": Casino.get(), "recall": recall}


def _for_the_player(recall: Recall, seat: int | None) -> Recall:
    """Their own hand and the house's cards, with nobody else's bets or name."""
    own = [(hand, result) for hand, result in recall.hands if hand.seat == seat]
    deal = replace(recall.deal, hands=tuple(hand for hand, _ in own))
    undone = tuple(each for each in recall.undone if each.seat in (HOUSE, seat))
    results = [result for _, result in own if result]
    return replace(recall, deal=deal, results=results, dealer="", undone=undone, leave=None)


class DecisionForm(forms.Form):
    decision = forms.CharField(max_length=4000, widget=forms.Textarea({"rows": 4}), help_text="The player gets a copy.")
    camera = forms.CharField(required=False, max_length=200, help_text=CAMERA)
    goodwill = PoundsField(required=False, help_text="A shift manager gives it, and the cage pays it.")


@page("disputes/<int:pk>/decide/", "decide_dispute")
class DecideDispute(OfADispute, Task):
    duty = Duty.RUN_TABLES
    title = "{}: the decision"
    submit = "Decide it"

    def form(self, **bound: Any) -> forms.BaseForm:
        self.explanation = f"The claim: {self.dispute.claim}"
        return DecisionForm(initial={"camera": self.dispute.camera, "goodwill": self.dispute.goodwill or None}, **bound)

    def doubts(self, data: dict[str, Any]) -> list[str]:
        goodwill = data["goodwill"]
        return [f"This gives {money(goodwill)} in goodwill."] if goodwill and goodwill != self.dispute.goodwill else []

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        decision = data["decision"], data["camera"], data["goodwill"] or 0
        disputes.decide(self.dispute, *decision, by=self.staff, now=self.now)
        return self.done("It is decided.", "dispute", self.dispute.pk)
