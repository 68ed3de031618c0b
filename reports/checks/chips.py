"""An opener or a count that disagrees with the books or the notes, and a month's drop hold far from the past year's."""

from collections.abc import Iterator
from datetime import date, timedelta

from django.db.models import Sum

from casino.days.calendar import ONE_DAY
from casino.money import Pence
from ledger.chips.counts import explained_win
from ledger.chips.models import drop_hold
from ledger.chips.past import counts_of, with_variances
from ledger.models import PitNote, Session, Table
from reports.checks.scope import Scope
from reports.flags.findings import Finding, as_they_stand
from reports.models import Flag
from reports.surveillance.watches.drop import SHORTEST_PAST, DropHold

SMALLEST_GAP: Pence = 200_00  # between the noted and the counted drop


def check(scope: Scope) -> Iterator[Finding]:
    month_end = scope.today.replace(day=1) - ONE_DAY
    since = month_end.replace(day=1) - timedelta(days=365)
    flags = Flag.objects.filter(kind=Flag.Kind.CHIPS, table=scope.table, first_day__gte=since)
    yield from as_they_stand(_of_sessions(scope, since), flags.filter(watch="").exclude(cause__startswith="drop hold"))
    tested = Flag.objects.at([scope.table.pk]).filter(watch=DropHold.name)
    if not tested.covering(month_end.replace(day=1), month_end).exists():
        yield from _of_drop_hold(scope, since, month_end)


def _of_sessions(scope: Scope, since: date) -> Iterator[Finding]:
    casino, money = scope.casino, scope.casino.money
    notes = PitNote.objects.standing().filter(session__table=scope.table, session__gaming_day__gte=since)
    buy_ins = dict(notes.filter(what=PitNote.What.BUY_IN).order_by().values_list("session").annotate(Sum("amount")))
    for session, variance in with_variances(scope.table.sessions.filter(gaming_day__gte=since)):
        if variance:
            reason = f"The opener of {session} was found {casino.over_or_short(variance)}, against the last closer."
            yield _finding(session, "opener", variance, reason)
        if over := session.over and session.over - explained_win(session):
            wins = f"a win of {money(session.counted_win)}, where its hands give {money(session.counted_win - over)}"
            yield _finding(session, "count", over, f"The count of {session} is {casino.over_or_short(over)}: {wins}.")
        # A table at which nothing was noted has nothing to be set against.
        if session.counted_at and (noted := buy_ins.get(session.pk)):
            gap = session.drop - noted
            if abs(gap) >= max(SMALLEST_GAP, max(noted, session.drop) * casino.noted_drop_gap / 100):
                reason = f"The drop of {session} was counted at {money(session.drop)}, but {money(noted)} was noted."
                yield _finding(session, "noted drop", gap, reason)


def _finding(session: Session, what: str, amount: Pence, reason: str) -> Finding:
    return Finding(
        kind=Flag.Kind.CHIPS,
        cause=f"{what} {session.pk}",
        reason=reason,
        table_id=session.table_id,
        first_day=session.gaming_day,
        last_day=session.gaming_day,
        amount=amount,
    )


def _of_drop_hold(scope: Scope, since: date, month_end: date) -> Iterator[Finding]:
    month_start = month_end.replace(day=1)
    counts = counts_of(Table.objects.filter(pk=scope.table.pk), since, month_end).get(scope.table.code, [])
    past = [count for count in counts if count.gaming_day < month_start]
    month = drop_hold(counts[len(past) :])
    usual = drop_hold(past) if len({count.gaming_day for count in past}) >= SHORTEST_PAST else None
    if month is not None and usual is not None and 100 * abs(month - usual) >= scope.casino.drop_hold_gap:
        yield Finding(
            kind=Flag.Kind.CHIPS,
            cause=f"drop hold {scope.table.pk} {month_start}",
            reason=(
                f"Drop hold was {month:.1%} in {month_start:%B %Y}, against {usual:.1%} over the year before. A gap of "
                f"{scope.casino.drop_hold_gap} points calls for an investigation. "
                "That is the casino's rule, and luck alone often makes such a gap."
            ),
            table_id=scope.table.pk,
            first_day=month_start,
            last_day=month_end,
        )
