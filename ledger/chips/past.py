"""Tables' counts over time: Pitbook's own, and those that were imported."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery

from casino.money import Pence
from ledger.chips.models import value_of
from ledger.models import PastCount, Session, Table

IMPORTED = "imported"


class Count(NamedTuple):
    """One from an earlier system has only a drop and a win."""

    gaming_day: date
    game: str
    kept_as: str
    drop: Pence
    counted_win: Pence
    session: Session | None = None
    found: Pence = 0  # its opener's variance


def counts_of(tables: QuerySet[Table], first: date, last: date) -> dict[str, list[Count]]:
    """By table's code, from the earliest."""
    found, within = defaultdict(list), {"table__in": tables, "gaming_day__range": (first, last)}
    past = PastCount.objects.standing().filter(**within).values_list("table__code", "gaming_day", "game", "drop", "win")
    for code, day, game, drop, win in past:
        found[code].append(Count(day, game, IMPORTED, drop, win))
    for each, variance in with_variances(Session.objects.filter(**within).exclude(counted_at=None)):
        figures = each.kept_as, each.drop, each.counted_win
        found[each.table.code].append(Count(each.gaming_day, each.table.game, *figures, each, variance))
    return {code: sorted(counts, key=lambda count: count.gaming_day) for code, counts in sorted(found.items())}


def with_variances(sessions: QuerySet[Session]) -> Iterator[tuple[Session, Pence]]:
    """Each, with how much more it opened with than the one before it closed with."""
    earlier = Session.objects.filter(table=OuterRef("table"), pk__lt=OuterRef("pk")).order_by("-pk")
    annotated = sessions.annotate(last_closer=Subquery(earlier.values("closer")[:1])).prefetch_related("table")
    for session in annotated.order_by("pk"):
        yield session, 0 if session.last_closer is None else session.opener_value - value_of(session.last_closer)
