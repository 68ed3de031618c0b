"""Rows are only ever added to these, so they are their own history."""

from datetime import date

from django.db import models

from casino.days.calendar import Period


class Coding(models.Model):
    """How one account goes into the casino's general ledger."""

    class Type(models.TextChoices):
        ASSET = "Asset"
        LIABILITY = "Liability"
        EQUITY = "Equity"
        INCOME = "Income"
        EXPENSE = "Expense"

    account = models.CharField(max_length=40)
    type = models.CharField(max_length=10, choices=Type.choices)
    code = models.CharField(max_length=10, blank=True)
    tax_rate = models.CharField(max_length=50)
    from_day = models.DateField(default=date.min, help_text="Earlier days keep the code that they were exported with.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.account} as {self.code}"


class RatesFile(models.Model):
    """The latest is in use."""

    source = models.TextField(blank=True, help_text="Empty where the casino has no duty.")
    is_shipped = models.BooleanField(default=False, help_text="It follows the file that each release brings.")
    by = models.CharField(max_length=200)
    at = models.DateTimeField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return "The rates of duty"


class ClosedMonth(models.Model):
    month = models.DateField(primary_key=True, help_text="Its first day.")
    approval = models.OneToOneField("casino.Approval", models.PROTECT, related_name="+")
    pack = models.OneToOneField("reports.Export", models.PROTECT, related_name="+")
    duty = models.BigIntegerField(help_text="What it added, as it was then worked out.")
    history = models.JSONField(help_text="How long each book of imported history was.")
    machines = models.JSONField(help_text="Each machine's top stake and top prize, by its id.")

    class Meta:
        ordering = ["month"]

    def __str__(self) -> str:
        return f"{self.month:%B %Y}"

    @property
    def period(self) -> Period:
        return Period.of_months(self.month)
