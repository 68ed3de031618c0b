"""A paytable's edges, warnings and differences, as the editor and the approver both see them."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.formats import localize

from casino.models import Casino
from casino.money import Pence
from casino.wording import in_words
from games.catalogue import analyst_for, engine_for
from games.engines.engine import Engine
from games.models import Paytable, PaytableVersion
from games.paytables import review
from games.paytables.changes import overtaken
from games.paytables.terms import Terms
from ledger.machines.categories import category_warnings
from ledger.models import KeptAs, Limit, Pool, Table
from ledger.tables.limits import applying
from ledger.tables.state import read_table


def appraise(terms: Terms, against: PaytableVersion | None, now: datetime) -> dict[str, Any]:
    casino, highest = Casino.get(), _highest_stakes(terms.name, now)
    comparable = against if against and against.terms.game == terms.game else None
    before = {(e.wager, e.condition): e.edge for e in review.edges(comparable.terms, highest)} if comparable else {}
    edges = [
        (edge, before.get((edge.wager, edge.condition), before.get((edge.wager, ""))))
        for edge in review.edges(terms, highest)
    ]
    analyst = analyst_for(terms)
    return {
        "basis": analyst.engine.edge_basis,
        "rule_effects": analyst.rule_effects(),
        "chart": analyst.chart(),
        "edges": [(edge, was, None if was is None else edge.edge - was) for edge, was in edges],
        "warnings": list(review.warnings(terms, highest, casino.cap, casino.symbol)),
        "against": comparable,
        "differences": review.differences(comparable.terms, terms) if comparable else [],
    }


def consequences(terms: Terms, wanted: datetime | None, now: datetime) -> list[str]:
    """What else approving these terms would do, or what would undo them."""
    money, starts, found = Casino.get().money, max(wanted or now, now), []
    for older in overtaken(terms.name, starts, now):
        when = localize(timezone.localtime(older.in_force_from))
        found.append(f"Approving this withdraws {older}, which would otherwise replace it on {when}.")
    if jackpot := terms.jackpot:
        for pool in Pool.objects.filter(paytable__name=terms.name, successor=None, meter__lt=jackpot.starts_at):
            rise = f"from {money(pool.meter)} to {money(jackpot.starts_at)}"
            found.append(f"The house will top up the {pool} jackpot {rise}, at the first bet under these terms.")
    if present := in_force(terms.name, now):
        found += _at_its_tables(engine_for(present.terms), engine_for(terms), money, now)
    return found


def _at_its_tables(old: Engine, new: Engine, money: Callable[[Pence], str], now: datetime) -> Iterator[str]:
    """Where the bets on offer change, or a machine could pass its category."""
    for table in Table.objects.filter(paytable__name=new.paytable.name):
        limits = applying(new, read_table(table.pk, now).limits)
        for wager in (wager for wager in old.offered if wager not in new.offered):
            yield f"{table} will no longer offer {in_words(wager)}."
        for wager in (wager for wager in limits if wager not in old.offered):
            yield f"{table} will offer {in_words(wager)}, with limits of {' to '.join(map(money, limits[wager]))}."
        yield from category_warnings(table, now, new)
        if new.paytable.jackpot and not old.paytable.jackpot and table.kept_as == KeptAs.RECORDED:
            yield f"{table} will take no progressive bet until its set-up is given a jackpot pool."


def in_force(name: str, now: datetime) -> PaytableVersion | None:
    paytable = Paytable.objects.filter(name=name).first()
    return paytable.version_at(now) if paytable else None


def _highest_stakes(name: str, now: datetime) -> dict[str, Pence]:
    """The highest maximum, in force or to come, at any table that plays this paytable."""
    limits = Limit.objects.filter(table__paytable__name=name)
    found = sorted([*limits.in_force(now), *limits.scheduled(now)], key=lambda limit: limit.maximum)
    return {limit.wager: limit.maximum for limit in found}
