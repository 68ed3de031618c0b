from typing import Any

from django.db import models

from casino.fields import PenceField
from ledger.journal.events import Noted
from ledger.journal.models import Booked, entry_link


class PitNote(Booked):
    """Something seen at a table. A wrong one is struck out by a reversal."""

    class What(models.TextChoices):
        BUY_IN = "buy_in", "Buy-in"
        CHIPS_OUT = "chips_out", "Chips out"
        FLOAT_CHECK = "float_check", "Float check"
        HEADCOUNT = "headcount"

    stands_for = Noted

    entry = entry_link(primary_key=True)
    session = models.ForeignKey("ledger.Session", models.PROTECT, related_name="notes")
    what = models.CharField(max_length=12, choices=What.choices)
    amount = PenceField(help_text="For a headcount, the number of players.")
    player = models.CharField(max_length=100, blank=True)
    at = models.DateTimeField()
    by = models.CharField(max_length=150, blank=True, help_text="Empty for a terminal.")

    class Meta:
        ordering = ["at", "entry_id"]

    def __str__(self) -> str:
        return f"{self.get_what_display()} at {self.session.table}"

    @staticmethod
    def facts(event: Noted) -> dict[str, Any]:
        return {"what": event.what, "amount": event.amount, "player": event.player}


class Handover(models.Model):
    """What one shift tells the next. Rows are only ever added."""

    pit = models.ForeignKey("ledger.Pit", models.PROTECT, null=True, related_name="+")
    gaming_day = models.DateField(db_index=True)
    shift = models.CharField(max_length=30)
    text = models.TextField()
    by = models.ForeignKey("casino.Staff", models.PROTECT, related_name="+")
    at = models.DateTimeField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Handover of {self.pit or 'the floor'}"
