"""A paytable's edges, warnings and differences, as the editor and the approver both see them."""

from datetime import datetime
from typing import Any

from casino.models import Casino
from casino.money import Pence
from games.models import Paytable, PaytableVersion
from games.paytables import review
from games.paytables.terms import Terms
from ledger.models import Limit


def appraise(terms: Terms, against: PaytableVersion | None, now: datetime) -> dict[str, Any]:
    casino, highest = Casino.get(), _highest_stakes(terms.name, now)
    comparable = against if against and against.terms.game == terms.game else None
    before = {(e.wager, e.condition): e.edge for e in review.edges(comparable.terms, highest)} if comparable else {}
    edges = [(edge, before.get((edge.wager, edge.condition))) for edge in review.edges(terms, highest)]
    return {
        "edges": [(edge, was, None if was is None else edge.edge - was) for edge, was in edges],
        "warnings": list(review.warnings(terms, highest, casino.cap, casino.symbol)),
        "against": comparable,
        "differences": review.differences(comparable.terms, terms) if comparable else [],
    }


def in_force(name: str, now: datetime) -> PaytableVersion | None:
    paytable = Paytable.objects.filter(name=name).first()
    return paytable.version_at(now) if paytable else None


def _highest_stakes(name: str, now: datetime) -> dict[str, Pence]:
    """The highest maximum, in force or to come, at any table that plays this paytable."""
    limits = Limit.objects.filter(table__paytable__name=name)
    found = sorted([*limits.in_force(now), *limits.filter(starts_at__gt=now)], key=lambda limit: limit.maximum)
    return {limit.wager: limit.maximum for limit in found}
