"""What is set for a later time can be taken back until then. Its row stays, to say that it was."""

from datetime import datetime

from django.db import models

from casino.refusals import Conflict


class Withdrawable(models.Model):
    """PostgreSQL allows this one change to such a row, and no other."""

    withdrawn_at = models.DateTimeField(null=True)
    withdrawn_by = models.CharField(max_length=200, blank=True)
    withdrawn_because = models.TextField(blank=True)

    class Meta:
        abstract = True

    @property
    def takes_effect_at(self) -> datetime | None:
        raise NotImplementedError

    def is_scheduled(self, now: datetime) -> bool:
        return self.withdrawn_at is None and self.takes_effect_at is not None and self.takes_effect_at > now

    def withdraw(self, reason: str, *, by: str, now: datetime) -> None:
        """Call it under whatever lock orders this thing's schedule."""
        self.refresh_from_db()
        if self.withdrawn_at:
            raise Conflict("already_withdrawn", f"{self.withdrawn_by} has already withdrawn this.")
        if not self.is_scheduled(now):
            raise Conflict("not_scheduled", "Only what is still to come can be withdrawn. Make a new change instead.")
        self.withdrawn_at, self.withdrawn_by, self.withdrawn_because = now, by, reason
        self.save(update_fields=["withdrawn_at", "withdrawn_by", "withdrawn_because"])
