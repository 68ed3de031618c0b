import hashlib
from datetime import UTC, datetime
from typing import Self

from django.db import models

from casino.scheduling import Withdrawable
from games.catalogue import GAMES, engine_for
from games.engines.engine import Engine
from games.paytables.files import stored_paytable, write_paytable
from games.paytables.terms import Terms
from games.wagers import Wager

THE_BEGINNING = datetime(1800, 1, 1, tzinfo=UTC)


class PaytableQuerySet(models.QuerySet["Paytable"]):
    def approved(self) -> Self:
        return self.filter(versions__number=1)


class Paytable(models.Model):
    name = models.CharField(max_length=60, unique=True)
    game = models.CharField(max_length=30)

    objects = PaytableQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def engine(self) -> type[Engine]:
        return GAMES[self.game].engine

    @property
    def game_title(self) -> str:
        return self.engine.title

    @property
    def limited_wagers(self) -> list[Wager]:
        """Those that any of its versions lets a seat lay before the deal, and a side stake that a later one might."""
        offered = {name for version in self.versions.standing() for name in engine_for(version.terms).limited_wagers}
        return [wager for wager in self.engine.menu if wager.name in offered or (wager.field and not wager.is_fixed)]

    def version_at(self, moment: datetime) -> "PaytableVersion | None":
        return self.versions.standing().filter(in_force_from__lte=moment).order_by("-in_force_from").first()

    def changes_after(self, now: datetime) -> list[datetime]:
        return [version.in_force_from for version in self.versions.scheduled(now) if version.in_force_from]


class VersionQuerySet(models.QuerySet["PaytableVersion"]):
    def standing(self) -> Self:
        """Those that have been, are, or will be in force."""
        return self.filter(number__isnull=False, withdrawn_at=None)

    def scheduled(self, now: datetime) -> Self:
        return self.standing().filter(in_force_from__gt=now).order_by("in_force_from")


class PaytableVersion(Withdrawable):
    """A draft until it has a number; after that PostgreSQL refuses any change but its withdrawal.

    A version is in force until the next one's time comes, so two can never overlap.
    """

    paytable = models.ForeignKey(Paytable, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField(null=True)
    in_force_from = models.DateTimeField(null=True)
    source = models.TextField()
    digest = models.CharField(max_length=64)
    drafters = models.ManyToManyField("casino.Staff", related_name="+")
    approved_by = models.ForeignKey("casino.Staff", models.PROTECT, null=True, related_name="+")
    approved_at = models.DateTimeField(null=True)

    objects = VersionQuerySet.as_manager()

    class Meta:
        ordering = ["paytable__name", "-number"]
        constraints = [
            models.UniqueConstraint(fields=["paytable", "number"], name="one_version_to_a_number"),
            models.UniqueConstraint(fields=["paytable", "in_force_from"], name="one_version_in_force"),
            models.CheckConstraint(
                condition=models.Q(number=None, in_force_from=None)
                | models.Q(number__isnull=False, in_force_from__isnull=False),
                name="approved_means_in_force",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.terms.name} {f'v{self.number}' if self.number else f'draft {self.pk}'}"

    @property
    def takes_effect_at(self) -> datetime | None:
        return self.in_force_from

    @property
    def terms(self) -> Terms:
        return stored_paytable(self.source)

    def set_terms(self, paytable: Terms) -> None:
        self.source = write_paytable(paytable)
        self.digest = hashlib.sha256(self.source.encode()).hexdigest()
