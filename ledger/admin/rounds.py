"""Finding a round, drawing it with its cards, and voiding it."""

from datetime import date
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import admin
from django.db.models import Max, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from unfold.paginator import InfinitePaginator

from casino.admin.approvals import shows
from casino.admin.pages import Link, Listing, Page, ReasonForm, Task, badge_column, links, money_column, page, url
from casino.admin.site import site
from casino.staff.roles import Duty
from casino.templatetags.pit import cards
from ledger.admin.tables import AtATable
from ledger.models import Entry, LargePayout, Round, Wager
from ledger.rounds import voids
from ledger.rounds.payouts import PayoutRelease
from ledger.rounds.recall import recall_play, recall_round
from ledger.tables.access import require_may_ask
from ledger.tables.state import read_table


def rounds_url(table_id: int | None, first: date = date.min, last: date = date.max, search: str = "") -> str:
    days = {"played_on__gte": first != date.min and first, "played_on__lte": last != date.max and last}
    query = {"table__id__exact": table_id, **days, "q": search}
    return f"{url('ledger_round_changelist')}?{urlencode({name: value for name, value in query.items() if value})}"


@admin.register(Round, site=site)
class Rounds(Listing):
    duty = Duty.SEE_FLOOR
    title = "Rounds"
    opens = "round"
    list_display = [
        "reference",
        "table",
        "played_at",
        "house",
        "dealer",
        badge_column("source"),
        money_column("win", "House win"),
    ]
    list_filter = ["table", "source", "played_on"]
    list_select_related = ()  # a join would be made for every round before the page is cut from them
    ordering = ["-played_on", "-played_at", "-pk"]
    sortable_by = ()
    paginator = InfinitePaginator  # a count would read every row
    search_fields = ["reference"]
    search_help_text = "A round, a dealer or a player, exactly"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Round]:
        return Round.objects.prefetch_related("table")

    def get_search_results(
        self, request: HttpRequest, rounds: QuerySet[Round], words: str
    ) -> tuple[QuerySet[Round], bool]:
        if not (words := words.strip()):
            return rounds, False
        for match in (Q(reference=words), Q(dealer=words)):
            if rounds.filter(match).exists():
                return rounds.filter(match), False
        theirs = rounds.filter(pk__in=Wager.objects.filter(player=words).values("round"))
        # Told their last day, PostgreSQL does not walk back through every round since to fill the page.
        return theirs.filter(played_on__lte=theirs.aggregate(last=Max("played_on", default=date.min))["last"]), False

    def house(self, round: Round) -> str:
        return cards(round.house_cards)


@page("rounds/<int:pk>/", "round")
class OneRound(Page):
    duty = Duty.SEE_FLOOR
    template = "ledger/round.html"

    def load(self, pk: int) -> None:
        self.round = get_object_or_404(Round.objects.select_related("entry", "table", "version"), pk=pk)
        self.recall, self.title = recall_round(self.round), str(self.round)

    def buttons(self) -> list[Link]:
        void = [("Void this round", "void_round", self.round.pk)] if self.recall.state == "settled" else []
        return links(self.staff, *void, ("Its journal entry", "entry", self.round.pk))

    def context(self) -> dict[str, Any]:
        is_misdeal = self.round.source == Round.Source.MISDEAL
        reversals = [self.round.entry] if is_misdeal else Entry.objects.filter(pk__in=self.round.voids.values("entry"))
        return {
            "round": self.round,
            "recall": self.recall,
            "reversals": [entry.parsed for entry in reversals],
            "payouts": self.round.large_payouts.exclude(approval=None).select_related("approval"),
        }


@page("rounds/<int:pk>/void/", "void_round")
class VoidRound(Task):
    duty = Duty.ASK
    template = "ledger/void.html"
    form_class = ReasonForm
    explanation = "A pit boss who neither asked nor dealt must sign. The round is then reversed, and never erased."
    submit = "Ask for the void"

    def load(self, pk: int) -> None:
        self.round = get_object_or_404(Round, pk=pk)
        require_may_ask(self.staff, self.round.table)
        self.title = f"Void round {self.round.reference}"

    def context(self) -> dict[str, Any]:
        return {"recall": recall_round(self.round)}

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(voids.ask_to_void(self.round, data["reason"], by=self.staff, now=self.now))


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
        return {"recall": recall_play(state, state.play) if state.play else None}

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
    return {"recall": recall_round(Round.objects.get(table=misdeal.table, reference=misdeal.round))}


@shows("ledger/payout.html", PayoutRelease)
def payout_to_release(release: PayoutRelease) -> dict[str, Any]:
    payout = LargePayout.objects.get(round=release.round, seat=release.seat)
    return {"payout": payout, "recall": recall_round(payout.round), "sign_label": "Release the payout"}
