"""Signing on someone else's screen."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import HttpResponse

from casino.admin.pages import Task, page
from casino.models import Badge, Staff
from casino.refusals import Refused
from casino.staff.badges import holder_of, set_badge


def digits(label: str, *, secret: bool = False, required: bool = True, help_text: str = "") -> forms.CharField:
    # `new-password` keeps a browser from filling in the password of whoever is signed in.
    attributes = {"inputmode": "numeric", "autocomplete": "new-password" if secret else "off"}
    widget = forms.PasswordInput(attributes) if secret else forms.TextInput(attributes)
    return forms.CharField(label=label, required=required, max_length=40, widget=widget, help_text=help_text)


def badge_fields(whose: Sequence[str]) -> dict[str, forms.Field]:
    """A number and a PIN for each of these people."""
    fields: dict[str, forms.Field] = {}
    for place, who in enumerate(whose, start=1):
        fields[f"badge{place}"] = digits(f"{who} badge number", required=False)
        fields[f"pin{place}"] = digits(f"{who} PIN", secret=True, required=False)
    return fields


class TakesBadges(Task):
    """Its form has `badge_fields`, and by the time that it performs, `badged` is whoever filled theirs in."""

    badged: list[Staff]

    @property
    def signer(self) -> Staff:
        """Where there is one badge: its holder, or else whoever is signed in."""
        return self.badged[0] if self.badged else self.staff

    def vouch(self, data: dict[str, Any]) -> None:
        self.badged = []
        for name in (name for name in data if name.startswith("badge")):
            number, pin = data[name], data[pin_name := name.replace("badge", "pin")]
            if bool(number) != bool(pin):
                raise Refused("half_a_badge", "Give both the badge number and the PIN.", field=pin_name)
            if number:
                self.badged.append(holder_of(number, pin, now=self.now))


class BadgeForm(forms.Form):
    number = digits("Badge number", help_text="As it is on your badge.")
    pin = digits("New PIN", secret=True, help_text="Four to eight digits.")
    pin_again = digits("The PIN again", secret=True)
    password = forms.CharField(label="Your password", strip=False, widget=forms.PasswordInput)


@page("account/badge/", "badge")
class MyBadge(Task):
    duty = None
    title = "My badge and PIN"
    explanation = "They let you sign for chips and cash on someone else's screen, and take over a table as its dealer."
    submit = "Set my PIN"

    def form(self, **bound: Any) -> forms.BaseForm:
        return BadgeForm(initial={"number": Badge.objects.filter(staff=self.staff).first()}, **bound)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        if not self.staff.check_password(data["password"]):
            raise Refused("bad_password", "That is not your password.", field="password")
        if data["pin"] != data["pin_again"]:
            raise Refused("bad_pin", "The two PINs differ.", field="pin_again")
        set_badge(self.staff, data["number"], data["pin"], now=self.now)
        return self.done("Your PIN is set.", "index")
