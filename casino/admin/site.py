"""The admin site: who gets in, for how long, and in the casino's own time and money."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.forms import AuthenticationForm
from django.db import InterfaceError, OperationalError, connection, transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.response import SimpleTemplateResponse
from django.urls import URLPattern, URLResolver
from django.utils import timezone
from unfold.sites import UnfoldAdminSite
from unfold.widgets import UnfoldAdminPasswordWidget, UnfoldAdminTextInputWidget

from casino.models import Casino, Staff
from casino.refusals import Forbidden, Refused
from casino.staff.sign_ins import identify, lacks_authenticator
from casino.templatetags.pit import currency_symbol
from casino.wording import count

View = Callable[..., HttpResponse]

LAST_ACTIVE = "last_active"
REFRESH_HEADER = "X-Pitbook-Refresh"  # a page that refreshes itself is no sign that anyone is there
# Django's and Unfold's own ways to search and to reach any row, which no page here uses.
_UNUSED = ("search", "autocomplete", "view_on_site", "password_change_done")


def staff_of(request: HttpRequest) -> Staff:
    return cast(Staff, request.user)


class SignInForm(AuthenticationForm):
    code = forms.CharField(
        label="Authenticator code, if you have one",
        required=False,
        max_length=20,
        widget=UnfoldAdminTextInputWidget({"autocomplete": "one-time-code", "inputmode": "numeric"}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget = UnfoldAdminTextInputWidget({"autofocus": True, "autocapitalize": "none"})
        self.fields["password"].widget = UnfoldAdminPasswordWidget()

    def clean(self) -> dict[str, Any]:
        if self.request and not self.errors:
            try:
                self.user_cache = identify(self.request, **self.cleaned_data)
            except Refused as refusal:
                raise forms.ValidationError(refusal.message) from None
            self.request.session[LAST_ACTIVE] = time.time()
        return self.cleaned_data


class PitbookSite(UnfoldAdminSite):
    login_form = SignInForm
    login_template = "casino/sign_in.html"
    final_catch_all_view = False

    def __init__(self) -> None:
        super().__init__(name="admin")
        self.pages: list[URLPattern] = []
        self.disable_action("delete_selected")

    def get_urls(self) -> list[URLPattern | URLResolver]:
        return [*self.pages, *(route for route in super().get_urls() if getattr(route, "name", "") not in _UNUSED)]

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        with transaction.atomic():  # an authenticator's code is spent only by a sign-in that went through
            response: HttpResponse = super().login(request, extra_context)
        return response

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_active

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """The sidebar has a menu of its own, and Django would make this one for every page too."""
        return []

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:index")

    def admin_view(self, view: View, cacheable: bool = False) -> View:
        protected = super().admin_view(view, cacheable)

        @wraps(protected)
        def in_the_casino(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            try:
                if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
                    raise Http404
                casino = Casino.get()
                currency_symbol.set(casino.symbol)
                with timezone.override(casino.calendar.zone):
                    response = _check_session(request, casino) or protected(request, *args, **kwargs)
                    return response.render() if isinstance(response, SimpleTemplateResponse) else response
            except Forbidden as refusal:
                return render(request, "403.html", {"exception": refusal.message}, status=403)
            except (OperationalError, InterfaceError):
                connection.close_if_unusable_or_obsolete()
                return HttpResponse(_BUSY, status=503, headers={"Retry-After": "1"}, content_type="text/plain")

        return in_the_casino


_BUSY = "The database is down or busy. Go back and try again in a moment."


def _check_session(request: HttpRequest, casino: Casino) -> HttpResponse | None:
    if not isinstance(request.user, Staff):
        return None
    if time.time() - request.session.get(LAST_ACTIVE, time.time()) > 60 * casino.idle_minutes:
        logout(request)
        messages.info(request, f"You were signed out after {count(casino.idle_minutes, 'idle minute')}.")
        return None
    if REFRESH_HEADER not in request.headers:
        request.session[LAST_ACTIVE] = time.time()
    here = request.resolver_match.url_name if request.resolver_match else None
    if here not in ("authenticator", "logout") and lacks_authenticator(request.user, casino):
        return redirect("admin:authenticator")
    return None


site = PitbookSite()
