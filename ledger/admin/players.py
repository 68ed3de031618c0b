"""Reception: finding a player, enrolling one, and keeping their record right."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone

from casino.admin.pages import Change, Link, Page, Task, links, page
from casino.staff.roles import Duty
from ledger.admin.player_fields import DateField, PlayerField, doubts_about_date
from ledger.models import Bar, Player
from ledger.players import records
from ledger.players.bars import ADULT, barred_because
from ledger.players.finding import MOST, find_players
from ledger.players.meeting import player_for
from ledger.players.models import age_on
from ledger.players.names import look_alike, name_key

DOCUMENT = "Its kind, such as passport, and its number if you keep those."


@page("players/", "players")
class FindPlayer(Page):
    """A search is posted, as an address is kept in logs and in the browser's history."""

    duty = Duty.SEE_PLAYERS
    title = "Players"
    template = "ledger/players/find.html"

    def buttons(self) -> list[Link]:
        return links(self.staff, ("Enrol a player", "enrol"), ("Records due for erasure", "due_for_erasure"))

    def post(self, request: HttpRequest) -> HttpResponse:
        words = request.POST.get("q", "")[:200]
        found = find_players(words, timezone.localdate())
        barred = set(
            Bar.objects.at(self.now).filter(key__in=[each.key for each in found]).values_list("key", flat=True)
        )
        template = "ledger/players/found.html" if "as_typed" in request.POST else ""
        return self.show(200, template, words=words, found=found[:MOST], has_more=len(found) > MOST, barred=barred)


class OfAPlayer(Page):
    def load(self, pk: int) -> None:
        self.record = get_object_or_404(Player, pk=pk)
        self.player = player_for(self.record.reference)
        self.title = self.title.format(f"{self.player.name} ({self.player})" if self.player.name else self.player)


class PersonForm(forms.Form):
    name = forms.CharField(label="Full name", max_length=100, widget=forms.TextInput({"autocomplete": "off"}))
    born = DateField("Date of birth", is_birthday=True, help_text="Such as 14 Mar 1980.")


def doubts_about_person(data: dict[str, Any], typed: str, besides: Player | None = None) -> list[str]:
    today, born = timezone.localdate(), data["born"]
    records.check_person("", data["name"], born, today)
    found = doubts_about_date(typed, born)
    if age_on(today, born) < ADULT:
        found.append(f"They are {age_on(today, born)}, so they will be barred until they are {ADULT}.")
    alike = [(other, "has the same date of birth") for other in records.lookalikes(data["name"], born, besides)]
    alike += [
        (other, f"was born on {other.born:%-d %b %Y}") for other in records.namesakes(data["name"], born, besides)
    ]
    for other, how in alike:
        barred = barred_because(other, timezone.now())
        if barred and (other.name_key, other.born) == (name_key(data["name"]), born):
            barred += " With these details, this one will be barred too."
        found.append(f"{other.name} ({other}) {how}.{barred} If this is the same person, use that record.")
    return found


class EnrolForm(PersonForm):
    reference = forms.CharField(
        label="Number", required=False, max_length=100, help_text="From their card. Empty gives them the next one."
    )
    document = forms.CharField(label="Identity checked against", required=False, max_length=100, help_text=DOCUMENT)


@page("players/enrol/", "enrol")
class Enrol(Task):
    duty = Duty.ENROL
    title = submit = "Enrol a player"
    form_class = EnrolForm

    def doubts(self, data: dict[str, Any]) -> list[str]:
        found = doubts_about_person(data, self.request.POST["born"])
        if (known := Player.objects.known_as(data["reference"])) and not known.name:
            found.append(f"{known} is in the books already, with no name. All that it has done will be this person's.")
        return found

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        player = records.enrol(**data, by=self.staff, now=self.now)
        is_barred = Bar.objects.at(self.now).filter(key=player.key).exists()
        warning = f"{player} is barred, and must not be let in." if is_barred else ""
        return self.done(f"Enrolled as {player}.", "player", player.pk, warning=warning)


@page("players/<int:pk>/details/", "correct_player")
class CorrectPlayer(OfAPlayer, Change):
    duty = Duty.ENROL
    title = "The details of {}"
    explanation = "With another name or date of birth, their identity has to be checked again."

    def form(self, **bound: Any) -> forms.BaseForm:
        return PersonForm(initial={"name": self.player.name, "born": self.player.born}, **bound)

    def doubts(self, data: dict[str, Any]) -> list[str]:
        return doubts_about_person(data, self.request.POST["born"], self.player)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        records.correct_record(self.player, **data, by=self.staff, now=self.now)
        return self.done("Saved.", "player", self.player.pk)


class CheckForm(forms.Form):
    document = forms.CharField(label="Checked against", max_length=100, help_text=DOCUMENT)


@page("players/<int:pk>/verify/", "verify_player")
class VerifyPlayer(OfAPlayer, Task):
    duty = Duty.ENROL
    title = "Check the identity of {}"
    form_class = CheckForm
    submit = "It is this person"

    def load(self, pk: int) -> None:
        super().load(pk)
        if self.player.born:
            self.explanation = f"The document must show this name, their face, and {self.player.born:%-d %B %Y}."

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        records.verify_identity(self.player, data["document"], by=self.staff, now=self.now)
        return self.done(f"{self.player} is verified.", "player", self.player.pk)


@page("players/<int:pk>/unverify/", "unverify_player")
class WithdrawCheck(OfAPlayer, Task):
    duty = Duty.ENROL
    title = "Withdraw the check of {}"
    explanation = "For a check that was put on the wrong record, or a document that has proved false."
    submit = "Withdraw it"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        records.withdraw_check(self.player, by=self.staff, now=self.now)
        return self.done(f"{self.player} is no longer verified.", "player", self.player.pk)


class MergeForm(forms.Form):
    duplicate = PlayerField("The other record", required=True)


@page("players/<int:pk>/merge/", "merge_player")
class MergePlayers(OfAPlayer, Task):
    duty = Duty.KEEP_RECORDS
    title = "Merge another record into {}"
    explanation = "Both numbers go on working, as one player with these details. They can be parted again."
    form_class = MergeForm
    submit = "Merge them"

    def doubts(self, data: dict[str, Any]) -> list[str]:
        one, other, found = self.player, data["duplicate"], []
        if one.name and other.name and not (look_alike(one.name_key, other.name_key) and one.born == other.born):
            born = f"{other.born:%-d %b %Y}" if other.born else "on no known date"
            found.append(f"{other} is {other.name}, born {born}. That may be somebody else.")
        if bool(barred_because(one, self.now)) != bool(barred_because(other, self.now)):
            found.append("Only one of the two is barred. An exclusion will then hold for both.")
        return found

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        records.merge(data["duplicate"], self.player, by=self.staff, now=self.now)
        return self.done(f"{data['duplicate']} is merged into {self.player}.", "player", self.player.pk)


@page("players/<int:pk>/part/", "part_player")
class PartPlayers(OfAPlayer, Task):
    duty = Duty.KEEP_RECORDS
    explanation = "It takes back its own details, and the play and money that name it. An exclusion that it has stays."
    submit = "Part them"

    def load(self, pk: int) -> None:
        super().load(pk)
        self.title = f"Part {self.record} from {self.player}"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        records.part(self.record, by=self.staff, now=self.now)
        return self.done(f"{self.record} is a player of its own again.", "player", self.record.pk)
