"""Setting up the casino and its staff."""

import re
from datetime import time
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.password_validation import validate_password
from django.core.validators import EmailValidator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django_otp import user_has_device

from casino.admin.filtering import one_of
from casino.admin.pages import Change, Link, Listing, Task, links, page
from casino.admin.site import site
from casino.fields import ChipsField, PoundsField
from casino.models import Casino, Shift, Staff
from casino.money import SLIP_OF_THE_FINGER
from casino.refusals import quoted
from casino.set_up import change_casino
from casino.staff.changes import remove_authenticator, save_staff
from casino.staff.roles import Duty, Role
from casino.templatetags.pit import money


def roles_field(label: str) -> forms.Field:
    return forms.MultipleChoiceField(
        label=label, choices=Role.choices, required=False, widget=forms.CheckboxSelectMultiple
    )


class ShiftsField(forms.Field):
    widget = forms.Textarea({"rows": 3})

    def prepare_value(self, value: object) -> object:
        return "\n".join(f"{name} {at:%H:%M}" for name, at in value.items()) if isinstance(value, dict) else value

    def to_python(self, value: Any) -> dict[str, time]:
        shifts: dict[str, time] = {}
        for line in filter(None, map(str.strip, (value or "").splitlines())):
            found = re.fullmatch(r"([^\0]{1,30}?)\s+([01]?[0-9]|2[0-3]):([0-5][0-9])", line)
            if not found:
                raise forms.ValidationError(f"{quoted(line)} is not a name and a time, like “Swing 14:00”.")
            if found[1] in shifts or (starts := time(int(found[2]), int(found[3]))) in shifts.values():
                raise forms.ValidationError(f"{quoted(line)} repeats the name or the time of another shift.")
            shifts[found[1]] = starts
        return shifts


class AddressesField(forms.Field):
    def prepare_value(self, value: object) -> object:
        return ", ".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        addresses = re.findall(r"[^,;\s]+", value or "")
        for address in addresses:
            EmailValidator(f"{quoted(address)} is not an email address.".replace("%", "%%"))(address)
        return addresses


class CasinoForm(forms.ModelForm):
    cap = PoundsField(least=1, help_text=Casino._meta.get_field("cap").help_text)
    shifts = ShiftsField(help_text="One to a line: its name, then when it starts.")
    chips = ChipsField(help_text="The denominations, with spaces between.")
    banknotes = ChipsField(help_text="The same, for the notes in a drop box.")
    totp_roles = roles_field("Roles that must use an authenticator")
    flag_emails = AddressesField(label="Email new flags to", required=False)
    morning_emails = AddressesField(label="Email the morning report to", required=False)

    class Meta:
        model = Casino
        fields = (
            *("name", "time_zone", "currency", "cap", "day_starts", "shifts", "chips", "banknotes", "signing_limit"),
            *("check_every", "day_first", "abandon_after", "idle_minutes", "totp_roles", "false_alarm_years"),
            *(
                "rounds_to_a_void",
                "drop_hold_gap",
                "noted_drop_gap",
                "id_threshold",
                "little_play_from",
                "large_loss",
                "long_visit",
            ),
            *("comp_share", "keep_years", "flag_emails", "morning_emails", "morning_at"),
        )
        widgets = dict.fromkeys(("day_starts", "morning_at"), forms.TimeInput({"type": "time"}, format="%H:%M"))


class SetUpTask(Task):
    """Auditors read these pages; only an administrator's procedure call goes through."""

    duty = Duty.SEE_SET_UP

    def context(self) -> dict[str, Any]:
        return {"read_only": not self.staff.may(Duty.SET_UP)}


@page("set-up/casino/", "casino")
class CasinoSettings(SetUpTask, Change):
    title = "The casino"

    def form(self, **bound: Any) -> forms.BaseForm:
        shifts = dict(Shift.objects.values_list("name", "starts"))
        self.casino = Casino.get()
        return CasinoForm(instance=self.casino, initial={"shifts": shifts}, **bound)

    def doubts(self, data: dict[str, Any]) -> list[str]:
        present, cap = Casino.get(), data["cap"]
        too_large = [chip for chip in data["chips"] if chip > cap and chip not in present.chips]
        found = [f"A chip of {money(chip)} is worth more than the cap." for chip in too_large]
        if max(cap, present.cap) >= SLIP_OF_THE_FINGER * min(cap, present.cap):
            found.append(f"A cap of {money(cap)} is far from the present {money(present.cap)}.")
        if data["signing_limit"] >= SLIP_OF_THE_FINGER * present.signing_limit > 0:
            found.append(f"A signing limit of {money(data['signing_limit'])} is ten times the present one, or more.")
        return found

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        change_casino(self.casino, data["shifts"], by=self.staff, now=self.now)
        return self.done("The casino's settings are saved.", "casino")


@admin.register(Staff, site=site)
class AllStaff(Listing):
    duty = Duty.SEE_SET_UP
    title = "Staff"
    opens = "staff"
    tasks = [("Add a member of staff", "add_staff")]
    list_display = ["username", "first_name", "last_name", "role_names", "badge", "is_active", "last_login"]
    list_select_related = ["badge"]
    filters = {"is_active__exact": one_of("Active", [("1", "Yes"), ("0", "No")])}
    search_in = ["username", "first_name", "last_name"]
    search_hint = "A name"


class StaffForm(forms.ModelForm):
    roles = roles_field("Roles")
    new_password = forms.CharField(strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"}))

    class Meta:
        model = Staff
        fields = ("username", "first_name", "last_name", "roles", "is_superuser", "is_active")
        labels = {"is_superuser": "Administrator"}
        help_texts = {
            "username": "Rounds and signatures record it, so it cannot be changed later.",
            "is_superuser": "Sets up the casino, and has every role but the compliance officer's.",
            "is_active": "Staff are never deleted. Turn this off when they leave.",
        }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        if self.instance.pk:
            self.fields["username"].disabled = True
            password = self.fields["new_password"]
            password.required = False
            password.help_text = "Empty keeps the present one. A new one ends their sessions, token, PIN and lockout."

    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        if password:
            validate_password(password, Staff(username=self.cleaned_data.get("username", "")))
        return password


@page("set-up/staff/<int:pk>/", "staff")
class OneOfStaff(SetUpTask, Change):
    def load(self, pk: int) -> None:
        self.member = get_object_or_404(Staff, pk=pk)
        self.title = str(self.member)

    def buttons(self) -> list[Link]:
        removal = ("Remove their authenticator", "remove_authenticator", self.member.pk)
        return links(self.staff, removal) if self.member.pk and user_has_device(self.member) else []

    def form(self, **bound: Any) -> forms.BaseForm:
        return StaffForm(instance=self.member, **bound)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        save_staff(self.member, data["new_password"], by=self.staff, now=self.now)
        if self.member == self.staff:
            update_session_auth_hash(self.request, self.member)
        return self.done(f"{self.member} is saved.", "casino_staff_changelist")


@page("set-up/staff/add/", "add_staff")
class AddStaff(OneOfStaff):
    duty = Duty.SET_UP

    def load(self) -> None:  # type: ignore[override]
        self.member, self.title = Staff(), "Add a member of staff"


@page("set-up/staff/<int:pk>/remove-authenticator/", "remove_authenticator")
class RemoveAuthenticator(Task):
    duty = Duty.SET_UP
    explanation = "They are signed out everywhere, and sign in with their password alone until they set up another."
    submit = "Remove it"

    def load(self, pk: int) -> None:
        self.member = get_object_or_404(Staff, pk=pk)
        self.title = f"Remove the authenticator of {self.member}"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        remove_authenticator(self.member, by=self.staff, now=self.now)
        return self.done("Removed.", "staff", self.member.pk)
