"""Badges and PINs. Wrong PINs lock the badge, and never its owner's password."""

from datetime import datetime, timedelta

from django.db import IntegrityError, transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from casino.models import Badge, Staff
from casino.refusals import Conflict, Forbidden, Refused
from casino.staff import trail
from casino.staff.sign_ins import require_authenticator

TRIES = 5
LOCKED_FOR = timedelta(minutes=15)


@transaction.atomic
def set_badge(staff: Staff, number: str, pin: str, *, now: datetime) -> None:
    """One's own. It also ends a lockout."""
    if not (_is_digits(number) and len(number) <= 12):
        raise Refused("bad_badge", "A badge number is up to twelve digits.", field="number")
    if not (_is_digits(pin) and 4 <= len(pin) <= 8):
        raise Refused("bad_pin", "A PIN is four to eight digits.", field="pin")
    if len(set(pin)) == 1 or pin in "01234567890" or pin in "09876543210" or _plain(pin) == _plain(number):
        raise Refused("bad_pin", "That PIN is too easy to guess.", field="pin")
    fresh = {"number": _plain(number), "pin_digest": _digest(staff, pin), "failures": 0, "locked_until": None}
    try:
        with transaction.atomic():
            Badge.objects.update_or_create(staff=staff, defaults=fresh)
    except IntegrityError:
        raise Conflict("badge_taken", "Someone else has that badge number.", field="number") from None
    trail.record("PIN set", staff.username, by=staff, now=now, after={"badge": _plain(number)})


def holder_of(number: str, pin: str, *, now: datetime) -> Staff:
    """Call it outside the work that it signs for, so that a wrong PIN is counted even though that is refused."""
    with transaction.atomic():
        badge = Badge.objects.select_for_update().filter(number=_plain(number)).first()
        if badge and badge.locked_until and now < badge.locked_until:
            cause = f"Badge {badge} has had too many wrong PINs. Its owner can wait, or sign in and set a new one."
            raise Forbidden("badge_locked", cause)
        is_right = bool(badge and constant_time_compare(badge.pin_digest, _digest(badge.staff, pin)))
        if badge and (badge.failures or not is_right):
            _note_attempt(badge, is_right, now)
    if not (badge and is_right and badge.staff.is_active):
        raise Forbidden("bad_badge", "The badge number or the PIN is wrong.")
    require_authenticator(badge.staff)
    return badge.staff


def _note_attempt(badge: Badge, is_right: bool, now: datetime) -> None:
    badge.failures = 0 if is_right else badge.failures + 1
    if not is_right:
        trail.record("Wrong PIN", badge.staff.username, by=badge.staff, now=now)
    if badge.failures >= TRIES:
        badge.failures, badge.locked_until = 0, now + LOCKED_FOR
    badge.save()


def _digest(staff: Staff, pin: str) -> str:
    """No slow hash could protect so few digits, so it is keyed with a secret that the database does not hold."""
    return salted_hmac(__name__, f"{staff.pk} {pin}", algorithm="sha256").hexdigest()


def _is_digits(text: str) -> bool:
    return text.isascii() and text.isdecimal()


def _plain(number: str) -> str:
    return number.strip().lstrip("0") or "0"
