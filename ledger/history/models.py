from typing import Any

from django.db import models
from msgspec.structs import asdict

from casino.fields import PenceField
from ledger.journal.events import PastCounted
from ledger.journal.models import Booked, entry_link


class Intake(models.Model):
    """One import of counts or meters, so that a wrong file can be taken back whole."""

    kind = models.CharField(max_length=10)
    name = models.CharField("file", max_length=255)
    rows = models.PositiveIntegerField(default=0)
    by = models.CharField(max_length=200)
    at = models.DateTimeField()
    taken_back_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class PastCount(Booked):
    """A table's day, as an earlier system counted it."""

    stands_for = PastCounted

    entry = entry_link(primary_key=True)
    table = models.ForeignKey("ledger.Table", models.PROTECT, related_name="past_counts", db_index=False)
    intake = models.ForeignKey(Intake, models.PROTECT, related_name="counts")
    gaming_day = models.DateField()
    game = models.CharField(max_length=60)
    drop = PenceField()
    win = PenceField()

    class Meta:
        indexes = [models.Index(fields=["table", "gaming_day"])]

    def __str__(self) -> str:
        return f"{self.table}, {self.gaming_day:%-d %b %Y}"

    @staticmethod
    def facts(event: PastCounted) -> dict[str, Any]:
        return asdict(event)
