"""Starting, adjusting and retiring a pool."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction

from casino import sql
from casino.approvals import procedures as approvals
from casino.codes import find_code
from casino.models import Approval, Casino, Staff
from casino.money import Pence, plain
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from games.models import Paytable
from ledger.jackpots.meter import LockedPool
from ledger.jackpots.models import jackpot_start
from ledger.journal.batch import Batch
from ledger.journal.events import JackpotMoved
from ledger.models import Book, Pool, Table
from ledger.tables.locking import lock_book


class PoolAdjustment(approvals.Proposal, frozen=True):
    kind = "adjustment"
    signers = (Duty.APPROVE,)

    pool: str
    amount: Pence
    reason: str

    @property
    def subject(self) -> str:
        return f"pool {self.pool}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        with _moving(self.pool, by=by, now=now) as (batch, (pool,)):
            before = pool.meter
            _check_adjustment(Pool.objects.get(pk=pool.id), self.amount, now)
            pool.move(JackpotMoved(cause="adjustment", adjusted=self.amount, reason=self.reason), batch)
        after = {"meter": plain(pool.meter), "reason": self.reason}
        trail.record("Jackpot adjusted", self.pool, by=by, now=now, before={"meter": plain(before)}, after=after)


class PoolRetirement(approvals.Proposal, frozen=True):
    """The whole balance goes to another pool, and the tables with it."""

    kind = "retirement"
    signers = (Duty.APPROVE,)

    pool: str
    successor: str
    reason: str

    @property
    def subject(self) -> str:
        return f"pool {self.pool}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        tables = Table.objects.filter(pool__code=self.pool)
        for table in tables.order_by("pk"):
            lock_book(table.pk, Book.Kind.TABLE)
        with _moving(self.pool, self.successor, by=by, now=now) as (batch, (old, new)):
            if busy := tables.filter(open_round__isnull=False).first():
                raise Conflict("round_open", f"{busy} is playing for this pool. Sign again between rounds.")
            _check_heir(Pool.objects.get(pk=new.id), tables, now)
            balance = old.meter
            old.move(JackpotMoved(cause="transfer", adjusted=-balance, reason=f"To {new.code}: {self.reason}"), batch)
            new.move(JackpotMoved(cause="transfer", adjusted=balance, reason=f"From {old.code}: {self.reason}"), batch)
            tables.update(pool=new.id)
            Pool.objects.filter(pk=old.id).update(successor=new.id)
        after = {"meter": plain(0), "moved_to": new.code, "reason": self.reason}
        trail.record("Jackpot retired", self.pool, by=by, now=now, before={"meter": plain(balance)}, after=after)


@transaction.atomic
def add_pool(code: str, name: str, paytable: Paytable, *, by: Staff, now: datetime) -> Pool:
    by.require(Duty.SET_UP)
    if taken := find_code(code, Pool.objects.values_list("code", flat=True)):
        raise Conflict("code_taken", f"There is already a pool {taken}.", field="code")
    seed = jackpot_start(paytable, now)
    pool = Pool.objects.create(code=code, name=name, paytable=paytable)
    Book.objects.create(name=f"{Book.Kind.POOL}/{code}", kind=Book.Kind.POOL, pool=pool)
    with _moving(code, by=by, now=now) as (batch, (locked,)):
        locked.move(JackpotMoved(cause="seed", topped_up=seed), batch)
    pool.meter = seed
    trail.record("Jackpot added", pool, by=by, now=now, after={"paytable": paytable.name, "meter": plain(seed)})
    return pool


@transaction.atomic
def ask_to_adjust(pool: Pool, amount: Pence, reason: str, *, by: Staff, now: datetime) -> Approval:
    by.require(Duty.DRAFT)
    _require_in_play(pool.code, pool.successor_id)
    _check_adjustment(pool, amount, now)
    adjustment = PoolAdjustment(pool.code, amount, approvals.required(reason))
    return approvals.ask(adjustment, f"Adjust the {pool} jackpot by {Casino.get().money(amount)}", by=by, now=now)


@transaction.atomic
def ask_to_retire(pool: Pool, successor: Pool, reason: str, *, by: Staff, now: datetime) -> Approval:
    by.require(Duty.DRAFT)
    if successor == pool:
        raise Refused("bad_pool", "The balance must go to another pool.", field="successor")
    for each in (pool, successor):
        _require_in_play(each.code, each.successor_id)
    _check_heir(successor, pool.tables.all(), now)
    retirement = PoolRetirement(pool.code, successor.code, approvals.required(reason))
    return approvals.ask(retirement, f"Retire the {pool} jackpot into {successor}", by=by, now=now)


@contextmanager
def _moving(*codes: str, by: Staff, now: datetime) -> Iterator[tuple[Batch, list[LockedPool]]]:
    sql.lock(sql.Lock.GAMING_DAY, shared=True)
    pools = {code: LockedPool.lock(code) for code in sorted(codes)}
    for pool in pools.values():
        _require_in_play(pool.code, pool.successor_id)
    batch = Batch(now=now, booked_on=Casino.get().open_day(now), by=by.username)
    yield batch, [pools[code] for code in codes]
    for pool in pools.values():
        pool.save(batch)
    batch.write()


def _check_adjustment(pool: Pool, amount: Pence, now: datetime) -> None:
    floor = pool.starts_at(now)
    if not amount or pool.meter + amount < min(floor, pool.meter):
        cause = f"An adjustment must change the meter, and leave it at {Casino.get().money(floor)} or more."
        raise Refused("bad_amount", cause, field="amount")


def _check_heir(successor: Pool, tables: Iterable[Table], now: datetime) -> None:
    for table in tables:
        assert table.paytable  # a table with none has no pool
        successor.require_same_start(table.paytable, now, field="successor")


def _require_in_play(code: str, successor_id: int | None) -> None:
    if successor_id:
        raise Conflict("pool_retired", f"The pool {code} has been retired.")
