"""How full each table was in each open hour, and what that hour was worth."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from statistics import fmean
from typing import NamedTuple

from django.contrib.postgres.aggregates import BitOr
from django.db.models import Sum

from casino.days.calendar import Calendar, Period
from casino.money import Pence
from casino.refusals import Conflict
from ledger.models import KeptAs, PitNote, Rating, Table
from ledger.players.ratings import USUAL_PACE, edge_of
from ledger.tables.set_up import ANY_BET
from reports.models import HourTotal
from reports.rollups.players import SPELL
from reports.statistics.tally import FINE

HOUR = timedelta(hours=1)
A_HEADCOUNT_LASTS = 2  # hours, until another is made
USUAL_SEATS = 7
FULL, IDLE = 0.85, 0.15  # of the seats
_PLAY = ("rounds", "hands", "laid", "theoretical")


@dataclass
class Yield:
    """Of any open hours together. Each figure has its own hours, as a counted table's may be unknown for some."""

    open_hours: float = 0
    counted_hours: float = 0  # those for which the players are known
    seat_hours: float = 0
    room: float = 0  # the seat hours that there were to take
    rounds: float = 0
    priced_hours: float = 0  # those for which their stakes are known too
    priced_seat_hours: float = 0
    hands: float = 0
    laid: float = 0
    theoretical: float = 0
    estimated_hours: float = 0

    @classmethod
    def sum(cls, many: Iterable["Yield"]) -> "Yield":
        total = cls()
        for each in many:
            total.add(each)
        return total

    def add(self, other: "Yield") -> None:
        for field in fields(self):
            setattr(self, field.name, getattr(self, field.name) + getattr(other, field.name))

    @property
    def seats_taken(self) -> float | None:
        return self.seat_hours / self.counted_hours if self.counted_hours else None

    @property
    def fullness(self) -> float | None:
        return self.seat_hours / self.room if self.room else None

    @property
    def rounds_an_hour(self) -> float | None:
        return self.rounds / self.counted_hours if self.counted_hours else None

    @property
    def average_stake(self) -> Pence | None:
        return round(self.laid / self.hands) if self.hands else None

    @property
    def theoretical_an_hour(self) -> Pence | None:
        """Not known if most of the players' stakes are not, as the empty tables would then speak for the busy ones."""
        is_known = self.priced_hours and 2 * self.priced_seat_hours >= self.seat_hours
        return round(self.theoretical / self.priced_hours) if is_known else None

    @property
    def basis(self) -> str:
        return "estimated" if self.estimated_hours else "recorded"

    @property
    def standing(self) -> str:
        """Half an hour is the least that says anything."""
        if self.fullness is None or self.counted_hours < 0.5:
            return ""
        return "full" if self.fullness >= FULL else "idle" if self.fullness <= IDLE else ""


class Slot(NamedTuple):
    """An hour of the week. The small hours belong to the gaming day before."""

    weekday: int  # of the gaming day, from Monday's 0
    place: int  # in that day
    hour: int  # on the clock


def yields_of(
    table: Table, period: Period, calendar: Calendar, now: datetime
) -> dict[tuple[Slot, Pence | None], Yield]:
    """By hour of the week, and by the minimum that was in force as the hour began."""
    found: defaultdict[tuple[Slot, Pence | None], Yield] = defaultdict(Yield)
    minimums, hours = _Minimums(table), _Hours(table, period, calendar, now)
    for since, figures in hours.all():
        clock = since.astimezone(calendar.zone).hour
        slot = Slot(calendar.day_of(since).weekday(), (clock - calendar.day_starts.hour) % 24, clock)
        found[slot, minimums.at(since)].add(figures)
    return dict(sorted(found.items(), key=lambda item: (item[0][0], item[0][1] or 0)))


class _Minimums:
    """Of the table's main wager."""

    def __init__(self, table: Table) -> None:
        limits = list(table.limits.standing().order_by("starts_at", "id"))
        in_order = [*(wager.name for wager in (table.paytable.engine.menu if table.paytable else ())), ANY_BET]
        main = next((name for name in in_order if any(each.wager == name for each in limits)), "")
        self._limits = [each for each in limits if each.wager == main]

    def at(self, moment: datetime) -> Pence | None:
        place = bisect_right(self._limits, moment, key=lambda limit: limit.starts_at)
        return self._limits[place - 1].minimum if place else None


class _Hours:
    def __init__(self, table: Table, period: Period, calendar: Calendar, now: datetime) -> None:
        self.table, self.period, self.calendar, self.now = table, period, calendar, now
        self.seats = table.paytable.engine.seats if table.paytable else USUAL_SEATS
        self.start, self.end = period.moments(calendar)
        totals = HourTotal.objects.filter(table=table, day__range=period.days, hands__gt=0).values_list("hour")
        self.played = {
            hour: sums for hour, *sums in totals.annotate(*(Sum(name) for name in _PLAY), played=BitOr("spells"))
        }

    def all(self) -> Iterator[tuple[datetime, Yield]]:
        """Each from when it was open. One that has play but no session, as an import may, counts as open throughout."""
        opened: dict[datetime, tuple[datetime, float, bool]] = {}
        sessions = self.table.sessions.filter(opened_at__lt=self.end).exclude(closed_at__lte=self.start)
        for began, closed, kept_as in sessions.order_by("opened_at").values_list("opened_at", "closed_at", "kept_as"):
            for hour, since, length in self.split(began, closed or self.now):
                first, so_far, _ = opened.get(hour, (since, 0, False))
                opened[hour] = first, so_far + length, kept_as == KeptAs.COUNTED
        estimates = _Estimates(self) if any(is_counted for *_, is_counted in opened.values()) else None
        for hour in opened.keys() | self.played.keys():
            since, length, is_counted = opened.get(hour, (max(hour, self.start), 1, False))
            if estimates and is_counted and hour not in self.played:
                yield since, estimates.of(hour, length)
            else:
                yield since, self._recorded(hour, length)

    def _recorded(self, hour: datetime, length: float) -> Yield:
        figures = Yield(length, length, room=self.seats * length, priced_hours=length)
        if hour in self.played:
            figures.rounds, figures.hands, figures.laid, theoretical, spells = map(int, self.played[hour])
            playing = min(length, spells.bit_count() * SPELL / HOUR)
            figures.seat_hours, figures.theoretical = playing * figures.hands / figures.rounds, theoretical / FINE
            figures.priced_seat_hours = figures.seat_hours
        return figures

    def split(self, began: datetime, ended: datetime) -> Iterator[tuple[datetime, datetime, float]]:
        """Each hour of the clock that this time touches, with its first moment in it and its length, in hours."""
        since, ended = max(began, self.start), min(ended, self.end)
        while since < ended:
            hour = self.calendar.hour_of(since)
            yield hour, since, (min(ended, hour + HOUR) - since) / HOUR
            since = hour + HOUR


class _Estimates:
    """A counted table's hours, from its headcounts, its ratings, and its stated pace and edge."""

    def __init__(self, hours: _Hours) -> None:
        table, self.seats, self.pace = hours.table, hours.seats, hours.table.pace or USUAL_PACE
        self.heads: defaultdict[datetime, list[int]] = defaultdict(list)
        notes = PitNote.objects.standing().filter(session__table=table, what=PitNote.What.HEADCOUNT)
        for at, heads in notes.filter(at__gte=hours.start, at__lt=hours.end).values_list("at", "amount"):
            self.heads[hours.calendar.hour_of(at)].append(heads)
        self.bets: defaultdict[datetime, list[Pence]] = defaultdict(list)
        ratings = table.ratings.filter(day__range=hours.period.days).exclude(state=Rating.State.STRUCK_OUT)
        for began, ended, bet in ratings.values_list("began_at", "ended_at", "average_bet"):
            for hour, *_ in hours.split(began, ended or hours.now):
                self.bets[hour].append(bet)
        self.usual_bet = fmean(every) if (every := [bet for bets in self.bets.values() for bet in bets]) else None
        self.edge = None
        with suppress(Conflict):
            self.edge = float(edge_of(table, hours.now))

    def of(self, hour: datetime, length: float) -> Yield:
        figures = Yield(length, estimated_hours=length)
        lately = [
            self.heads[hour - back * HOUR] for back in range(A_HEADCOUNT_LASTS + 1) if hour - back * HOUR in self.heads
        ]
        if not lately:
            return figures
        heads = fmean(lately[0]) if hour in self.heads else lately[0][-1]
        figures.counted_hours, figures.seat_hours = length, heads * length
        figures.room, figures.rounds = max(self.seats, heads) * length, self.pace * length * (heads > 0)
        bet = fmean(self.bets[hour]) if hour in self.bets else self.usual_bet
        if bet is not None and self.edge is not None:
            figures.priced_hours, figures.hands = length, heads * figures.rounds
            figures.priced_seat_hours, figures.laid = figures.seat_hours, figures.hands * bet
            figures.theoretical = figures.laid * self.edge
        return figures
