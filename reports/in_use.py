"""What this casino has any use for, so that a small one need not meet the rest."""

from enum import Enum, auto
from functools import cache
from typing import Any

from django.db.models import Exists, Q, QuerySet

from casino import sql
from casino.models import Casino
from ledger.models import Cabinet, Dispute, Handover, KeptAs, Pool, Table, Terminal
from reports.models import DayTotal


class Use(Enum):
    RECORDED_PLAY = auto()
    JACKPOTS = auto()
    MACHINES = auto()
    ROULETTE = auto()
    BLACKJACK = auto()
    TERMINALS = auto()
    HANDOVERS = auto()
    DISPUTES = auto()


# Each is of use once there is one of these.
_SIGNS: dict[Use, QuerySet[Any]] = {
    Use.RECORDED_PLAY: Table.objects.filter(Q(kept_as=KeptAs.RECORDED) | Exists(DayTotal.objects.all())),
    Use.JACKPOTS: Pool.objects.all(),
    Use.MACHINES: Cabinet.objects.all(),
    Use.ROULETTE: Table.objects.filter(paytable__game="roulette"),
    Use.BLACKJACK: Table.objects.filter(paytable__game="blackjack"),
    Use.TERMINALS: Terminal.objects.all(),
    Use.HANDOVERS: Handover.objects.all(),
    Use.DISPUTES: Dispute.objects.all(),
}


def unused() -> set[Use]:
    return {use for use, is_used in zip(_SIGNS, next(sql.execute(*_query())), strict=True) if not is_used}


@cache
def _query() -> tuple[str, tuple[Any, ...]]:
    """Every page asks, and building the query takes ten times as long as running it."""
    return Casino.objects.values_list(*map(Exists, _SIGNS.values())).query.sql_with_params()
