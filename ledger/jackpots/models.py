from datetime import datetime

from django.db import models

from casino.fields import PenceField
from casino.money import Pence, spoken
from casino.refusals import Refused
from games.models import Paytable


class Pool(models.Model):
    """A jackpot that tables share. Its meter changes only under the lock of its book."""

    code = models.SlugField(max_length=40, unique=True)
    name = models.CharField(max_length=60, help_text="As the wall display shows it.")
    paytable = models.ForeignKey("games.Paytable", models.PROTECT, related_name="+", help_text="It gives the seed.")
    meter = PenceField(default=0)
    successor = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="+", help_text="Where its balance went on retiring."
    )

    class Meta:
        verbose_name = "jackpot pool"
        ordering = ["code"]
        constraints = [models.CheckConstraint(condition=models.Q(meter__gte=0), name="meter_is_never_negative")]

    def __str__(self) -> str:
        return self.code

    def starts_at(self, now: datetime) -> Pence:
        return jackpot_start(self.paytable, now)

    def require_same_start(self, paytable: Paytable, now: datetime, field: str) -> None:
        """A round tops the meter up to its own paytable's start, which would then change the pool's."""
        for moment in sorted({now, *paytable.changes_after(now), *self.paytable.changes_after(now)}):
            if (theirs := jackpot_start(paytable, moment)) != (ours := self.starts_at(moment)):
                cause = (
                    f"The pool {self} starts at {spoken(ours)} by {self.paytable.version_at(moment)}, but the jackpot "
                    f"of {paytable.version_at(moment)} at {spoken(theirs)}. Tables on one pool must agree."
                )
                raise Refused("bad_pool", cause, field=field)


def jackpot_start(paytable: Paytable, now: datetime) -> Pence:
    version = paytable.version_at(now)
    if version is None or version.terms.jackpot is None:
        raise Refused("no_jackpot", f"{paytable} has no jackpot in force.", field="paytable")
    return version.terms.jackpot.starts_at
