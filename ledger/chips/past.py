"""Tables' counts over time: Pitbook's own, and those that were imported."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery

from casino.models import Approval, Signature
from casino.money import Pence
from casino.staff.roles import Duty
from ledger.chips.models import value_of
from ledger.chips.sessions import float_of
from ledger.models import PastCount, Session, Stint, Table

IMPORTED = "imported"
_SIGNED = "approval__subject", "approval__decided_at", "by__username"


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


def crews_of(sessions: Sequence[Session]) -> dict[int, set[str]]:
    """For each of these closed sessions, the dealers who signed in at it, or who signed for its opener or closer."""
    crews: dict[int, set[str]] = {session.pk: set() for session in sessions}
    if not sessions:
        return crews
    tables = {session.table_id for session in sessions}
    span = min(each.opened_at for each in sessions), max(each.closed_at or each.opened_at for each in sessions)
    stints = Stint.objects.filter(Q(ended_at=None) | Q(ended_at__gt=span[0]), table__in=tables, began_at__lt=span[1])
    present = defaultdict(list)
    for table, began_at, ended_at, name in stints.values_list("table", "began_at", "ended_at", "dealer__username"):
        present[table].append((began_at, ended_at or span[1], name))
    signed = Signature.objects.filter(
        duty=Duty.DEAL,
        approval__subject__in=map(float_of, tables),
        approval__state=Approval.State.APPROVED,
        approval__decided_at__range=span,
    )
    signers = {(subject, at): name for subject, at, name in signed.values_list(*_SIGNED)}
    for each in sessions:
        start, end = each.opened_at, each.closed_at or each.opened_at
        crews[each.pk] = {name for began, ended, name in present[each.table_id] if began < end and ended > start}
        crews[each.pk].update(filter(None, (signers.get((float_of(each.table_id), at)) for at in (start, end))))
    return crews


def with_variances(sessions: QuerySet[Session]) -> Iterator[tuple[Session, Pence]]:
    """Each, with how much more it opened with than the one before it closed with."""
    earlier = Session.objects.filter(table=OuterRef("table"), pk__lt=OuterRef("pk")).order_by("-pk")
    annotated = sessions.annotate(last_closer=Subquery(earlier.values("closer")[:1])).prefetch_related("table")
    for session in annotated.order_by("pk"):
        yield session, 0 if session.last_closer is None else session.opener_value - value_of(session.last_closer)
