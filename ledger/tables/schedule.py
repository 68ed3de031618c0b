"""Paytable versions and limits each have a schedule of their own. These rules must hold at every step of both."""

from collections.abc import Container
from datetime import datetime
from typing import Any

from django.dispatch import receiver

from casino.money import spoken
from casino.refusals import Refused
from casino.wording import in_words
from games.catalogue import engine_for
from games.models import Paytable
from games.paytables.changes import schedule_changed
from ledger.models import Limit, Pool, Table


def require_playable_limits(
    table: Table, now: datetime, *, only: Container[Limit] | None = None, field: str = ""
) -> None:
    """Where a paytable fixes the stakes, one of them must lie within the limits, or within `only` these."""
    limits = table.limits.all()
    steps = {now, *table.paytable.changes_after(now), *limits.scheduled(now).values_list("starts_at", flat=True)}
    for moment in sorted(steps):
        version = table.paytable.version_at(moment)
        assert version  # a table is set up only with an approved paytable, whose first version covers all time
        for limit in (each for each in limits.in_force(moment) if only is None or each in only):
            stakes = engine_for(version.terms).fixed_stakes(limit.wager)
            if stakes and not any(limit.minimum <= stake <= limit.maximum for stake in stakes):
                allowed = spoken(stakes[0]) + (f" to {spoken(stakes[-1])}, in coins" if len(stakes) > 1 else "")
                cause = (
                    f"No bet could meet limits of {spoken(limit.minimum)} to {spoken(limit.maximum)} at {table}: "
                    f"by {version}, the stake on {in_words(limit.wager)} is {allowed}."
                )
                raise Refused("bad_limits", cause, field=field)


@receiver(schedule_changed)
def keep_tables_playable(paytable: Paytable, now: datetime, **_: Any) -> None:
    if paytable.engine.has_jackpot:
        # Every pool is locked, so that no table can join one in the meantime.
        for pool in Pool.objects.filter(successor=None).select_for_update(no_key=True):
            for other in Paytable.objects.filter(tables__pool=pool).distinct():
                if paytable in (other, pool.paytable):
                    pool.require_same_start(other, now, field="jackpot.starts_at")
    for table in paytable.tables.all():
        require_playable_limits(table, now)
