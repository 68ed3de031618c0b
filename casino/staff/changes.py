"""Setting up staff and their keys."""

from datetime import datetime

from axes.utils import reset
from django.db import transaction
from django.db.models import F
from django.dispatch import Signal
from django_otp.plugins.otp_totp.models import TOTPDevice

from casino.models import Badge, Staff
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from casino.tokens import new_token

_ON_THE_TRAIL = ("username", "first_name", "last_name", "roles", "is_superuser", "is_active")

leaving_tables = Signal()  # `staff` may deal no more where they are signed in


@transaction.atomic
def save_staff(staff: Staff, password: str, *, by: Staff, now: datetime) -> None:
    """Add or change someone. Whatever they may no longer do ends now, and does not come back with the role."""
    by.require(Duty.SET_UP)
    if staff == by and not (staff.is_active and staff.is_superuser):
        raise Conflict("own_account", "Another administrator must take away your own access.")
    before = Staff.objects.filter(pk=staff.pk).select_for_update(no_key=True).values(*_ON_THE_TRAIL).first()
    after = {field: getattr(staff, field) for field in _ON_THE_TRAIL}
    if password:
        staff.set_password(password)
        after["password"] = "changed"
    if after == before:
        return
    staff.save(update_fields=list(after) if before else None)
    trail.record(
        "Staff changed" if before else "Staff added", staff.username, by=by, now=now, before=before, after=after
    )
    if before and (password or not staff.is_active):
        shut_out(staff, by=by, now=now)
    if not staff.may(Duty.AUDIT):
        _revoke_token(staff, by=by, now=now)
    if not staff.may(Duty.DEAL):
        leaving_tables.send(Staff, staff=staff, by=by, now=now)


@transaction.atomic
def shut_out(staff: Staff, *, by: Staff | str, now: datetime) -> None:
    """End all that their old password or phone had opened: sessions, token, PIN and tables. Also any lockout."""
    Staff.objects.filter(pk=staff.pk).update(shut_outs=F("shut_outs") + 1)
    staff.refresh_from_db(fields=["shut_outs"])
    reset(username=staff.username)
    badge = Badge.objects.filter(staff=staff)
    if staff.is_active:
        badge.update(pin_digest="")
    else:
        badge.delete()  # its number may go to someone else
    _revoke_token(staff, by=by, now=now)
    leaving_tables.send(Staff, staff=staff, by=by, now=now)


def _revoke_token(staff: Staff, *, by: Staff | str, now: datetime) -> None:
    staff.token_digest = ""
    if Staff.objects.filter(pk=staff.pk).exclude(token_digest="").update(token_digest=""):
        trail.record("Token revoked", staff.username, by=by, now=now)


@transaction.atomic
def confirm_authenticator(staff: Staff, code: str, *, now: datetime) -> None:
    device = TOTPDevice.objects.select_for_update().filter(user=staff, confirmed=False).first()
    if device is None or not device.verify_token(code.replace(" ", "")):
        raise Refused("bad_code", "That is not the code that the authenticator shows now.", field="code")
    device.confirmed = True
    device.save()
    trail.record("Authenticator added", staff.username, by=staff, now=now)


@transaction.atomic
def remove_authenticator(staff: Staff, *, by: Staff, now: datetime) -> None:
    """For a lost phone."""
    by.require(Duty.SET_UP)
    if TOTPDevice.objects.filter(user=staff).delete()[0]:
        trail.record("Authenticator removed", staff.username, by=by, now=now)
        shut_out(staff, by=by, now=now)


@transaction.atomic
def replace_token(staff: Staff, *, revoke: bool, now: datetime) -> str:
    """One's own token for the reports API. Any earlier one stops working."""
    staff.require(Duty.AUDIT)
    token, digest = ("", "") if revoke else new_token()
    Staff.objects.filter(pk=staff.pk).update(token_digest=digest)
    trail.record("Token revoked" if revoke else "Token issued", staff.username, by=staff, now=now)
    return token
