"""Proving who someone is, at the admin or at a table, and putting each attempt on the trail."""

from typing import Any

from axes.handlers.proxy import AxesProxyHandler
from axes.utils import reset
from django.conf import settings
from django.contrib.auth import authenticate, user_logged_in, user_logged_out, user_login_failed
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django_otp import match_token, user_has_device

from casino import sql
from casino.models import Casino, Staff
from casino.refusals import Forbidden, printable
from casino.staff import trail


def identify(request: HttpRequest, username: str, password: str, code: str) -> Staff:
    """Check a password and, for someone with an authenticator, its code. Either mistake counts towards lockout."""
    # Until the sign-in commits, so that a reset either comes first or ends it.
    sql.execute("SELECT FROM casino_staff WHERE username = %s FOR NO KEY UPDATE", [username])
    credentials = {"username": username}
    if not AxesProxyHandler.is_allowed(request, credentials):
        minutes = settings.AXES_COOLOFF_TIME.seconds // 60
        raise Forbidden("locked_out", f"There have been too many failed sign-ins. Try again in {minutes} minutes.")
    staff = authenticate(request, username=username, password=password)
    if not isinstance(staff, Staff):
        raise Forbidden("bad_sign_in", "The username or password is wrong.")
    if user_has_device(staff) and not match_token(staff, code.replace(" ", "")):
        user_login_failed.send(__name__, credentials=credentials, request=request)
        raise Forbidden("bad_code", "The authenticator's code is missing, wrong or already used.", field="code")
    reset(username=username)
    return staff


def name_to_count(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    """What a failure is stored under. A name that is nobody's may be a password, yet must lock out like any other."""
    name = (credentials or request.POST).get("username", "")
    return name if _is_staff(name) else salted_hmac(__name__, name, algorithm="sha256").hexdigest()


def lacks_authenticator(staff: Staff, casino: Casino) -> bool:
    """An administrator can do what any role can, and so needs one as soon as any role does."""
    required = casino.totp_roles and (staff.is_superuser or {*staff.roles} & {*casino.totp_roles})
    return bool(required) and not user_has_device(staff)


def require_authenticator(staff: Staff) -> None:
    """For someone who signs at a terminal, where there is no page to send them to."""
    if lacks_authenticator(staff, Casino.get()):
        raise Forbidden("no_authenticator", "Your role needs an authenticator. Set one up in the admin first.")


@receiver(user_logged_in)
def signed_in(user: Staff, request: HttpRequest, **_: Any) -> None:
    trail.record(trail.SIGNED_IN, user.username, by=user, now=timezone.now(), after=_origin(request))


@receiver(user_logged_out)
def signed_out(user: Staff | None, **_: Any) -> None:
    if user:
        trail.record("Signed out", user.username, by=user, now=timezone.now())


@receiver(user_login_failed)
def failed(credentials: dict[str, str], request: HttpRequest | None = None, **_: Any) -> None:
    # A password typed into the wrong box must not end up on a trail that nobody can erase.
    username = credentials.get("username", "")
    who = username if _is_staff(username) else "unknown name"
    trail.record("Sign-in failed", who, by=who, now=timezone.now(), after=_origin(request))


def _is_staff(username: str) -> bool:
    return Staff.objects.filter(username=username).exists()


def _origin(request: HttpRequest | None) -> dict[str, str]:
    return {"address": printable(request.META.get("REMOTE_ADDR", ""))} if request else {}
