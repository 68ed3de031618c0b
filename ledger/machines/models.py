from datetime import UTC
from decimal import Decimal
from typing import Any

from django.db import models
from msgspec.structs import asdict

from casino.fields import PenceField
from casino.money import Pence
from ledger.journal.events import Collected, Meters, MetersRead
from ledger.journal.models import Booked, entry_link
from ledger.journal.movements import moved

METERS = Meters.__struct_fields__


class Cabinet(models.Model):
    """What a machine has that a table has not."""

    table = models.OneToOneField("ledger.Table", models.PROTECT, primary_key=True, related_name="cabinet")
    category = models.CharField(max_length=10, default="B1")
    top_stake = PenceField(default=5_00)
    top_prize = PenceField(default=10_000_00)
    # As its maker states them, for a metered machine.
    stated_return = models.DecimalField(max_digits=6, decimal_places=5, null=True)
    volatility = models.DecimalField(max_digits=5, decimal_places=2, default=Decimal(8))
    added_at = models.DateTimeField(null=True, help_text="Empty if it was there before Pitbook kept collections.")

    def __str__(self) -> str:
        return f"Category {self.category}"


READING_WIN = models.F("staked") - models.F("won") - models.F("hand_pays")  # `Meters.win`, for a query


class Reading(Booked):
    """Its amounts are how far each meter has run since the reading before."""

    stands_for = MetersRead

    entry = entry_link(primary_key=True)
    table = models.ForeignKey("ledger.Table", models.PROTECT, related_name="readings", db_index=False)
    previous = models.ForeignKey("self", models.DO_NOTHING, null=True, related_name="following", db_constraint=False)
    intake = models.ForeignKey("ledger.Intake", models.PROTECT, null=True, related_name="readings")
    read_at = models.DateTimeField()
    gaming_day = models.DateField(db_index=True)
    restart = models.CharField(max_length=12, blank=True)
    is_past = models.BooleanField()
    staked = PenceField()
    won = PenceField()
    hand_pays = PenceField()
    cash_in = PenceField()
    tickets_in = PenceField()
    tickets_out = PenceField()

    class Meta:
        ordering = ["-read_at", "is_past"]
        indexes = [models.Index(fields=["table", "-read_at"])]

    def __str__(self) -> str:
        return f"reading of {self.table} on {self.gaming_day:%-d %b %Y}"

    @staticmethod
    def facts(event: MetersRead) -> dict[str, Any]:
        told = {name: getattr(event, name) for name in ("read_at", "gaming_day", "restart", "is_past")}
        return told | asdict(moved(event.since, event.meters, event.restart))

    @property
    def run(self) -> Meters:
        return Meters(*(getattr(self, name) for name in METERS))

    @property
    def shown(self) -> Meters:
        event = self.entry.parsed.event
        assert isinstance(event, MetersRead)
        return event.meters


class Collection(Booked):
    """A machine's cash box, from when it is pulled. It has an entry once it is counted."""

    stands_for = Collected

    entry = entry_link(null=True)
    table = models.ForeignKey("ledger.Table", models.PROTECT, related_name="collections")
    pulled_at = models.DateTimeField()
    gaming_day = models.DateField(db_index=True)
    last_entry = models.BigIntegerField(help_text="How long the machine's book was.")
    balance = PenceField(help_text="The cash that the books had in it. It may have paid out more than it took.")
    is_inherited = models.BooleanField(default=False)
    counted = PenceField(default=0)

    class Meta:
        ordering = ["-last_entry", "-pulled_at", "-id"]

    def __str__(self) -> str:
        return f"collection from {self.table} on {self.gaming_day:%-d %b %Y}"

    @staticmethod
    def facts(event: Collected) -> dict[str, Any]:
        return asdict(event)

    def as_collected(self) -> Collected:
        pulled_at = self.pulled_at.astimezone(UTC)
        return Collected(
            pulled_at=pulled_at, expected=self.expected, counted=self.counted, is_inherited=self.is_inherited
        )

    @property
    def expected(self) -> Pence:
        return max(0, self.balance)

    @property
    def over(self) -> Pence:
        return 0 if self.is_inherited or self.entry_id is None else self.counted - self.expected
