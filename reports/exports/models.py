from django.db import models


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
    failure = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.report}-{self.filed_for or self.pk}.{self.format}"


class ExportPart(models.Model):
    """The content, in pieces, so that any web process can stream it in little memory."""

    export = models.ForeignKey(Export, models.CASCADE, related_name="parts")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of {self.export}"
