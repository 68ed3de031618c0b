"""Excluding a player, ending an exclusion, and logging a word about their gambling."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casino.admin.approvals import shows
from casino.admin.pages import Page, Task, page
from casino.staff.roles import Duty
from ledger.admin.player_fields import DateField, doubts_about_date
from ledger.admin.players import OfAPlayer
from ledger.models import Exclusion, Player
from ledger.players import exclusions
from ledger.players.talks import log_talk, unanswered


class ExclusionForm(forms.Form):
    kind = forms.ChoiceField(label="It is", choices=Exclusion.Kind.choices)
    until = DateField("Its last day", required=False, help_text="A bar by the house may have none.")
    reason = forms.CharField(required=False, max_length=1000, widget=forms.Textarea({"rows": 2}))


@page("players/<int:pk>/exclude/", "exclude_player")
class ExcludePlayer(OfAPlayer, Task):
    duty = Duty.ENROL
    title = "Exclude {}"
    explanation = "From now they are refused a seat, a bet, a buy-in and a comp. They can still cash out."
    form_class = ExclusionForm
    submit = "Exclude them"

    def doubts(self, data: dict[str, Any]) -> list[str]:
        until = data["until"]
        exclusions.check_dates(self.now.date(), until)
        found = doubts_about_date(self.request.POST.get("until", ""), until)
        if data["kind"] == Exclusion.Kind.SELF and until:
            found.append(f"Nobody can shorten this. It runs to {until:%-d %B %Y}, and then until it is lifted.")
        return found

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        exclusions.exclude(self.player, **data, by=self.staff, now=self.now)
        return self.done(f"{self.player} is excluded.", "player", self.player.pk)


class OfAnExclusion(Page):
    def load(self, pk: int) -> None:
        self.exclusion = get_object_or_404(Exclusion.objects.exclude(players=None), pk=pk)
        self.player = self.exclusion.players.earliest("pk")
        self.title = self.title.format(self.player)


@page("exclusions/<int:pk>/lift/", "lift_exclusion")
class LiftExclusion(OfAnExclusion, Task):
    duty = Duty.KEEP_RECORDS
    title = "Lift the exclusion of {}"
    explanation = "A self-exclusion is lifted only after its last day, and when the player has asked."
    submit = "Lift it"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        exclusions.lift(self.exclusion, by=self.staff, now=self.now)
        return self.done("It is lifted.", "player", self.player.pk)


@page("exclusions/<int:pk>/strike-out/", "wrong_exclusion")
class StrikeOutExclusion(OfAnExclusion, Task):
    duty = Duty.ENROL
    title = "The exclusion of {} was a mistake"
    explanation = (
        "Only for the wrong player or the wrong date, and never for a change of mind. "
        "A shift manager or the compliance officer must agree."
    )
    submit = "Ask to strike it out"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(exclusions.ask_to_strike_out(self.exclusion, by=self.staff, now=self.now))


@shows("ledger/correction.html", exclusions.WrongExclusion)
def exclusion_to_strike_out(wrong: exclusions.WrongExclusion) -> dict[str, Any]:
    exclusion = Exclusion.objects.filter(pk=wrong.exclusion).first()
    return {
        "meaning": "Sign only if it has the wrong player or date. It will never have held, for any of these.",
        "leads_to": [(str(player), "player", player.pk) for player in exclusion.players.all()] if exclusion else [],
    }


@page("players/<int:pk>/exclusions/<int:exclusion>/take-off/", "stray_exclusion")
class TakeOffExclusion(OfAPlayer, Task):
    duty = Duty.ENROL
    title = "Take somebody else's exclusion off {}"
    explanation = (
        "For one that came to this record while it had another person's name and date of birth. "
        "It stays with that person. A shift manager or the compliance officer must agree."
    )
    submit = "Ask to take it off"

    def load(self, pk: int, exclusion: int = 0) -> None:
        super().load(pk)
        self.exclusion = get_object_or_404(Exclusion, pk=exclusion)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(exclusions.ask_to_take_off(self.exclusion, self.player, by=self.staff, now=self.now))


@shows("ledger/correction.html", exclusions.StrayExclusion)
def exclusion_to_take_off(stray: exclusions.StrayExclusion) -> dict[str, Any]:
    return {
        "meaning": "Sign only if you are sure that this is not the excluded person, under new details.",
        "leads_to": [(str(each), "player", each.pk) for each in Player.objects.filter(exclusions=stray.exclusion)],
    }


class TalkForm(forms.Form):
    said = forms.CharField(label="What was said", max_length=4000, widget=forms.Textarea({"rows": 3}))
    done = forms.CharField(label="What was done", max_length=4000, widget=forms.Textarea({"rows": 2}))


@page("players/<int:pk>/talk/", "log_talk")
class LogTalk(OfAPlayer, Task):
    duty = Duty.ENROL
    title = "A word with {}"
    form_class = TalkForm
    submit = "Log it"

    def load(self, pk: int) -> None:
        super().load(pk)
        self.explanation = " ".join(map(str, unanswered().filter(player__in=self.player.records)))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        log_talk(self.player, **data, by=self.staff, now=self.now)
        return self.done("It is logged.", "player", self.player.pk)
