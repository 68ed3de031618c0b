"""A machine's category, and what its maker states of it."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from django.db import transaction

from casino.models import Casino, Staff
from casino.money import LARGEST_AMOUNT, plain
from casino.refusals import Conflict
from casino.staff import trail
from casino.staff.roles import Duty
from games.engines.engine import Engine
from ledger.models import Cabinet, KeptAs, Table
from ledger.tables.set_up import put_on_the_floor
from ledger.tables.state import read_table


@transaction.atomic
def add_metered_machine(code: str, game: str, stated: dict[str, Any], *, by: Staff, now: datetime) -> Table:
    machine = put_on_the_floor(Table(code=code, game=game, kept_as=KeptAs.METERED), {}, by=by, now=now)
    describe_machine(machine, stated, by=by, now=now)
    return machine


@transaction.atomic
def describe_machine(machine: Table, stated: dict[str, Any], *, by: Staff, now: datetime) -> None:
    """`stated` holds new values for its `Cabinet`."""
    by.require(Duty.SET_UP)
    cabinet = Cabinet.objects.filter(table=machine)
    if (before := cabinet.values(*stated).first()) is None:
        raise Conflict("not_a_machine", f"{machine} is not a machine.")
    if before != stated:
        cabinet.update(**stated)
        trail.record("Machine described", machine, by=by, now=now, before=_shown(before), after=_shown(stated))


def category_warnings(machine: Table, now: datetime, engine: Engine | None = None) -> Iterator[str]:
    """Where its paytable, or this one in its place, can pass its category's top stake or prize."""
    state = read_table(machine.pk, now)
    if state.in_force is None or not state.is_machine:
        return
    engine, cabinet, money = engine or state.in_force.engine, machine.cabinet, Casino.get().money
    wager = engine.wagers[0]
    least, most = state.limits.get(wager, (0, LARGEST_AMOUNT))
    stakes = [stake for stake in engine.fixed_stakes(wager) if least <= stake <= most] or [0]
    its = f"{machine} is in category {cabinet.category}"
    if stakes[-1] > cabinet.top_stake:
        yield f"{its}, whose top stake is {money(cabinet.top_stake)}, but takes {money(stakes[-1])}."
    if (prize := max(engine.largest_payout(stake, 0) for stake in stakes)) > cabinet.top_prize:
        how = ", with its playoff" if "playoff" in engine.offered else ""
        yield f"{its}, whose top prize is {money(cabinet.top_prize)}, but can pay {money(prize)}{how}."


def _shown(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: plain(value) if name.startswith("top_") else value for name, value in values.items()}
