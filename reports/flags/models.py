from collections.abc import Collection
from datetime import date
from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Abs
from django.db.models.lookups import Exact

from casino.codes import folded
from casino.days.calendar import Period
from casino.fields import PenceField

# Closed ones come last. Books that cannot be trusted put every other figure in doubt, so they come first.
COSTLIEST_FIRST = (
    Exact(F("state"), "closed").asc(),
    Exact(F("kind"), "books").desc(),
    Abs("amount").desc(nulls_last=True),
    F("id").desc(),
)
_WITHIN_A_KIND = {
    "corrections": " (corrections)",
    "corrections_for_one": " (corrections)",
    "late_rounds": " (late rounds)",
    "drop_hold": " (drop hold)",
}


class FlagQuerySet(models.QuerySet["Flag"]):
    def unclosed(self) -> Self:
        return self.exclude(state=Flag.State.CLOSED)

    def covering(self, first: date, last: date) -> Self:
        """Any of these days."""
        return self.filter(first_day__lte=last, last_day__gte=first)

    def at(self, tables: Collection[int]) -> Self:
        return self.filter(Q(table__in=tables) | Q(tables__overlap=list(tables)))

    def of_player(self, references: Collection[str]) -> Self:
        """All of one person's references."""
        of_a_hand = Q(*(Q(player__iexact=reference) for reference in references), _connector=Q.OR)
        return self.filter(of_a_hand | Q(players__overlap=[folded(reference) for reference in references]))

    def of_staff(self, name: str) -> Self:
        return self.filter(Q(dealer=name) | Q(staff__contains=[name]))

    def costliest_first(self) -> Self:
        return self.order_by(*COSTLIEST_FIRST)


class Flag(models.Model):
    """One incident. It grows while it is open, and PostgreSQL refuses to change what a closed one says."""

    class Kind(models.TextChoices):
        OVER_CAP = "over_cap", "Over the cap"
        HOLD = "hold"
        PAYOUT_ERROR = "payout_error", "Payout error"
        OUTSIDE_LIMITS = "outside_limits", "Outside limits"
        NO_SESSION = "no_session", "Table not open"
        WRONG_GAME = "wrong_game", "Wrong game"
        CARDS = "cards"
        ADVANTAGE_PLAY = "advantage_play", "Advantage play"
        FAVOURED = "favoured"
        VOIDS = "voids"
        WHEEL = "wheel"
        CHIPS = "chips"
        CAGE = "cage"
        MACHINE = "machine"
        BOOKS = "books"

    class State(models.TextChoices):
        OPEN = "open"
        TAKEN = "taken"
        CLOSED = "closed"

    kind = models.CharField(max_length=20, choices=Kind.choices)
    cause = models.TextField(help_text="What was found, or where: a hand, a count, a table's cards, a person.")
    incident = models.PositiveIntegerField(default=1, help_text="A cause that can come again has a flag for each time.")
    table = models.ForeignKey("ledger.Table", models.PROTECT, null=True, related_name="flags")
    round = models.ForeignKey("ledger.Round", models.DO_NOTHING, null=True, related_name="flags", db_constraint=False)
    seat = models.SmallIntegerField(null=True)
    player = models.CharField(max_length=100, blank=True)
    dealer = models.CharField(max_length=150, blank=True)
    amount = PenceField(null=True)
    reason = models.TextField()
    period = models.CharField(max_length=60, blank=True)
    first_day = models.DateField()
    last_day = models.DateField()
    strength = models.FloatField(default=0, help_text="Minus the log of the probability, to base ten.")
    days = models.JSONField(default=dict, help_text="Each day weighed, with its strength if it stands out.")
    signs = ArrayField(models.TextField(), default=list, help_text="The cards that are out, or who is ahead.")
    watch = models.CharField(max_length=30, blank=True, help_text="Which raised it, if it gathers many events.")
    grounds = models.JSONField(default=dict, help_text="Those events, as that watch keeps them.")
    tables = ArrayField(models.BigIntegerField(), default=list, help_text="Their ids, where it may cover several.")
    players = ArrayField(models.TextField(), default=list, help_text="The keys of those whom it concerns.")
    staff = ArrayField(models.TextField(), default=list, help_text="Who dealt, asked or signed, and may not work it.")
    state = models.CharField(max_length=10, choices=State.choices, default=State.OPEN)
    owner = models.ForeignKey("casino.Staff", models.PROTECT, null=True, related_name="+")
    finding = models.TextField(blank=True)
    closed_on = models.DateField(null=True)
    closed_at = models.DateTimeField(null=True)
    raised_at = models.DateTimeField()
    to_send = models.BooleanField(default=True)

    objects = FlagQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["kind", "cause", "incident"], name="one_flag_to_an_incident")]
        indexes = [
            models.Index(fields=["state"]),
            models.Index(fields=["id"], condition=models.Q(to_send=True), name="flags_to_send"),
        ]

    def __str__(self) -> str:
        if len(self.tables) > 1:
            return f"{self.title} at {len(self.tables)} tables"
        return f"{self.title} at {self.table}" if self.table_id else self.title

    @property
    def title(self) -> str:
        return f"{self.get_kind_display()}{_WITHIN_A_KIND.get(self.watch, '')}"

    @property
    def covers(self) -> Period:
        return Period(self.first_day, self.last_day)

    @property
    def is_closed(self) -> bool:
        return self.state == Flag.State.CLOSED


class Note(models.Model):
    flag = models.ForeignKey(Flag, models.PROTECT, related_name="notes")
    who = models.CharField(max_length=150)
    at = models.DateTimeField()
    text = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.who}: {self.text}"
