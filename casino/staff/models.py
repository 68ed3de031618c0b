from typing import Any

from django.contrib.auth.models import AbstractUser
from django.contrib.postgres.fields import ArrayField
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models, transaction
from django.utils.crypto import salted_hmac

from casino import sql
from casino.codes import find_code
from casino.refusals import Conflict, Forbidden
from casino.staff.roles import BY_ROLE_ALONE, DUTIES, Duty, Role


class Staff(AbstractUser):
    roles = ArrayField(models.CharField(max_length=20, choices=Role.choices), default=list, blank=True)
    token_digest = models.CharField(max_length=64, blank=True, editable=False)  # for the reports API
    shut_outs = models.PositiveIntegerField(default=0, editable=False)  # each one ends every session before it

    REQUIRED_FIELDS = []

    class Meta:
        verbose_name = "member of staff"
        verbose_name_plural = "staff"
        ordering = ["username"]

    def __str__(self) -> str:
        return self.get_full_name() or self.username

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        """Not a constraint, as an older casino may already have both `pat` and `Pat`."""
        if self._state.adding:
            sql.lock(sql.Lock.USERNAMES)
            if taken := find_code(self.username, Staff.objects.values_list("username", flat=True)):
                raise Conflict("name_taken", f"There is already a member of staff {taken}.", field="username")
        super().save(*args, **kwargs)

    def get_session_auth_hash(self) -> str:
        usual = super().get_session_auth_hash()
        return salted_hmac(usual, str(self.shut_outs), algorithm="sha256").hexdigest() if self.shut_outs else usual

    @property
    def role_names(self) -> str:
        return ", ".join(["Administrator"] * self.is_superuser + [Role(role).label for role in self.roles])

    def may(self, duty: Duty) -> bool:
        as_administrator = self.is_superuser and duty not in BY_ROLE_ALONE
        return self.is_active and (as_administrator or any(duty in DUTIES[role] for role in self.roles))

    def require(self, duty: Duty, to: str = "") -> None:
        """`to` says what they were doing, where the duty's own label would not."""
        if not self.may(duty):
            raise Forbidden("not_your_role", f"{self} may not {to or duty.label}.")


class Badge(models.Model):
    """A number and a PIN, for signing on someone else's screen. It opens no page of the admin."""

    staff = models.OneToOneField(Staff, models.CASCADE, primary_key=True, related_name="badge")
    number = models.CharField(max_length=12, unique=True)
    pin_digest = models.CharField(max_length=64, blank=True)
    failures = models.PositiveSmallIntegerField(default=0)
    locked_until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.number


class TrailEntry(models.Model):
    """One change of set-up, sign-in, approval or export. PostgreSQL refuses to alter or delete it."""

    at = models.DateTimeField(db_index=True)
    who = models.CharField(max_length=200)
    action = models.CharField(max_length=60)
    subject = models.TextField()
    before = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    after = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    class Meta:
        verbose_name_plural = "trail"
        ordering = ["-at", "-id"]

    def __str__(self) -> str:
        return f"{self.action}: {self.subject}"
