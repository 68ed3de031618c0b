from typing import Any

from django.db import models

from casino.fields import PenceField
from ledger.journal.events import Transfer
from ledger.journal.models import Booked, entry_link


class Cage(models.Model):
    """There is one from the first count on, and none before."""

    book = models.OneToOneField("ledger.Book", models.PROTECT, primary_key=True, related_name="+")
    balances = models.JSONField(default=dict)

    def __str__(self) -> str:
        return "The cage"


class Settlement(Booked):
    """Some or all of what a void left owing: paid, set off against a prize, or written off."""

    stands_for = Transfer

    entry = entry_link(primary_key=True)
    void = models.ForeignKey("ledger.Void", models.PROTECT, related_name="settlements")
    how = models.CharField(max_length=10)
    amount = PenceField(help_text="Negative where it was the house that owed.")

    def __str__(self) -> str:
        return f"Settlement of {self.void}"

    @staticmethod
    def facts(event: Transfer) -> dict[str, Any] | None:
        is_one = event.purpose in ("settle", "set_off", "write_off")
        return {"how": event.purpose, "amount": event.amount} if is_one else None
