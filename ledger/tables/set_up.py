"""Putting tables on the floor, with their limits and terminals."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal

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
from games.catalogue import GAMES
from games.engines.engine import LARGEST_STAKE
from games.models import THE_BEGINNING, Paytable
from ledger.models import Book, Cabinet, KeptAs, Limit, Pit, Pool, Refit, Table, Terminal
from ledger.tables.limits import Limits
from ledger.tables.locking import lock_table
from ledger.tables.schedule import keeping_limits_playable, require_playable_limits, unplayable_limits
from ledger.tables.state import read_table

ANY_BET = "bet"  # the one wager of a game that has no paytable


@transaction.atomic
def add_table(
    code: str,
    paytable: Paytable,
    dealt_by: str,
    pool: Pool | None,
    limits: Limits,
    *,
    pit: str = "",
    by: Staff,
    now: datetime,
) -> Table:
    """A recorded table, or one of Pitbook's own machines."""
    table = Table(code=code, paytable=paytable, dealt_by=dealt_by, pool=pool)
    return put_on_the_floor(table, limits, pit=pit, by=by, now=now)


@transaction.atomic
def put_on_the_floor(table: Table, limits: Limits, *, pit: str = "", by: Staff, now: datetime) -> Table:
    """A table's first limits, like a paytable's first version, cover all earlier time."""
    by.require(Duty.SET_UP)
    if taken := find_code(table.code, Table.objects.values_list("code", flat=True)):
        raise Conflict("code_taken", f"There is already a table or a machine {taken}.", field="code")
    _check_equipment(table, now)
    table.pit = _pit_named(pit)
    open_books([table], by=by, now=now)
    for wager, (minimum, maximum) in limits.items():
        _add_limit(table, wager, minimum, maximum, THE_BEGINNING, by=by, now=now)
    for cause in unplayable_limits(table, now).values():
        raise Refused("bad_limits", cause, field="minimum")
    return table


def create_table(
    code: str, paytable: Paytable, dealt_by: str, pool: Pool | None, *, by: Staff | str, now: datetime
) -> Table:
    open_books([table := Table(code=code, paytable=paytable, dealt_by=dealt_by, pool=pool)], by=by, now=now)
    return table


def open_books(tables: Sequence[Table], *, by: Staff | str, now: datetime) -> None:
    """Save new tables, and give them their books."""
    for table in tables:
        table.game = table.paytable.game if table.paytable else game_named(table.game)
    Table.objects.bulk_create(tables)
    kinds = (Book.Kind.TABLE, Book.Kind.HISTORY)
    Book.objects.bulk_create(Book(name=f"{kind}/{each}", kind=kind, table=each) for each in tables for kind in kinds)
    Cabinet.objects.bulk_create(Cabinet(table=table, added_at=now) for table in tables if table.is_machine)
    trail.record_each("Table added", {table.code: _equipment(table) for table in tables}, by=by, now=now)


def game_named(name: str) -> str:
    """Pitbook's own name for a game that it knows, however that is written, so that reports put them together."""
    name = " ".join(name.lower().split())
    for game, known in GAMES.items():
        if re.sub(r"[\s_-]+", " ", name) in (game.replace("_", " "), known.engine.title.lower()):
            return game
    return name


@transaction.atomic
def refit_table(
    table: Table,
    paytable: Paytable | None,
    dealt_by: str,
    pool: Pool | None,
    kept_as: str | None = None,
    *,
    by: Staff,
    now: datetime,
) -> None:
    by.require(Duty.SET_UP)
    with lock_table(table.pk, now=now) as locked:
        table.refresh_from_db()
        was = {name: getattr(table, name) for name in ("paytable", "dealt_by", "pool", "kept_as")}
        wanted = {"paytable": paytable, "dealt_by": dealt_by, "pool": pool, "kept_as": kept_as or table.kept_as}
        if wanted == was:
            return
        if locked.state.opened_at:
            raise Conflict("table_open", f"Close {table} before changing what it plays, or how it is kept.")
        locked.state.require_no_round()  # a late one can be entered while it is closed
        if table.is_metered or wanted["kept_as"] == KeptAs.METERED:
            raise Refused("bad_refit", "A metered machine has no paytable or terminal, and stays as it is.")
        if (paytable.game if paytable else None) != table.game and (table.paytable or paytable):
            _require_a_new_game(table, paytable)
        before = _equipment(table)
        table.refits.create(at=now, by=by.username, **was)
        for name, value in wanted.items():
            setattr(table, name, value)
        _check_equipment(table, now)
        table.save(update_fields=[*wanted, "game"])
        require_playable_limits(table, now, field="paytable")
    trail.record(trail.TABLE_CHANGED, table, by=by, now=now, before=before, after=_equipment(table))


def _require_a_new_game(table: Table, paytable: Paytable | None) -> None:
    """A table that was set up under a name of the casino's own, such as `american roulette`, may take a paytable."""
    if paytable is None or table.game in GAMES or paytable.engine.is_machine:
        raise Refused("wrong_game", f"{table} is a table for {table.game_title}.", field="paytable")
    table.game = paytable.game


@transaction.atomic
def describe_table(
    table: Table, pit: str, stated_edge: Decimal | None, pace: int | None, *, by: Staff, now: datetime
) -> None:
    """None of these changes what is booked, so the table may be open."""
    by.require(Duty.SET_UP)
    before = _equipment(table)
    table.pit, table.stated_edge, table.pace = _pit_named(pit), stated_edge, pace
    if _equipment(table) != before:
        table.save(update_fields=["pit", "stated_edge", "pace"])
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


def limited_wagers(paytable: Paytable | None) -> tuple[str, ...]:
    return tuple(wager.name for wager in paytable.limited_wagers) if paytable else (ANY_BET,)


def usual_limits(paytable: Paytable | None, minimum: Pence, maximum: Pence) -> Limits:
    """The same for each wager whose stake the player chooses."""
    if paytable is None:
        return {ANY_BET: (minimum, maximum)}
    return {wager.name: (minimum, maximum) for wager in paytable.limited_wagers if not wager.is_fixed}


@transaction.atomic
def issue_terminal(table: Table, name: str, *, by: Staff, now: datetime) -> tuple[Terminal, str]:
    """The token is returned this once, and never stored."""
    by.require(Duty.SET_UP)
    if table.is_metered:
        raise Conflict("no_terminal_here", f"{table} is kept by its meters, and has no terminal.")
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
    if table.is_metered or wager not in limited_wagers(table.paytable):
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


def _pit_named(name: str) -> Pit | None:
    """A pit is there for as long as it has tables, so naming one adds it."""
    name = " ".join(name.split())
    if not name:
        return None
    pits = {pit.name.replace(" ", ""): pit for pit in Pit.objects.all()}
    known = find_code(name.replace(" ", ""), pits)
    return pits[known] if known else Pit.objects.get_or_create(name=name)[0]


def _check_equipment(table: Table, now: datetime) -> None:
    paytable, dealt_by, pool = table.paytable, table.dealt_by, table.pool
    if table.kept_as == KeptAs.COUNTED and (table.is_machine or pool or dealt_by != Table.DealtBy.HAND):
        raise Refused("bad_equipment", "A counted table is dealt by hand, is no machine, and feeds no jackpot pool.")
    if paytable is None:
        if table.kept_as == KeptAs.RECORDED:
            raise Refused("no_paytable", "A recorded table needs a paytable.", field="paytable")
        if not table.game.strip():
            raise Refused("no_game", "Choose a paytable, or name the game.", field="game")
        return
    engine = paytable.engine
    if (version := paytable.version_at(now)) is None:
        raise Refused("not_approved", f"{paytable} has no approved version yet.", field="paytable")
    if engine.is_machine and dealt_by != Table.DealtBy.SERVER:
        raise Refused("server_deals", "The server deals at a machine.", field="dealt_by")
    if version.terms.jackpot and pool is None and table.kept_as == KeptAs.RECORDED:
        raise Refused("bad_pool", f"{engine.title} needs a jackpot pool.", field="pool")
    if pool and not version.terms.jackpot:
        raise Refused("bad_pool", f"{version if engine.has_jackpot else engine.title} has no jackpot.", field="pool")
    if pool and Pool.objects.select_for_update(no_key=True).get(pk=pool.pk).successor_id:
        raise Conflict("pool_retired", f"The pool {pool} has been retired.", field="pool")
    if pool:
        pool.require_same_start(paytable, now, field="pool")


def _equipment(table: Table) -> dict[str, object]:
    plays = {"paytable": table.paytable.name} if table.paytable else {"game": table.game}
    stated = {"pit": table.pit and table.pit.name, "stated_edge": table.stated_edge, "pace": table.pace}
    kept = {"kept_as": table.kept_as, "dealt_by": table.dealt_by, "pool": table.pool and table.pool.code}
    return plays | kept | {name: value for name, value in stated.items() if value is not None}
