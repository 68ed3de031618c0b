"""How the night is going. Recorded play is exact, and the rest is an estimate until it is counted."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db.models import Q, Sum

from casino.days.calendar import ONE_DAY, Calendar
from casino.money import Pence
from ledger.chips.counts import recorded_play
from ledger.models import Session, Table
from ledger.night.estimates import Estimate, estimates_of
from reports.models import HourTotal

HOUR = timedelta(hours=1)


@dataclass
class Standing:
    """None is not yet known."""

    drop: Pence | None = None
    win: Pence | None = None
    drop_is_estimate: bool = False
    win_is_estimate: bool = False
    over: Pence = 0  # of the counts of recorded tables, as their pages give it

    @classmethod
    def total(cls, parts: Sequence["Standing"]) -> "Standing":
        return cls(
            _sum_of_known(part.drop for part in parts),
            _sum_of_known(part.win for part in parts),
            any(part.drop_is_estimate for part in parts),
            any(part.win_is_estimate for part in parts),
            sum(part.over for part in parts),
        )

    @property
    def drop_hold(self) -> float | None:
        return self.win / self.drop if self.drop and self.win is not None else None


class Point(NamedTuple):
    since_start: timedelta
    drop: Pence
    win: Pence


def estimates_by_table(today: date) -> dict[int, list[Estimate]]:
    """Today's sessions, and any that is still in play from an earlier day. From the earliest."""
    found = defaultdict(list)
    for estimate in estimates_of(Session.objects.filter(Q(gaming_day=today) | Q(closed_at=None)).order_by("pk")):
        found[estimate.session.table_id].append(estimate)
    return found


def standing_of(estimates: Sequence[Estimate], recorded_win: Pence | None) -> Standing:
    """Of one table. Where it is counted, its floats already hold whatever its rounds or a hand log say."""
    if not estimates:
        return Standing(win=recorded_win)
    drop = Standing.total([_drop_of(estimate) for estimate in estimates])
    if not any(estimate.session.is_kept_by_count for estimate in estimates):
        return replace(drop, win=recorded_win)
    return Standing.total([drop, *map(_win_of, estimates)])


def curve_of(day: date, calendar: Calendar, now: datetime) -> list[Point]:
    """The tables' drop and win at each hour of a gaming day, and at its end or now."""
    start, end = calendar.start_of(day), min(now, calendar.start_of(day + ONE_DAY))
    estimates = estimates_of(Session.objects.filter(gaming_day=day))
    counted = [estimate for estimate in estimates if estimate.session.is_kept_by_count]
    played = _wins_by_the_hour(day, [estimate.session for estimate in counted])
    moments = [start + HOUR * hours for hours in range(25) if start + HOUR * hours < end] + [end]
    return [
        Point(
            moment - start,
            sum(estimate.drop(moment) for estimate in estimates),
            sum(each.win(moment) or 0 for each in counted) + sum(win for hour, win in played if hour < moment),
        )
        for moment in (moments if estimates else ())
    ]


def _drop_of(estimate: Estimate) -> Standing:
    session = estimate.session
    if session.counted_at:
        return Standing(session.drop, over=0 if session.is_kept_by_count else session.over)
    return Standing(estimate.noted_drop() or None, drop_is_estimate=True)


def _win_of(estimate: Estimate) -> Standing:
    session = estimate.session
    if not session.is_kept_by_count:
        return Standing(win=recorded_play(session))
    return Standing(win=estimate.win(), win_is_estimate=not session.counted_at)


def recorded_wins(day: date) -> dict[int, Pence]:
    """Of each table and machine that had a bet, less what was voided."""
    hours = HourTotal.objects.filter(day=day, hands__gt=0)
    return dict(hours.values_list("table").annotate(Sum("win")))


def _wins_by_the_hour(day: date, counted: Iterable[Session]) -> list[tuple[datetime, Pence]]:
    hours = HourTotal.objects.filter(day=day, table__in=Table.objects.with_floats())
    for session in counted:
        until = Q(hour__lte=session.closed_at) if session.closed_at else Q()
        hours = hours.exclude(until & Q(table=session.table_id, hour__gt=session.opened_at - HOUR))
    return list(hours.values_list("hour").annotate(Sum("win")))


def _sum_of_known(amounts: Iterable[Pence | None]) -> Pence | None:
    known = [amount for amount in amounts if amount is not None]
    return sum(known) if known else None
