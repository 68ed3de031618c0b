"""One's own account."""

from base64 import b32encode
from typing import Any

import segno
from django import forms
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django_otp.plugins.otp_totp.models import TOTPDevice

from casino.admin import pages
from casino.admin.pages import Task, page
from casino.models import Staff
from casino.staff import trail
from casino.staff.changes import confirm_authenticator, replace_token, shut_out
from casino.staff.roles import Duty


def links(request: HttpRequest) -> list[dict[str, str]]:
    if not isinstance(request.user, Staff):
        return []
    own = [
        ("Password", "password_change"),
        ("Badge and PIN", "badge"),
        ("Authenticator", "authenticator"),
        ("Reports API token", "token"),
    ]
    return [{"title": link.label, "link": link.url} for link in pages.links(request.user, *own)]


@page("password_change/", "password_change")
class Password(Task):
    duty = None
    title = submit = "Change my password"
    explanation = "This signs you out of every other browser and any table, and ends any PIN or token that you have."

    def form(self, **bound: Any) -> forms.BaseForm:
        return PasswordChangeForm(self.staff, **bound)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        self.staff.set_password(data["new_password1"])
        self.staff.save(update_fields=["password"])
        trail.record("Password changed", self.staff.username, by=self.staff, now=self.now)
        shut_out(self.staff, by=self.staff, now=self.now)
        update_session_auth_hash(self.request, self.staff)
        return self.done("Your password is changed.", "index")


class CodeForm(forms.Form):
    code = forms.CharField(max_length=20, widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "off"}))


@page("account/authenticator/", "authenticator")
class Authenticator(Task):
    duty = None
    title = "My authenticator"
    template = "casino/authenticator.html"
    form_class = CodeForm
    submit = "Turn it on"

    def context(self) -> dict[str, Any]:
        device = TOTPDevice.objects.filter(user=self.staff).order_by("-confirmed", "id").first()
        device = device or TOTPDevice.objects.create(user=self.staff, name="Authenticator", confirmed=False)
        if device.confirmed:
            return {"is_on": True}
        return {
            "picture": segno.make(device.config_url).svg_data_uri(scale=4),
            "key": b32encode(device.bin_key).decode(),
        }

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        confirm_authenticator(self.staff, data["code"], now=self.now)
        return self.done("From now on you sign in with a code from your authenticator too.", "index")


class TokenForm(forms.Form):
    revoke = forms.BooleanField(required=False, label="Only revoke my token, and make no new one")


@page("account/token/", "token")
class Token(Task):
    duty = Duty.AUDIT
    title = "My token for the reports API"
    explanation = "A new token takes the place of your last one, and is shown once."
    form_class = TokenForm
    submit = "Replace my token"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        token = replace_token(self.staff, revoke=data["revoke"], now=self.now)
        return self.reveal("casino/token.html", token=token) if token else self.done("Revoked.", "index")
