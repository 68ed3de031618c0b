from django.db import models


class Run(models.Model):
    """One reconciliation of one table."""

    table = models.ForeignKey("ledger.Table", models.CASCADE, related_name="runs", db_index=False)
    started_at = models.DateTimeField()
    seconds = models.FloatField()
    covered = models.CharField(max_length=200)
    findings = models.PositiveIntegerField()
    failure = models.TextField(blank=True)

    class Meta:
        verbose_name = "reconciliation run"
        ordering = ["-id"]
        indexes = [
            models.Index(fields=["table", "-id"]),
            models.Index(fields=["started_at"], condition=~models.Q(failure=""), name="failed_runs"),
        ]

    def __str__(self) -> str:
        return f"{self.table}: {self.covered}"


class Summons(models.Model):
    """Something has happened at this table that should not wait for its next hourly run."""

    table = models.OneToOneField("ledger.Table", models.CASCADE, primary_key=True, related_name="summons")
    entry = models.BigIntegerField(help_text="The last entry that called for it.")

    def __str__(self) -> str:
        return str(self.table)
