"""The boxes in which a player, or a date of birth, is typed."""

from datetime import date
from typing import Any

from django import forms
from django.urls import reverse_lazy
from django.utils import timezone

from casino.models import Casino
from casino.refusals import Refused, quoted
from ledger.handlogs.times import BirthdayReader
from ledger.models import Player
from ledger.players.finding import A_DATE

FINDS_PLAYERS = {"data-finds": reverse_lazy("admin:players"), "autocomplete": "off"}


class ReferenceField(forms.CharField):
    """What is typed here goes into the journal for good, so it must not be a name or a date of birth."""

    def __init__(self, label: str = "Player, if known", **options: Any) -> None:
        options = {"required": False, "help_text": "Their number, or type a name to find it.", **options}
        super().__init__(label=label, max_length=100, widget=forms.TextInput(FINDS_PLAYERS), **options)

    def clean(self, value: Any) -> Any:
        reference = super().clean(value)
        if not reference.isprintable():
            raise forms.ValidationError("This holds a control character.")
        if player := Player.objects.known_as(reference) if reference else None:
            return player.reference
        if reference and (" " in reference or A_DATE.fullmatch(reference) or not any(map(str.isdigit, reference))):
            raise forms.ValidationError(
                f"{quoted(reference)} is nobody's number. Choose them from the list, or enrol them."
            )
        return reference


class PlayerField(ReferenceField):
    """For somebody who has a record."""

    def clean(self, value: Any) -> Player | None:
        reference = super().clean(value)
        if (player := Player.objects.known_as(reference)) is None and reference:
            raise forms.ValidationError(f"No player has the number {quoted(reference)}.")
        return player


def doubts_about_reference(reference: str) -> list[str]:
    is_new = reference and not Player.objects.known_as(reference)
    return [f"No player has the number {reference}. It would start a record with no name."] if is_new else []


class DateField(forms.CharField):
    """Typed, as a picker is slow to reach a year of birth."""

    def __init__(self, label: str, *, is_birthday: bool = False, **options: Any) -> None:
        super().__init__(label=label, widget=forms.TextInput({"autocomplete": "off"}), **options)
        self.is_birthday = is_birthday

    def prepare_value(self, value: object) -> object:
        return f"{value:%-d %b %Y}" if isinstance(value, date) else value

    def to_python(self, value: Any) -> Any:
        if isinstance(value, date):
            return value
        if not (text := super().to_python(value)):
            return None
        reader, today = _reader(order=Casino.get().date_order), timezone.localdate()
        try:
            return reader.read_born(text[:60], today) if self.is_birthday else reader.read_date(text[:60])
        except Refused as refusal:
            raise forms.ValidationError(refusal.message) from None

    def run_validators(self, value: Any) -> None:
        """A `CharField`'s are for text, and by now this is a date."""


def doubts_about_date(typed: str, read: date | None) -> list[str]:
    try:
        _reader(order=None).read_date(typed.strip())
    except Refused:
        return [f"{typed} could be read two ways. It is taken as {read:%-d %B %Y}."] if read else []
    return []


def _reader(order: str | None) -> BirthdayReader:
    casino = Casino.get()
    return BirthdayReader(casino.calendar, usual_order=casino.date_order, order=order)
