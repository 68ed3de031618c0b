"""A count that disagrees with the recorded hands, and a month's drop hold far from the past year's."""

from collections.abc import Iterator
from datetime import timedelta

from casino.days.calendar import ONE_DAY
from ledger.chips.models import drop_hold
from reports.checks.scope import Scope
from reports.flags.findings import Finding
from reports.models import Flag

SHORTEST_PAST = 28  # counted days, before a table has a past to be compared with


def check(scope: Scope) -> Iterator[Finding]:
    month_end = scope.today.replace(day=1) - ONE_DAY
    month_start = month_end.replace(day=1)
    counted = scope.table.sessions.exclude(counted_at=None)
    sessions = list(counted.filter(gaming_day__gte=month_start - timedelta(days=365)).order_by("opened_at"))
    money = scope.casino.money
    for session in sessions:
        if session.over:
            yield Finding(
                kind=Flag.Kind.CHIPS,
                cause=f"count {session.pk}",
                reason=(
                    f"The count of {session} is {money(abs(session.over))} {'over' if session.over > 0 else 'short'}: "
                    f"a win of {money(session.counted_win)}, where its hands give "
                    f"{money(session.counted_win - session.over)}."
                ),
                table_id=scope.table.pk,
                first_day=session.gaming_day,
                last_day=session.gaming_day,
                amount=session.over,
            )
    past = [session for session in sessions if session.gaming_day < month_start]
    month = drop_hold([session for session in sessions if month_start <= session.gaming_day <= month_end])
    usual = drop_hold(past) if len({session.gaming_day for session in past}) >= SHORTEST_PAST else None
    if month is not None and usual is not None and 100 * abs(month - usual) >= scope.casino.drop_hold_gap:
        yield Finding(
            kind=Flag.Kind.CHIPS,
            cause=f"drop hold {scope.table.pk} {month_start}",
            reason=(
                f"Drop hold was {month:.1%} in {month_start:%B %Y}, against {usual:.1%} over the year before. A gap of "
                f"{scope.casino.drop_hold_gap} points calls for an investigation. That is policy, and no test."
            ),
            table_id=scope.table.pk,
            first_day=month_start,
            last_day=month_end,
        )
