"""Setting up staff and their keys."""

from datetime import datetime

from axes.utils import reset
from django.db import transaction
from django_otp.plugins.otp_totp.models import TOTPDevice

from casino.models import Staff
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from casino.tokens import new_token

_ON_THE_TRAIL = ("username", "first_name", "last_name", "roles", "is_superuser", "is_active")


@transaction.atomic
def save_staff(staff: Staff, password: str, *, by: Staff, now: datetime) -> None:
    """Add or change someone. A new password also ends any lockout."""
    by.require(Duty.SET_UP)
    if staff == by and not (staff.is_active and staff.is_superuser):
        raise Conflict("own_account", "Another administrator must take away your own access.")
    before = Staff.objects.filter(pk=staff.pk).select_for_update(no_key=True).values(*_ON_THE_TRAIL).first()
    after = {field: getattr(staff, field) for field in _ON_THE_TRAIL}
    if password:
        staff.set_password(password)
        reset(username=staff.username)
        after["password"] = "changed"
    staff.save()
    trail.record(
        "Staff changed" if before else "Staff added", staff.username, by=by, now=now, before=before, after=after
    )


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
    TOTPDevice.objects.filter(user=staff).delete()
    trail.record("Authenticator removed", staff.username, by=by, now=now)


@transaction.atomic
def replace_token(staff: Staff, *, revoke: bool, now: datetime) -> str:
    """One's own token for the reports API. Any earlier one stops working."""
    staff.require(Duty.AUDIT)
    token, digest = ("", "") if revoke else new_token()
    Staff.objects.filter(pk=staff.pk).update(token_digest=digest)
    trail.record("Token revoked" if revoke else "Token issued", staff.username, by=staff, now=now)
    return token
