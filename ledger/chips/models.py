from collections.abc import Collection, Mapping
from typing import Protocol, TypeAlias

import msgspec
from django.db import models

from casino.fields import PenceField
from casino.money import Pence
from ledger.journal.events import DropCounted
from ledger.tables.models import KeptAs

Chips: TypeAlias = Mapping[str, int]  # how many of each denomination, keyed by its pence


def value_of(chips: Chips) -> Pence:
    return sum(int(denomination) * number for denomination, number in chips.items())


class Box(msgspec.Struct, frozen=True, omit_defaults=True):
    """What one person found in a drop box, a machine's cash box or the cage."""

    other_cash: Pence = 0  # coin, or notes that were not sorted
    notes: dict[str, int] = {}  # keyed as chips are
    chips: Pence = 0
    plaques: Pence = 0
    with_players: Pence = 0  # at the cage's first count, the chips that were sold earlier and have not come back

    @property
    def cash(self) -> Pence:
        return value_of(self.notes) + self.other_cash

    @property
    def not_cash(self) -> Pence:
        return self.chips + self.plaques

    @property
    def total(self) -> Pence:
        return self.cash + self.not_cash


class Session(models.Model):
    """A table from its opener to the count of its drop box."""

    table = models.ForeignKey("ledger.Table", models.PROTECT, related_name="sessions")
    gaming_day = models.DateField(db_index=True)
    shift = models.CharField(max_length=30)
    kept_as = models.CharField(max_length=10, choices=KeptAs.choices, default=KeptAs.RECORDED)
    plays_on = models.BooleanField(default=False, help_text="Its closer is also the next session's opener.")
    opened_at = models.DateTimeField()
    opener = models.JSONField()
    first_entry = models.BigIntegerField()
    closed_at = models.DateTimeField(null=True)
    closer = models.JSONField(null=True)
    last_entry = models.BigIntegerField(null=True)
    counted_at = models.DateTimeField(null=True)
    count_entry = models.OneToOneField(
        "ledger.Entry", models.DO_NOTHING, null=True, related_name="+", db_constraint=False
    )
    # The figures of the count, which are nothing until it is made.
    fills = PenceField(default=0)
    credits = PenceField(default=0)
    drop = PenceField(default=0)
    drop_chips = PenceField(default=0, help_text="The part of the drop that was chips and plaques.")
    unrecorded = PenceField(default=0, help_text="At a counted table, the win that no round has booked.")
    over = PenceField(default=0, help_text="Counted chips less recorded play. Negative when short.")

    class Meta:
        verbose_name = "table session"
        ordering = ["-opened_at", "-id"]
        constraints = [
            models.UniqueConstraint(fields=["table"], condition=models.Q(closed_at=None), name="one_open_session")
        ]

    def __str__(self) -> str:
        return f"{self.table}, {self.gaming_day:%-d %b %Y}, {self.shift}"

    def as_counted(self) -> DropCounted:
        return DropCounted(
            gaming_day=self.gaming_day,
            opener=self.opener_value,
            fills=self.fills,
            credits=self.credits,
            closer=self.closer_value,
            drop=self.drop,
            over=self.over,
            drop_chips=self.drop_chips,
            unrecorded=self.unrecorded,
        )

    @property
    def is_kept_by_count(self) -> bool:
        return self.kept_as == KeptAs.COUNTED

    def before(self) -> "Session | None":
        return Session.objects.filter(table=self.table_id, pk__lt=self.pk).order_by("-pk").first()

    def after(self) -> "Session | None":
        return Session.objects.filter(table=self.table_id, pk__gt=self.pk).order_by("pk").first()

    @property
    def state(self) -> str:
        return "counted" if self.counted_at else "to_count" if self.closed_at else "in_play"

    @property
    def opener_value(self) -> Pence:
        return value_of(self.opener)

    @property
    def closer_value(self) -> Pence:
        return value_of(self.closer or {})

    @property
    def counted_win(self) -> Pence:
        return self.closer_value + self.credits + self.drop - self.opener_value - self.fills


class Counted(Protocol):
    @property
    def drop(self) -> Pence: ...

    @property
    def counted_win(self) -> Pence: ...


def drop_hold(sessions: Collection[Counted]) -> float | None:
    drop = sum(session.drop for session in sessions)
    return sum(session.counted_win for session in sessions) / drop if drop else None


class Slip(models.Model):
    """Chips between the cage and a table. Serial numbers have no gaps, and no slip is ever deleted."""

    class Kind(models.TextChoices):
        FILL = "fill"
        CREDIT = "credit"
        PAYOUT = "payout", "Payout by the cage"

    class State(models.TextChoices):
        WAITING = "waiting"
        BOOKED = "booked"
        CANCELLED = "cancelled"
        VOID = "void"

    serial = models.BigIntegerField(primary_key=True)
    kind = models.CharField(max_length=10, choices=Kind.choices)
    table = models.ForeignKey("ledger.Table", models.PROTECT, related_name="slips")
    session = models.ForeignKey(Session, models.PROTECT, null=True, related_name="slips")
    chips = models.JSONField(default=dict)
    amount = PenceField()
    at = models.DateTimeField(help_text="When it was asked for, or for a payout when it was won.")
    state = models.CharField(max_length=10, choices=State.choices, default=State.WAITING)
    approval = models.ForeignKey("casino.Approval", models.PROTECT, null=True, related_name="+")
    # Of a payout.
    round = models.ForeignKey("ledger.Round", models.DO_NOTHING, null=True, related_name="slips", db_constraint=False)
    seat = models.SmallIntegerField(null=True)
    is_owed = models.BooleanField(default=False, help_text="The cage has yet to hand it over.")

    class Meta:
        ordering = ["-serial"]
        indexes = [models.Index(fields=["at"])]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} slip {self.serial}"


class DropCount(models.Model):
    """One person's count of a box, or of the cage. Counts go in pairs, and a pair that agrees stands."""

    session = models.ForeignKey(Session, models.PROTECT, null=True, related_name="counts")
    subject = models.CharField(max_length=100, blank=True, db_index=True, help_text="What it is of, if not a session.")
    amount = PenceField()
    pieces = models.JSONField(default=dict)
    by = models.ForeignKey("casino.Staff", models.PROTECT, related_name="+")
    at = models.DateTimeField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Count by {self.by}"

    @property
    def box(self) -> Box:
        return msgspec.convert(self.pieces, Box) if self.pieces else Box(self.amount)
