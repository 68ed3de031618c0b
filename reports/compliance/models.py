from django.db import models

from casino.fields import PenceField


class Case(models.Model):
    class Kind(models.TextChoices):
        THRESHOLD = "threshold"
        STRUCTURING = "structuring"
        LITTLE_PLAY = "little_play", "Little play"
        BARRED = "barred"
        SAFER_GAMBLING = "safer_gambling", "Safer gambling"

    class State(models.TextChoices):
        OPEN = "open"
        TAKEN = "taken"
        CLOSED = "closed"

    kind = models.CharField(max_length=20, choices=Kind.choices)
    player = models.ForeignKey("ledger.Player", models.PROTECT, null=True, related_name="+")
    cause = models.TextField(help_text="What tells it from the others of its kind and day.")
    day = models.DateField(db_index=True)
    table = models.ForeignKey("ledger.Table", models.PROTECT, null=True, related_name="+", db_index=False)
    amount = PenceField(null=True)
    reason = models.TextField()
    opened_at = models.DateTimeField()
    state = models.CharField(max_length=10, choices=State.choices, default=State.OPEN, db_index=True)
    owner = models.CharField(max_length=150, blank=True)
    finding = models.TextField(blank=True)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["kind", "day", "cause"], name="one_case_to_a_cause")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.player or 'an unnamed player'}"


class CaseNote(models.Model):
    """A case's own trail."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="notes")
    who = models.CharField(max_length=150)
    at = models.DateTimeField()
    text = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Note by {self.who}"
