from datetime import date
from typing import Any, Self

from django.db import models
from django.db.models.functions import Lower

from casino.fields import PenceField
from ledger.journal.models import Entry, unchecked_link


class Round(models.Model):
    """A round that has ended. Its entry holds the facts; this row is for finding it."""

    class Source(models.TextChoices):
        LIVE = "live"
        LATE = "late"
        IMPORTED = "imported"
        MISDEAL = "misdeal"

    entry = models.OneToOneField(Entry, models.DO_NOTHING, primary_key=True, db_constraint=False)
    table = unchecked_link("ledger.Table", "rounds")
    version = unchecked_link("games.PaytableVersion")
    reference = models.CharField("round", max_length=100)
    source = models.CharField(max_length=10, choices=Source.choices)
    played_at = models.DateTimeField()
    played_on = models.DateField("gaming day")
    dealer = models.CharField(max_length=150, blank=True)
    house_cards = models.TextField(blank=True)
    win = PenceField()
    outcome = models.CharField(max_length=20, blank=True)
    shoe = models.CharField(max_length=100, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["reference", "table"], name="one_round_to_a_reference")]
        indexes = [
            models.Index(fields=["played_on", "played_at"], name="rounds_by_time"),
            models.Index(Lower("dealer"), "played_on", condition=~models.Q(dealer=""), name="rounds_by_dealer"),
            models.Index(fields=["source"], condition=models.Q(source__in=("late", "misdeal")), name="unusual_rounds"),
        ]

    def __str__(self) -> str:
        return f"Round {self.reference} at {self.table}"


def played_in(rows: models.QuerySet[Any], days: tuple[date, date]) -> models.QuerySet[Any]:
    """For a few rows that each have a round. Given a join, PostgreSQL may start from every round."""
    day = models.Subquery(Round.objects.filter(pk=models.OuterRef("round")).values("played_on"))
    dated: models.QuerySet[Any] = rows.alias(played_on=day)
    return dated.filter(played_on__range=days)


class Wager(models.Model):
    """A settled bet. A void adds the same row again with its amounts negated."""

    pk = models.CompositePrimaryKey("entry_id", "seat", "wager", "bet_on")
    entry = unchecked_link(Entry)
    seat = models.SmallIntegerField()
    wager = models.CharField(max_length=30)
    bet_on = models.CharField(max_length=40, blank=True)  # where a seat can hold several bets of one wager
    round = unchecked_link(Round)
    stake = PenceField()
    net = PenceField(help_text="What was due to the player.")
    overpaid = PenceField()
    cards = models.TextField(blank=True)
    player = models.CharField(max_length=100, blank=True)

    class Meta:
        indexes = [models.Index(Lower("player"), "round", condition=~models.Q(player=""), name="wagers_by_player")]

    def __str__(self) -> str:
        return f"Seat {self.seat} {self.wager}"


class OpenRound(models.Model):
    """The round in play at a table. `decks` holds its face-down cards, and nothing may show it."""

    table = models.OneToOneField("ledger.Table", models.PROTECT, primary_key=True, related_name="open_round")
    reference = models.CharField(max_length=100)
    version = unchecked_link("games.PaytableVersion")
    began_at = models.DateTimeField()
    touched_at = models.DateTimeField()
    dealer = models.CharField(max_length=150, blank=True)
    pool = unchecked_link("ledger.Pool", null=True)
    cap = PenceField()
    deal = models.JSONField()
    decks = models.JSONField()
    course = models.JSONField(db_default={})

    def __str__(self) -> str:
        return f"Round {self.reference} at {self.table}"


class Void(models.Model):
    """Which entry reversed a hand. The constraint is what stops it being reversed twice."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="voids", db_index=False)
    seat = models.SmallIntegerField()
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="+", db_index=False)
    owing = PenceField(default=0, help_text="What it left due from the player. Negative where the house owes it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "seat"], name="a_hand_is_voided_once")]

    def __str__(self) -> str:
        return f"Void of seat {self.seat}"


class LargeWin(models.Model):
    """A hand that stood over the cap while its round was open, whatever became of it."""

    table = models.ForeignKey("ledger.Table", models.PROTECT, related_name="+", db_index=False)
    reference = models.CharField(max_length=100)
    seat = models.SmallIntegerField()
    played_on = models.DateField()
    player = models.CharField(max_length=100, blank=True)
    dealer = models.CharField(max_length=150, blank=True)
    amount = PenceField(help_text="The most that it stood at.")
    cap = PenceField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["reference", "seat"], name="one_large_win_to_a_hand")]

    def __str__(self) -> str:
        return f"Seat {self.seat} of round {self.reference}"


class LargePayoutQuerySet(models.QuerySet["LargePayout"]):
    def over_the_cap(self) -> Self:
        return self.filter(cap__lt=models.F("amount") + models.F("clipped"))


class LargePayout(models.Model):
    """A hand over the cap, or a jackpot won outside any session. One with no approval was imported."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="large_payouts", db_index=False)
    seat = models.SmallIntegerField()
    player = models.CharField(max_length=100, blank=True)
    amount = PenceField()
    clipped = PenceField()
    cap = PenceField()
    approval = models.OneToOneField("casino.Approval", models.PROTECT, null=True, related_name="payout")

    objects = LargePayoutQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "seat"], name="one_payout_to_a_hand")]

    def __str__(self) -> str:
        return f"Payout to seat {self.seat}"

    @property
    def state(self) -> str:
        if self.approval is None:
            return "imported"
        return {"waiting": "held", "approved": "released"}.get(self.approval.state, "refused")

    @property
    def is_over_the_cap(self) -> bool:
        return self.amount + self.clipped > self.cap
