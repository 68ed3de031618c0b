import re
from collections.abc import Iterator
from datetime import date

import msgspec
from django.db import models

from casino.days.calendar import Period
from reports.definitions.report import Filters


class Export(models.Model):
    """Every export, with who made it and its SHA-256. One that a job makes also keeps its content."""

    class State(models.TextChoices):
        WAITING = "waiting"
        READY = "ready"
        DELIVERED = "delivered", "Handed over"  # at once, so no copy is kept
        EXPIRED = "expired"
        FAILED = "failed"

    report = models.CharField(max_length=30)
    format = models.CharField(max_length=10)
    filters = models.JSONField()
    who = models.CharField(max_length=200)
    asked_at = models.DateTimeField()
    filed_for = models.DateField(null=True, db_index=True, help_text="The closed gaming day that it is kept for.")
    state = models.CharField(max_length=10, choices=State.choices, default=State.WAITING, db_index=True)
    rows = models.BigIntegerField(default=0)
    expected_rows = models.BigIntegerField(default=0)
    attempts = models.SmallIntegerField(default=0)
    size = models.BigIntegerField(default=0)
    sha256 = models.CharField("SHA-256", max_length=64, blank=True)
    is_final = models.BooleanField(null=True, help_text="Empty for a report that does not say.")
    failure = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        """Its file name. A day's report is filed only once, so that needs no number."""
        chosen, number = self.chosen, "" if self.filed_for or not self.pk else f"no{self.pk}"
        parts = (self.report, _days_in_a_name(chosen.period), _fit_for_a_name(chosen.table), chosen.game, number)
        return f"{'-'.join(filter(None, parts))}{'-not-final' * (self.is_final is False)}.{self.format}"

    @property
    def chosen(self) -> Filters:
        return msgspec.convert(self.filters, Filters)


class ExportPart(models.Model):
    """The content, in pieces, so that any web process can stream it in little memory."""

    export = models.ForeignKey(Export, models.CASCADE, related_name="parts")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of {self.export}"


def content_of(export: Export) -> Iterator[bytes]:
    for part in list(export.parts.order_by("id").values_list("id", flat=True)):
        yield bytes(ExportPart.objects.get(pk=part).content)


def _days_in_a_name(period: Period) -> str:
    first, last = period.days
    if first == date.min:
        return "all-time" if last == date.max else f"up-to-{last}"
    if last == date.max:
        return f"from-{first}"
    return str(first) if first == last else f"{first}-to-{last}"


def _fit_for_a_name(code: str) -> str:
    """Its letters and digits, and few enough of them that a whole name stays under a file system's 255 bytes."""
    return code and ("-".join(re.findall(r"\w+", code))[:32] or "table")
