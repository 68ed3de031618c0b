"""Drawing a round with its cards, and voiding it."""

from datetime import date
from typing import Any, cast
from urllib.parse import urlencode

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone

from casino.admin.approvals import shows
from casino.admin.pages import Link, Page, ReasonForm, Task, links, page, url
from casino.approvals.procedures import waiting
from casino.staff.roles import Duty
from ledger.admin.tables import AtATable
from ledger.models import Entry, LargePayout, Round
from ledger.rounds import voids
from ledger.rounds.large_wins import has_passed_the_cap
from ledger.rounds.leave import OutsideLimits
from ledger.rounds.payouts import PayoutRelease
from ledger.rounds.recall import Recall, recall_play, recall_round
from ledger.tables.access import require_may_ask
from ledger.tables.state import read_table


def rounds_url(table_id: int | None, first: date = date.min, last: date = date.max, search: str = "") -> str:
    days = {"played_on__gte": first != date.min and first, "played_on__lte": last != date.max and last}
    query = {"table__id__exact": table_id, **days, "q": search}
    return f"{url('ledger_round_changelist')}?{urlencode({name: value for name, value in query.items() if value})}"


@page("rounds/<int:pk>/", "round")
class OneRound(Page):
    duty = Duty.SEE_FLOOR
    template = "ledger/round.html"

    def load(self, pk: int) -> None:
        self.round = get_object_or_404(Round.objects.select_related("entry", "table", "version"), pk=pk)
        self.recall, self.title = recall_round(self.round), str(self.round)
        self.void_asked = list(waiting().filter(subject=voids.RoundVoid(pk, "").subject))

    def buttons(self) -> list[Link]:
        is_voidable = self.recall.state == "settled" and self.recall.deal.hands and not self.void_asked
        void = [("Void this round", "void_round", self.round.pk)] if is_voidable else []
        return links(
            self.staff,
            *void,
            ("Open a dispute", "dispute_round", self.round.pk),
            ("Its journal entry", "entry", self.round.pk),
        )

    def context(self) -> dict[str, Any]:
        voided_by = list(self.round.voids.values_list("entry", flat=True))
        is_misdeal = self.round.source == Round.Source.MISDEAL
        reversals = [self.round.entry] if is_misdeal else Entry.objects.filter(pk__in=voided_by).order_by("pk")
        return {
            "round": self.round,
            "recall": self.recall,
            "waiting": self.void_asked,
            "reversals": [entry.parsed for entry in reversals],
            "payouts": self.round.large_payouts.exclude(approval=None).select_related("approval"),
        }


class VoidForm(ReasonForm):
    seat = forms.TypedChoiceField(label="Void", coerce=int, empty_value=None, required=False)
    field_order = ["seat"]

    def __init__(self, recall: Recall, **bound: Any) -> None:
        super().__init__(**bound)
        hands = (seat.hand for seat in recall.seats if seat.hand.seat not in recall.voided)
        seats = [(hand.seat, f"Seat {hand.seat} alone{f': {hand.player}' * bool(hand.player)}") for hand in hands]
        cast(forms.ChoiceField, self.fields["seat"]).choices = [("", "The whole round"), *seats]


@page("rounds/<int:pk>/void/", "void_round")
class VoidRound(Task):
    duty = Duty.ASK
    template = "ledger/void.html"
    explanation = "A pit boss who neither asked nor dealt must sign. What is voided is reversed, and never erased."
    submit = "Ask for the void"

    def load(self, pk: int) -> None:
        self.round = get_object_or_404(Round, pk=pk)
        require_may_ask(self.staff, self.round.table)
        self.recall, self.title = recall_round(self.round), f"Void round {self.round.reference}"

    def form(self, **bound: Any) -> VoidForm:
        return VoidForm(self.recall, **bound)

    def context(self) -> dict[str, Any]:
        return {"recall": self.recall}

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(voids.ask_to_void(self.round, data["reason"], seat=data["seat"], by=self.staff, now=self.now))


class MisdealForm(ReasonForm):
    round = forms.CharField(widget=forms.HiddenInput, required=False, max_length=100)


@page("tables/<int:pk>/misdeal/", "misdeal")
class CallMisdeal(AtATable, Task):
    duty = Duty.ASK
    template = "ledger/void.html"
    title = "Misdeal at {}"
    explanation = "The open round is voided, and every stake goes back."
    submit = "Void the round"

    def form(self, **bound: Any) -> forms.BaseForm:
        require_may_ask(self.staff, self.table)
        play = read_table(self.table.pk, self.now).play
        return MisdealForm(initial={"round": play.reference if play else ""}, **bound)

    def context(self) -> dict[str, Any]:
        state = read_table(self.table.pk, self.now)
        if state.play is None:
            return {"read_only": True}
        return {"recall": recall_play(state, state.play), "is_large": has_passed_the_cap(state.play)}

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        approval = voids.call_misdeal(self.table, data["round"], data["reason"], by=self.staff, now=self.now)
        return self.asked(approval) if approval else self.done("The round is void.", "table", self.table.pk)


@shows("ledger/recall.html", voids.RoundVoid)
def round_to_void(void: voids.RoundVoid) -> dict[str, Any]:
    return {"recall": recall_round(Round.objects.get(pk=void.round))}


@shows("ledger/recall.html", voids.Misdeal)
def misdeal_to_void(misdeal: voids.Misdeal) -> dict[str, Any]:
    state = read_table(misdeal.table, timezone.now())
    if state.play and state.play.reference == misdeal.round:
        return {"recall": recall_play(state, state.play)}
    ended = Round.objects.filter(table=misdeal.table, reference=misdeal.round).first()  # one with no bets leaves none
    return {"recall": ended and recall_round(ended)}


@shows("ledger/correction.html", OutsideLimits)
def leave_given(leave: OutsideLimits) -> dict[str, Any]:
    ended = Round.objects.filter(table=leave.table, reference=leave.round)
    return {"meaning": leave.reason, "leads_to": [("The round", "round", round.pk) for round in ended]}


@shows("ledger/payout.html", PayoutRelease)
def payout_to_release(release: PayoutRelease) -> dict[str, Any]:
    payout = LargePayout.objects.get(round=release.round, seat=release.seat)
    return {"payout": payout, "recall": recall_round(payout.round), "sign_label": "Release the payout"}
