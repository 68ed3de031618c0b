"""Setting up the casino and its staff."""

import re
from datetime import time
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.password_validation import validate_password
from django.contrib.postgres.forms import SimpleArrayField
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casino.admin.pages import Link, Listing, Task, links, page
from casino.admin.site import site
from casino.fields import PoundsField
from casino.models import Casino, Shift, Staff
from casino.set_up import change_casino
from casino.staff.changes import remove_authenticator, save_staff
from casino.staff.roles import Duty, Role


def roles_field(label: str) -> forms.Field:
    return forms.MultipleChoiceField(
        label=label, choices=Role.choices, required=False, widget=forms.CheckboxSelectMultiple
    )


class CasinoForm(forms.ModelForm):
    shifts = forms.CharField(
        widget=forms.Textarea({"rows": 3}), help_text="One to a line: its name, then when it starts."
    )
    chips = SimpleArrayField(PoundsField(least=1), max_length=12, help_text="The denominations, with commas between.")
    totp_roles = roles_field("Roles that must use an authenticator")
    flag_emails = SimpleArrayField(forms.EmailField(), label="Email new flags to", required=False)

    class Meta:
        model = Casino
        fields = (
            *("name", "time_zone", "currency", "cap", "day_starts", "shifts", "chips", "day_first", "abandon_after"),
            *("idle_minutes", "totp_roles", "false_alarm_years", "drop_hold_gap", "flag_emails"),
        )
        widgets = {"day_starts": forms.TimeInput({"type": "time"}, format="%H:%M")}

    def clean_chips(self) -> list[int]:
        return sorted(set(self.cleaned_data["chips"]))

    def clean_shifts(self) -> dict[str, time]:
        shifts: dict[str, time] = {}
        for line in filter(None, map(str.strip, self.cleaned_data["shifts"].splitlines())):
            found = re.fullmatch(r"(.{1,30}?)\s+([01]?[0-9]|2[0-3]):([0-5][0-9])", line)
            if not found:
                raise forms.ValidationError(f"“{line}” is not a name and a time, like “Swing 14:00”.")
            if found[1] in shifts or (starts := time(int(found[2]), int(found[3]))) in shifts.values():
                raise forms.ValidationError(f"“{line}” repeats the name or the time of another shift.")
            shifts[found[1]] = starts
        return shifts


class SetUpTask(Task):
    """Auditors read these pages; only an administrator's procedure call goes through."""

    duty = Duty.SEE_SET_UP

    def context(self) -> dict[str, Any]:
        return {"read_only": not self.staff.may(Duty.SET_UP)}


@page("set-up/casino/", "casino")
class CasinoSettings(SetUpTask):
    title = "The casino"

    def form(self, **bound: Any) -> forms.BaseForm:
        shifts = "\n".join(f"{shift.name} {shift.starts:%H:%M}" for shift in Shift.objects.all())
        self.casino = Casino.get()
        return CasinoForm(instance=self.casino, initial={"shifts": shifts}, **bound)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        change_casino(self.casino, data["shifts"], by=self.staff, now=self.now)
        return self.done("The casino's settings are saved.", "casino")


@admin.register(Staff, site=site)
class AllStaff(Listing):
    duty = Duty.SEE_SET_UP
    title = "Staff"
    opens = "staff"
    tasks = [("Add a member of staff", "add_staff")]
    list_display = ["username", "first_name", "last_name", "role_names", "is_active", "last_login"]
    list_filter = ["is_active"]
    search_fields = ["username", "first_name", "last_name"]


class StaffForm(forms.ModelForm):
    roles = roles_field("Roles")
    new_password = forms.CharField(strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"}))

    class Meta:
        model = Staff
        fields = ("username", "first_name", "last_name", "roles", "is_superuser", "is_active")
        labels = {"is_superuser": "Administrator"}
        help_texts = {
            "username": "Rounds and signatures record it, so it cannot be changed later.",
            "is_superuser": "Sets up the casino and may do what any role may, but never approves their own.",
            "is_active": "Staff are never deleted. Turn this off when they leave.",
        }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        if self.instance.pk:
            self.fields["username"].disabled = True
            self.fields["new_password"].required = False
            self.fields["new_password"].help_text = "Empty keeps the present one. A new one also ends a lockout."

    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        if password:
            validate_password(password, Staff(username=self.cleaned_data.get("username", "")))
        return password


@page("set-up/staff/<int:pk>/", "staff")
class OneOfStaff(SetUpTask):
    def load(self, pk: int) -> None:
        self.member = get_object_or_404(Staff, pk=pk)
        self.title = str(self.member)

    def buttons(self) -> list[Link]:
        return links(self.staff, ("Remove their authenticator", "remove_authenticator", self.member.pk))

    def form(self, **bound: Any) -> forms.BaseForm:
        return StaffForm(instance=self.member, **bound)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        save_staff(self.member, data["new_password"], by=self.staff, now=self.now)
        return self.done(f"{self.member} is saved.", "casino_staff_changelist")


@page("set-up/staff/add/", "add_staff")
class AddStaff(OneOfStaff):
    duty = Duty.SET_UP

    def load(self) -> None:  # type: ignore[override]
        self.member, self.title = Staff(), "Add a member of staff"

    def buttons(self) -> list[Link]:
        return []


@page("set-up/staff/<int:pk>/remove-authenticator/", "remove_authenticator")
class RemoveAuthenticator(Task):
    duty = Duty.SET_UP
    explanation = "They sign in with their password alone, until they set up another."
    submit = "Remove it"

    def load(self, pk: int) -> None:
        self.member = get_object_or_404(Staff, pk=pk)
        self.title = f"Remove the authenticator of {self.member}"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        remove_authenticator(self.member, by=self.staff, now=self.now)
        return self.done("Removed.", "staff", self.member.pk)
