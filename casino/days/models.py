from django.db import models


class Shift(models.Model):
    name = models.CharField(max_length=30, unique=True)
    starts = models.TimeField(unique=True, help_text="Local time. It runs until the next shift starts.")

    class Meta:
        ordering = ["starts"]

    def __str__(self) -> str:
        return self.name


class ClosedDay(models.Model):
    """A gaming day whose accounts, with those of every day before it, can no longer change."""

    day = models.DateField(primary_key=True)
    closed_by = models.ForeignKey("casino.Staff", models.PROTECT, related_name="+")
    closed_at = models.DateTimeField()

    class Meta:
        ordering = ["-day"]

    def __str__(self) -> str:
        return f"{self.day:%-d %b %Y}"
