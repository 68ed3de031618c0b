from django.contrib.postgres.fields import ArrayField
from django.db import models

from casino.staff.roles import Duty


class Approval(models.Model):
    """A proposal and the signatures that it needs. PostgreSQL refuses any change to its terms."""

    class State(models.TextChoices):
        WAITING = "waiting"
        APPROVED = "approved"
        REFUSED = "refused"
        LAPSED = "lapsed"

    kind = models.CharField(max_length=30)
    subject = models.CharField(max_length=200, help_text="Only one approval at a time may wait for a subject.")
    title = models.TextField()
    terms = models.JSONField()
    asked_by = models.ForeignKey("casino.Staff", models.PROTECT, null=True, related_name="+")
    asked_at = models.DateTimeField()
    barred = ArrayField(models.CharField(max_length=150), help_text="Who asked, dealt, drafted or has signed.")
    awaits = ArrayField(models.CharField(max_length=20, choices=Duty.choices))
    state = models.CharField(max_length=10, choices=State.choices, default=State.WAITING)
    decided_by = models.ForeignKey("casino.Staff", models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    reason = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=[field]) for field in ("subject", "kind", "decided_at")]
        constraints = [
            models.UniqueConstraint(
                fields=["subject"], condition=models.Q(state="waiting"), name="one_waiting_approval"
            )
        ]

    def __str__(self) -> str:
        return self.title


class Signature(models.Model):
    approval = models.ForeignKey(Approval, models.PROTECT, related_name="signatures")
    duty = models.CharField(max_length=20, choices=Duty.choices)
    by = models.ForeignKey("casino.Staff", models.PROTECT, related_name="+")
    at = models.DateTimeField()
    by_badge = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["approval", "by"], name="one_signature_each")]

    def __str__(self) -> str:
        return f"{self.by}"
