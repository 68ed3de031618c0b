"""A name or a date of birth is kept here and nowhere else, so that it can be corrected and erased."""

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Self

from django.db import models

from casino.codes import folded
from casino.fields import PenceField
from casino.money import Pence
from ledger.journal.models import BookedQuerySet, entry_link

HOUR = timedelta(hours=1)
_IS_MERGED = ~models.Q(person=models.F("key"))


class PlayerQuerySet(models.QuerySet["Player"]):
    def people(self) -> Self:
        """Without the records that have been merged into another."""
        return self.filter(person=models.F("key"))

    def merged(self) -> Self:
        return self.filter(_IS_MERGED)

    def known_as(self, reference: str) -> "Player | None":
        """The record that answers for this reference, which after a merge is another's."""
        return self.filter(key__in=Player.objects.filter(key=folded(reference)).values("person")).first()


class Player(models.Model):
    """There is one for each reference that the books hold. Play and money name it by its `key`."""

    reference = models.CharField(max_length=100)
    key = models.TextField(unique=True, help_text="The reference, whatever its case.")
    person = models.TextField(db_index=True, help_text="Its own key, or that of the record that it is merged into.")
    name = models.CharField(max_length=100, db_default="")
    name_key = models.TextField(db_default="")
    born = models.DateField(null=True, db_index=True)
    verified_on = models.DateField(null=True)
    verified_by = models.CharField(max_length=200, db_default="")
    document = models.CharField(max_length=100, db_default="", help_text="What was shown.")
    withdrawn_on = models.DateField(null=True, help_text="No list brings back a check from this day or before.")
    enrolled_on = models.DateField(null=True)
    erased_on = models.DateField(null=True, help_text="No list brings them back, until they enrol again.")
    merged_on = models.DateField(null=True, help_text="The rules then look again at all of the person's money.")

    objects = PlayerQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["key", "person"], condition=_IS_MERGED, name="merged_records")]

    def __str__(self) -> str:
        """Never the name, as this is what the trail records."""
        return self.reference

    @property
    def records(self) -> PlayerQuerySet:
        """All of this person's, this one among them."""
        return Player.objects.filter(person=self.person)

    @property
    def keys(self) -> list[str]:
        return list(self.records.values_list("key", flat=True))

    @property
    def is_verified(self) -> bool:
        return self.records.exclude(verified_on=None).exists()


class Exclusion(models.Model):
    """One from a list may name somebody who has no record yet. Once it has met a record, it keeps to it."""

    class Kind(models.TextChoices):
        SELF = "self", "Self-exclusion"
        HOUSE = "house", "Barred by the house"

    kind = models.CharField(max_length=10, choices=Kind.choices)
    players = models.ManyToManyField(Player, related_name="exclusions")
    key = models.TextField(blank=True)  # of the record that it was entered for
    name_key = models.TextField(blank=True)
    born = models.DateField(null=True, db_index=True)
    starts_at = models.DateTimeField()
    until = models.DateField(null=True, help_text="Its last day.")
    reason = models.TextField(blank=True)
    entered_by = models.CharField(max_length=200)
    entered_at = models.DateTimeField()
    lifted_by = models.CharField(max_length=200, blank=True)
    lifted_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-starts_at", "-id"]

    def __str__(self) -> str:
        return self.get_kind_display()


class BarQuerySet(models.QuerySet["Bar"]):
    def at(self, moment: datetime) -> Self:
        return self.filter(starts_at__lte=moment, ends_at__gt=moment)


class Bar(models.Model):
    """A time for which one reference is barred. These follow from exclusions and ages, and are what the gate reads."""

    UNDER_AGE = "under_age"

    key = models.TextField(db_index=True)
    why = models.CharField(max_length=10, choices=[*Exclusion.Kind.choices, (UNDER_AGE, "Under 18")])
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()

    objects = BarQuerySet.as_manager()

    def __str__(self) -> str:
        return self.get_why_display()


class Exchange(models.Model):
    """Money that a player changed, anywhere in the casino. `verify` holds it to its entry."""

    class Way(models.TextChoices):
        BUY_IN = "buy_in", "Buy-in"
        CASH_OUT = "cash_out", "Cash-out"
        CHIPS_OUT = "chips_out"  # from a table, so no cash-out yet

    entry = entry_link(primary_key=True)
    key = models.TextField(blank=True)
    way = models.CharField(max_length=10, choices=Way.choices)
    amount = PenceField()
    table = models.ForeignKey("ledger.Table", models.PROTECT, null=True, related_name="+", db_index=False)
    day = models.DateField(db_index=True)
    at = models.DateTimeField()

    objects = BookedQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["key", "day"])]

    def __str__(self) -> str:
        return f"{self.get_way_display()} at {self.table or 'the cage'}"


class Attempt(models.Model):
    """Somebody who was turned away at the gate."""

    code = models.CharField(max_length=20)
    player = models.CharField(max_length=100, blank=True)
    key = models.TextField(blank=True)
    what = models.CharField(max_length=200)
    amount = PenceField(null=True)
    day = models.DateField(db_index=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.what


class Rating(models.Model):
    """A stretch of one player's play at a counted table, as a pit boss saw it. A slip is one or more of them."""

    class State(models.TextChoices):
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"
        STRUCK_OUT = "struck_out"

    player = models.ForeignKey(Player, models.PROTECT, related_name="ratings")
    table = models.ForeignKey("ledger.Table", models.PROTECT, related_name="ratings")
    day = models.DateField(db_index=True)
    state = models.CharField(max_length=10, choices=State.choices, default=State.OPEN)
    average_bet = PenceField()
    pace = models.PositiveSmallIntegerField()
    edge = models.DecimalField(max_digits=7, decimal_places=6)
    began_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    by = models.CharField(max_length=150)

    class Meta:
        ordering = ["-began_at", "-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["player"], condition=models.Q(state__in=("open", "paused")), name="one_slip_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"rating of {self.player} at {self.table}"

    def time(self, now: datetime) -> timedelta:
        return max(timedelta(), (self.ended_at or now) - self.began_at)

    def staked(self, now: datetime) -> Pence:
        return self.average_bet * self.pace * self.time(now) // HOUR

    def theoretical(self, now: datetime) -> Pence:
        return round(Decimal(self.staked(now)) * self.edge)


class Talk(models.Model):
    """A word with a player about their gambling."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="talks")
    said = models.TextField()
    done = models.TextField()
    by = models.CharField(max_length=150)
    at = models.DateTimeField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Talk with {self.player}"


class Alert(models.Model):
    """What the pit is told of a player's visit. It stays on the stand until someone has talked to them."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="alerts", db_index=False)
    day = models.DateField()
    cause = models.CharField(max_length=10)
    reason = models.TextField()
    table = models.ForeignKey("ledger.Table", models.PROTECT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField()
    talk = models.ForeignKey(Talk, models.CASCADE, null=True, related_name="alerts")

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["player", "day", "cause"], name="one_alert_to_a_cause")]

    def __str__(self) -> str:
        return self.reason


class Comp(models.Model):
    player = models.ForeignKey(Player, models.PROTECT, related_name="comps")
    what = models.CharField(max_length=100)
    amount = PenceField()
    day = models.DateField(db_index=True)
    by = models.CharField(max_length=150)
    at = models.DateTimeField()
    struck_out_by = models.CharField(max_length=150, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Comp for {self.player}"


class Dispute(models.Model):
    table = models.ForeignKey("ledger.Table", models.PROTECT, related_name="disputes")
    round = models.ForeignKey(
        "ledger.Round", models.DO_NOTHING, null=True, related_name="disputes", db_constraint=False
    )
    seat = models.SmallIntegerField(null=True)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="disputes")
    claim = models.TextField()
    camera = models.CharField(max_length=200, blank=True)
    opened_by = models.CharField(max_length=150)
    opened_at = models.DateTimeField()
    decision = models.TextField(blank=True)
    goodwill = PenceField(default=0)
    is_owed = models.BooleanField(default=False, help_text="The cage has yet to pay the goodwill.")
    decided_by = models.CharField(max_length=150, blank=True)
    decided_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Dispute {self.pk}, at {self.table}"

    @property
    def state(self) -> str:
        return "owed" if self.is_owed else "closed" if self.decided_at else "open"


def age_on(day: date, born: date) -> int:
    return day.year - born.year - ((day.month, day.day) < (born.month, born.day))
