from django.db import models

from casino.fields import PenceField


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
