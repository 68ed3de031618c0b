"""Putting tables on the floor, with their limits and terminals."""

from datetime import datetime, timedelta

from django.db import transaction

from casino.approvals.procedures import required
from casino.codes import find_code
from casino.models import Staff
from casino.money import Pence, plain, spoken
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from casino.tokens import new_token
from casino.wording import in_words
from games.engines.engine import LARGEST_STAKE
from games.models import THE_BEGINNING, Paytable
from ledger.models import Book, Limit, Pool, Refit, Table, Terminal
from ledger.tables.limits import Limits
from ledger.tables.locking import lock_table
from ledger.tables.schedule import keeping_limits_playable, require_playable_limits, unplayable_limits
from ledger.tables.state import read_table


@transaction.atomic
def add_table(
    code: str, paytable: Paytable, dealt_by: str, pool: Pool | None, limits: Limits, *, by: Staff, now: datetime
) -> Table:
    """A table's first limits, like a paytable's first version, cover all earlier time."""
    by.require(Duty.SET_UP)
    if taken := find_code(code, Table.objects.values_list("code", flat=True)):
        raise Conflict("code_taken", f"There is already a table {taken}.", field="code")
    _check_equipment(paytable, dealt_by, pool, now)
    table = create_table(code, paytable, dealt_by, pool, by=by, now=now)
    for wager, (minimum, maximum) in limits.items():
        _add_limit(table, wager, minimum, maximum, THE_BEGINNING, by=by, now=now)
    for cause in unplayable_limits(table, now).values():
        raise Refused("bad_limits", cause, field="minimum")
    return table


def create_table(
    code: str, paytable: Paytable, dealt_by: str, pool: Pool | None, *, by: Staff | str, now: datetime
) -> Table:
    table = Table.objects.create(code=code, paytable=paytable, dealt_by=dealt_by, pool=pool)
    kinds = (Book.Kind.TABLE, Book.Kind.HISTORY)
    Book.objects.bulk_create(Book(name=f"{kind}/{code}", kind=kind, table=table) for kind in kinds)
    trail.record("Table added", table, by=by, now=now, after=_equipment(table))
    return table


@transaction.atomic
def refit_table(
    table: Table, paytable: Paytable, dealt_by: str, pool: Pool | None, *, by: Staff, now: datetime
) -> None:
    by.require(Duty.SET_UP)
    with lock_table(table.pk, now=now) as locked:
        table.refresh_from_db()
        if (paytable, dealt_by, pool) == (table.paytable, table.dealt_by, table.pool):
            return
        if locked.state.opened_at:
            raise Conflict("table_open", f"Close {table} before changing what it plays.")
        if paytable.game != table.paytable.game:
            raise Refused("wrong_game", f"{table} is a table for {table.paytable.engine.title}.", field="paytable")
        _check_equipment(paytable, dealt_by, pool, now)
        before = _equipment(table)
        table.refits.create(at=now, by=by.username, paytable=table.paytable, dealt_by=table.dealt_by, pool=table.pool)
        table.paytable, table.dealt_by, table.pool = paytable, dealt_by, pool
        table.save(update_fields=["paytable", "dealt_by", "pool"])
        require_playable_limits(table, now, field="paytable")
    trail.record(trail.TABLE_CHANGED, table, by=by, now=now, before=before, after=_equipment(table))


def last_refit(code: str) -> datetime | None:
    return Refit.objects.filter(table__code=code).values_list("at", flat=True).first()


@transaction.atomic
def set_limit(
    table: Table, wager: str, minimum: Pence, maximum: Pence, starts_at: datetime | None, *, by: Staff, now: datetime
) -> Limit:
    by.require(Duty.SET_LIMITS)
    if starts_at and starts_at < now - timedelta(minutes=1):
        raise Refused("in_the_past", "Limits cannot be set from a past time.", field="starts_at")
    starts_at = max(starts_at or now, now)
    with lock_table(table.pk, now=now), keeping_limits_playable(Table.objects.get(pk=table.pk), now, field="minimum"):
        present = table.limits.filter(wager=wager).in_force(starts_at).first()
        if present and (present.minimum, present.maximum) == (minimum, maximum):
            return present
        return _add_limit(table, wager, minimum, maximum, starts_at, by=by, now=now)


@transaction.atomic
def withdraw_limit(limit: Limit, reason: str, *, by: Staff, now: datetime) -> None:
    by.require(Duty.SET_LIMITS)
    with lock_table(limit.table_id, now=now), keeping_limits_playable(limit.table, now):
        limit.withdraw(required(reason), by=by.username, now=now)
    before = {"minimum": plain(limit.minimum), "maximum": plain(limit.maximum), "from": limit.starts_at}
    trail.record("Limits withdrawn", limit, by=by, now=now, before=before, after={"reason": limit.withdrawn_because})


def limited_wagers(paytable: Paytable) -> tuple[str, ...]:
    return tuple(wager.name for wager in paytable.limited_wagers)


def usual_limits(paytable: Paytable, minimum: Pence, maximum: Pence) -> Limits:
    """The same for each wager whose stake the player chooses."""
    return {wager.name: (minimum, maximum) for wager in paytable.limited_wagers if not wager.is_fixed}


@transaction.atomic
def issue_terminal(table: Table, name: str, *, by: Staff, now: datetime) -> tuple[Terminal, str]:
    """The token is returned this once, and never stored."""
    by.require(Duty.SET_UP)
    token, digest = new_token()
    terminal = Terminal.objects.create(table=table, name=name, token_digest=digest, issued_at=now)
    trail.record("Terminal added", terminal, by=by, now=now, after={"table": table.code, "name": name})
    return terminal, token


@transaction.atomic
def revoke_terminal(terminal: Terminal, *, by: Staff, now: datetime) -> None:
    by.require(Duty.SET_UP)
    if not Terminal.objects.filter(pk=terminal.pk, revoked_at=None).update(revoked_at=now):
        raise Conflict("already_revoked", f"{terminal} has already been revoked.")
    trail.record("Terminal revoked", terminal, by=by, now=now, before={"revoked": False}, after={"revoked": True})


def _add_limit(
    table: Table, wager: str, minimum: Pence, maximum: Pence, starts_at: datetime, *, by: Staff, now: datetime
) -> Limit:
    if wager not in limited_wagers(table.paytable):
        raise Refused("bad_wager", f"{table} has no limits on {in_words(wager)}.", field="wager")
    if not 0 < minimum <= maximum <= LARGEST_STAKE:
        cause = f"Limits run from 0.01 to {spoken(LARGEST_STAKE)}."
        cause = "The maximum is less than the minimum." if maximum < minimum else cause
        raise Refused("bad_limits", cause, field="maximum")
    old = read_table(table.pk, starts_at).limits.get(wager)
    limit = Limit.objects.create(
        table=table, wager=wager, minimum=minimum, maximum=maximum, starts_at=starts_at, set_by=by.username, set_at=now
    )
    before = {"minimum": plain(old[0]), "maximum": plain(old[1])} if old else {}
    after = {"minimum": plain(minimum), "maximum": plain(maximum), "from": max(starts_at, now)}
    trail.record("Limits set", limit, by=by, now=now, before=before, after=after)
    return limit


def _check_equipment(paytable: Paytable, dealt_by: str, pool: Pool | None, now: datetime) -> None:
    engine = paytable.engine
    if (version := paytable.version_at(now)) is None:
        raise Refused("not_approved", f"{paytable} has no approved version yet.", field="paytable")
    if engine.is_machine and dealt_by != Table.DealtBy.SERVER:
        raise Refused("server_deals", "The server deals at a machine.", field="dealt_by")
    if version.terms.jackpot and pool is None:
        raise Refused("bad_pool", f"{engine.title} needs a jackpot pool.", field="pool")
    if pool and not version.terms.jackpot:
        raise Refused("bad_pool", f"{version if engine.has_jackpot else engine.title} has no jackpot.", field="pool")
    if pool and Pool.objects.select_for_update(no_key=True).get(pk=pool.pk).successor_id:
        raise Conflict("pool_retired", f"The pool {pool} has been retired.", field="pool")
    if pool:
        pool.require_same_start(paytable, now, field="pool")


def _equipment(table: Table) -> dict[str, object]:
    return {"paytable": table.paytable.name, "dealt_by": table.dealt_by, "pool": table.pool and table.pool.code}
