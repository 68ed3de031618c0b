"""Paytable versions and limits each have a schedule of their own. These rules must hold at every step of both."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.dispatch import receiver

from casino.money import spoken
from casino.refusals import Refused
from casino.wording import in_words
from games.catalogue import engine_for
from games.models import Paytable, PaytableVersion
from games.paytables.changes import lock_paytable, schedule_changed
from ledger.models import Limit, Pool, Table


def unplayable_limits(table: Table, now: datetime) -> dict[tuple[Limit, PaytableVersion], str]:
    """Where a paytable fixes the stakes, one of them must lie within the limits. These have none, now or later."""
    if table.paytable is None:
        return {}
    found, starts = {}, table.limits.scheduled(now).values_list("starts_at", flat=True)
    for moment in sorted({now, *table.paytable.changes_after(now), *starts}):
        version = table.paytable.version_at(moment)
        assert version  # a table is set up only with an approved paytable, whose first version covers all time
        for limit in table.limits.in_force(moment):
            stakes = engine_for(version.terms).fixed_stakes(limit.wager)
            if stakes and not any(limit.minimum <= stake <= limit.maximum for stake in stakes):
                allowed = spoken(stakes[0]) + (f" to {spoken(stakes[-1])}, in coins" if len(stakes) > 1 else "")
                found[limit, version] = (
                    f"No bet could meet limits of {spoken(limit.minimum)} to {spoken(limit.maximum)} at {table}: "
                    f"by {version}, the stake on {in_words(limit.wager)} is {allowed}."
                )
    return found


def require_playable_limits(table: Table, now: datetime, *, field: str = "") -> None:
    for cause in unplayable_limits(table, now).values():
        raise Refused("bad_limits", f"{cause} Change those limits first.", field=field)


@contextmanager
def keeping_limits_playable(table: Table, now: datetime, *, field: str = "") -> Iterator[None]:
    """Only what the change inside brings is refused, so limits that are already wrong can be mended in any order."""
    if table.paytable_id:
        lock_paytable(table.paytable_id)
    before = unplayable_limits(table, now)
    yield
    for pair, cause in unplayable_limits(table, now).items():
        if pair not in before:
            raise Refused("bad_limits", cause, field=field)


@receiver(schedule_changed)
def keep_tables_playable(paytable: Paytable, now: datetime, **_: Any) -> None:
    if paytable.engine.has_jackpot:
        # Every pool is locked, so that no table can join one in the meantime.
        for pool in Pool.objects.filter(successor=None).select_for_update(no_key=True):
            if paytable == pool.paytable or pool.tables.filter(paytable=paytable).exists():
                _require_a_jackpot(paytable, pool, now)
            for other in Paytable.objects.filter(tables__pool=pool).distinct():
                if paytable in (other, pool.paytable):
                    pool.require_same_start(other, now, field="jackpot.starts_at")
    for table in paytable.tables.all():
        require_playable_limits(table, now)


def _require_a_jackpot(paytable: Paytable, pool: Pool, now: datetime) -> None:
    for version in filter(None, map(paytable.version_at, [now, *paytable.changes_after(now)])):
        if version.terms.jackpot is None:
            cause = f"The pool {pool} rests on the jackpot of {paytable}. Give a paytable without one another name."
            raise Refused("bad_pool", cause, field="name")
