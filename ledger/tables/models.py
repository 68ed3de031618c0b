from datetime import datetime
from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Lower

from casino.fields import PenceField
from casino.scheduling import Withdrawable
from casino.wording import in_words
from games.catalogue import GAMES


class KeptAs(models.TextChoices):
    RECORDED = "recorded"  # a terminal sends every bet and card
    COUNTED = "counted"  # its win is known from its count
    METERED = "metered"  # a machine that is not Pitbook's


class Pit(models.Model):
    name = models.CharField(max_length=30, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


def title_of_game(game: str) -> str:
    return GAMES[game].engine.title if game in GAMES else game[:1].upper() + game[1:]


class TableQuerySet(models.QuerySet["Table"]):
    def with_floats(self) -> Self:
        return self.filter(cabinet=None)

    def machines(self) -> Self:
        return self.exclude(cabinet=None)

    def metered(self) -> Self:
        return self.filter(kept_as=KeptAs.METERED)


class Table(models.Model):
    """A table or a machine. Its state changes only under the lock of its book."""

    class DealtBy(models.TextChoices):
        HAND = "hand", "By hand"
        SERVER = "server", "By the server"

    code = models.CharField(max_length=100, unique=True)
    game = models.CharField(max_length=60, help_text="One of Pitbook's, or the name of any other.")
    paytable = models.ForeignKey("games.Paytable", models.PROTECT, null=True, blank=True, related_name="tables")
    kept_as = models.CharField(max_length=10, choices=KeptAs.choices, default=KeptAs.RECORDED)
    pit = models.ForeignKey(Pit, models.PROTECT, null=True, blank=True, related_name="tables")
    stated_edge = models.DecimalField(max_digits=6, decimal_places=5, null=True, blank=True)  # with no paytable
    pace = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Rounds an hour.")
    dealt_by = models.CharField("cards dealt", max_length=10, choices=DealtBy.choices, default=DealtBy.HAND)
    pool = models.ForeignKey("ledger.Pool", models.PROTECT, null=True, blank=True, related_name="tables")
    opened_at = models.DateTimeField(null=True, blank=True, help_text="Empty while the table is closed.")
    dealer = models.ForeignKey("casino.Staff", models.PROTECT, null=True, blank=True, related_name="+")
    seats = models.JSONField(default=dict, blank=True, help_text="The player's reference for each taken seat.")
    seated = ArrayField(models.TextField(), db_default=[], help_text="The keys of those who have lately had them.")
    credit = PenceField(default=0)

    objects = TableQuerySet.as_manager()

    class Meta:
        ordering = ["code"]
        constraints = [
            models.UniqueConstraint(Lower("code"), name="one_table_to_a_code"),
            models.CheckConstraint(condition=models.Q(credit__gte=0), name="credit_is_never_negative"),
        ]

    def __str__(self) -> str:
        return self.code

    @property
    def is_open(self) -> bool:
        return self.opened_at is not None

    @property
    def is_machine(self) -> bool:
        return self.is_metered or bool(self.paytable and self.paytable.engine.is_machine)

    @property
    def is_metered(self) -> bool:
        return self.kept_as == KeptAs.METERED

    @property
    def game_title(self) -> str:
        return title_of_game(self.game)


class LimitQuerySet(models.QuerySet["Limit"]):
    def standing(self) -> Self:
        return self.filter(withdrawn_at=None)

    def scheduled(self, now: datetime) -> Self:
        return self.standing().filter(starts_at__gt=now).order_by("starts_at", "id")

    def in_force(self, moment: datetime) -> Self:
        latest_first = self.standing().filter(starts_at__lte=moment).order_by("table_id", "wager", "-starts_at", "-id")
        return latest_first.distinct("table_id", "wager")


class Limit(Withdrawable):
    """A wager's limits from a time until the next such row. Rows are only ever added, so they are the history."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="limits", db_index=False)
    wager = models.CharField(max_length=30)
    minimum = PenceField()
    maximum = PenceField()
    starts_at = models.DateTimeField()
    set_by = models.CharField(max_length=200)
    set_at = models.DateTimeField()

    objects = LimitQuerySet.as_manager()

    class Meta:
        ordering = ["-starts_at", "-id"]
        indexes = [models.Index(fields=["table", "wager", "-starts_at", "-id"])]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(minimum__gt=0, maximum__gte=models.F("minimum")), name="limits_make_sense"
            )
        ]

    def __str__(self) -> str:
        return f"{in_words(self.wager)} at {self.table}"

    @property
    def takes_effect_at(self) -> datetime:
        return self.starts_at


class Stint(models.Model):
    """A dealer's time at a table, from signing in until signing out, a relief or the closer."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="stints", db_index=False)
    dealer = models.ForeignKey("casino.Staff", models.PROTECT, related_name="+")
    began_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-began_at", "-id"]
        indexes = [models.Index(fields=["table", "ended_at"])]
        constraints = [
            models.UniqueConstraint(fields=["table"], condition=models.Q(ended_at=None), name="one_dealer_at_a_time")
        ]

    def __str__(self) -> str:
        return f"{self.dealer} at {self.table}"


class Refit(models.Model):
    """A change of what a table plays, or how. It holds the set-up that the table had until then."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="refits")
    at = models.DateTimeField()
    by = models.CharField(max_length=200)
    paytable = models.ForeignKey("games.Paytable", models.PROTECT, null=True, related_name="+")
    kept_as = models.CharField(max_length=10, choices=KeptAs.choices, default=KeptAs.RECORDED)
    dealt_by = models.CharField(max_length=10, choices=Table.DealtBy.choices)
    pool = models.ForeignKey("ledger.Pool", models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["-at", "-id"]

    def __str__(self) -> str:
        return f"Refit of {self.table}"


class Terminal(models.Model):
    table = models.ForeignKey(Table, models.PROTECT, related_name="terminals")
    name = models.CharField(max_length=60)
    token_digest = models.CharField(max_length=64, unique=True, editable=False)
    issued_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["table__code", "name"]

    def __str__(self) -> str:
        return f"{self.name} at {self.table}"


class Traffic(models.Model):
    """A terminal's requests in the current ten seconds. The table is unlogged, so counting waits for no disk."""

    terminal = models.OneToOneField(Terminal, models.DO_NOTHING, primary_key=True, db_constraint=False)
    since = models.DateTimeField()
    requests = models.IntegerField()

    def __str__(self) -> str:
        return f"{self.requests} requests"


class Receipt(models.Model):
    """The first answer to an Idempotency-Key. It commits with the work that it answers for."""

    pk = models.CompositePrimaryKey("table_id", "key")
    table = models.ForeignKey(Table, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    key = models.UUIDField(help_text="The first half of its SHA-256.")
    fingerprint = models.BinaryField(help_text="Of the request.")
    status = models.SmallIntegerField()
    answer = models.TextField(db_default="", help_text="As release 1.0.0 kept it.")
    packed = models.BinaryField(null=True, help_text="The answer, deflated.")

    def __str__(self) -> str:
        return str(self.key)
