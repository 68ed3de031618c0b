"""The pit boss's stand: one page for the night's work in a pit."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.html import format_html

from casino.admin.filtering import any_row, days
from casino.admin.pages import Link, Listing, Page, ReasonForm, Task, links, page
from casino.admin.site import site
from casino.approvals.procedures import waiting
from casino.days.calendar import ONE_DAY
from casino.fields import FORGETFUL, PoundsField
from casino.models import Casino
from casino.refusals import Refused
from casino.staff.roles import Duty
from casino.templatetags.pit import money
from ledger.admin.pits import InAPit, pits
from ledger.admin.player_fields import ReferenceField, doubts_about_reference
from ledger.admin.ratings import doubts_about_bet
from ledger.chips import doubts, slips
from ledger.models import Handover, Pit, PitNote, Session, Slip, Table
from ledger.night import notes
from ledger.night.estimates import estimates_of
from ledger.players.meeting import player_for
from ledger.players.ratings import live_ratings, rate
from ledger.players.talks import unanswered

FILL, RATE = Slip.Kind.FILL, "rate"


@page("pits/", "pits")
class Pits(Page):
    duty = Duty.RUN_TABLES
    title = "Pits"
    template = "ledger/pits.html"

    def context(self) -> dict[str, Any]:
        return {"pits": pits()}


class StandForm(forms.Form):
    table = forms.ModelChoiceField(Table.objects.none(), error_messages={"required": "Tap a table."})
    what = forms.ChoiceField(
        choices=[*PitNote.What.choices, (FILL, "Fill"), (RATE, "Average bet")], error_messages={"required": "Tap one."}
    )
    amount = PoundsField()
    player = ReferenceField(help_text="")

    amount.widget.attrs |= FORGETFUL

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("what") == RATE and data.get("player") == "":
            self.add_error("player", "A rating needs its player.")
        if data.get("what") == PitNote.What.HEADCOUNT and data.get("amount"):
            data["amount"], part = divmod(data["amount"], 100)
            if part:
                self.add_error("amount", "A headcount is a whole number.")


@page("pits/<int:pk>/", "stand")
class Stand(InAPit, Task):
    duty = Duty.RUN_TABLES
    title = "{}"
    template = "ledger/stand.html"

    def buttons(self) -> list[Link]:
        sheets = ("Open tables", "open_pit"), ("Close tables", "close_pit"), ("Hand over", "hand_over")
        return links(self.staff, *((*sheet, self.pit_id) for sheet in sheets))

    def form(self, **bound: Any) -> forms.BaseForm:
        form = StandForm(**bound)
        form.fields["table"].queryset = self.tables  # type: ignore[attr-defined]
        return form

    def context(self) -> dict[str, Any]:
        in_play = Session.objects.filter(table__in=self.tables, closed_at=None)
        estimates, every = {each.session.table_id: each for each in estimates_of(in_play)}, Casino.get().check_every
        tiles = [(t, e := estimates.get(t.pk), e and e.is_overdue(self.now, every)) for t in self.tables]
        latest = PitNote.objects.standing().filter(session__in=in_play).select_related("session__table").reverse()
        return {
            "tiles": tiles,
            "waiting": waiting().filter(terms__table__in=[table.pk for table in self.tables]),
            "notes": latest[:12],
            "alerts": unanswered().filter(Q(table__pit=self.pit) | Q(table__pit=None), at__gte=self.now - ONE_DAY),
            "ratings": live_ratings().filter(table__in=self.tables).select_related("player", "table"),
            "handover": Handover.objects.filter(pit=self.pit).select_related("by").first(),
        }

    def doubts(self, data: dict[str, Any]) -> list[str]:
        table, what, amount = data["table"].pk, data["what"], data["amount"]
        if what != FILL:
            odd = (
                doubts_about_bet(data["table"], amount, self.now)
                if what == RATE
                else doubts.about_note(table, what, amount)
            )
            return odd + doubts_about_reference(data["player"])
        slip = table, what, slips.in_stacks(amount, Casino.get().chips)
        return doubts.about_slip(*slip) + doubts.about_repeat(*slip, self.now)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        table, what, amount = data["table"], data["what"], data["amount"]
        if what == FILL:
            if data["player"]:
                raise Refused("bad_player", "A fill has no player.", field="player")
            chips = slips.in_stacks(amount, Casino.get().chips)
            return self.asked(slips.ask_for_slip(table, what, chips, by=self.staff, now=self.now))
        if what == RATE:
            rating = rate(player_for(data["player"]), table, amount, by=self.staff, now=self.now)
            return self.done(f"{table}: {rating.player} is being rated at {money(amount)}.", "stand", self.pit_id)
        notes.note(table.pk, what, amount, data["player"], by=self.staff, now=self.now)
        figure = amount if what == PitNote.What.HEADCOUNT else money(amount)
        return self.done(f"{table}: {PitNote.What(what).label.lower()} of {figure} noted.", "stand", self.pit_id)


@page("notes/<int:pk>/strike-out/", "strike_out")
class StrikeOut(Task):
    duty = Duty.RUN_TABLES
    form_class = ReasonForm
    submit = "Strike it out"

    def load(self, pk: int) -> None:
        self.note = note = get_object_or_404(PitNote, pk=pk)
        figure = note.amount if note.what == PitNote.What.HEADCOUNT else money(note.amount)
        self.title = f"Strike out the {note.get_what_display().lower()} of {figure} at {note.session.table}"
        self.explanation = "It stays in the journal, but counts in no estimate."

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        notes.strike_out(self.note, data["reason"], by=self.staff, now=self.now)
        return self.done("It is struck out.", "stand", self.note.session.table.pit_id or 0)


class HandoverForm(forms.Form):
    text = forms.CharField(label="For the next shift", max_length=4000, widget=forms.Textarea({"rows": 6}))


@page("pits/<int:pk>/hand-over/", "hand_over")
class HandOver(InAPit, Task):
    duty = Duty.RUN_TABLES
    title = "{}: hand over"
    form_class = HandoverForm
    explanation = "It shows on the stand and on the floor, and cannot be changed. To put it right, write another."
    submit = "Hand over"

    def doubts(self, data: dict[str, Any]) -> list[str]:
        twins = Handover.objects.filter(pit=self.pit, text=data["text"], at__gte=self.now - doubts.JUST_NOW)
        return ["The same note was handed over a moment ago. This would be another."] if twins.exists() else []

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        notes.hand_over(self.pit, data["text"], by=self.staff, now=self.now)
        return self.done("Your note is handed over.", "stand", self.pit_id)


@admin.register(Handover, site=site)
class Handovers(Listing):
    duty = Duty.SEE_FLOOR
    title = "Handovers"
    list_display = ["gaming_day", "shift", "pit", "by", "at", "note"]
    filters = {"pit__id__exact": any_row("Pit", Pit.objects.all()), **days("gaming_day")}
    list_select_related = ["pit", "by"]
    search_in = ["text"]
    search_hint = "Words in a note"

    def note(self, handover: Handover) -> str:
        return format_html('<span class="prose">{}</span>', handover.text)
