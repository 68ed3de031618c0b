"""How full each table was in each open hour, and what that hour was worth."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from statistics import fmean

from django.contrib.postgres.aggregates import BitOr
from django.db.models import Sum

from casino.days.calendar import Calendar, Period
from casino.money import Pence
from casino.refusals import Conflict
from ledger.models import KeptAs, Limit, PitNote, Session, Table
from ledger.players.ratings import USUAL_PACE, edge_of, standing_ratings
from ledger.tables.models import TableQuerySet
from ledger.tables.set_up import ANY_BET
from reports.models import HourTotal
from reports.rollups.players import SPELL
from reports.running.figures import Slot, Yield
from reports.statistics.tally import FINE

HOUR = timedelta(hours=1)
A_HEADCOUNT_LASTS = 2  # hours, until another is made
USUAL_SEATS = 7
AT_A_TIME = 25  # tables


def yields_of(
    tables: TableQuerySet, period: Period, calendar: Calendar, now: datetime
) -> Iterator[tuple[Table, dict[tuple[Slot, Pence | None], Yield]]]:
    """Each table's, by hour of the week and by the minimum that was in force as the hour began."""
    every = list(tables.with_floats().select_related("paytable"))
    for first in range(0, len(every), AT_A_TIME):
        for hours in _Reader(period, calendar, now).read(every[first : first + AT_A_TIME]):
            found: defaultdict[tuple[Slot, Pence | None], Yield] = defaultdict(Yield)
            for since, figures in hours.all():
                clock = since.astimezone(calendar.zone).hour
                slot = Slot(calendar.day_of(since).weekday(), (clock - calendar.day_starts.hour) % 24, clock)
                found[slot, hours.minimum_at(since)].add(figures)
            yield hours.table, dict(sorted(found.items(), key=lambda item: (item[0][0], item[0][1] or 0)))


@dataclass
class _Hours:
    """One table's, each under the moment at which it began."""

    table: Table
    limits: list[Limit] = field(default_factory=list)  # of its main wager, from the earliest
    opened: dict[datetime, tuple[datetime, float, bool]] = field(default_factory=dict)  # when, how long, and if counted
    played: dict[datetime, list[int]] = field(default_factory=dict)
    heads: dict[datetime, list[int]] = field(default_factory=dict)
    bets: dict[datetime, list[Pence]] = field(default_factory=dict)
    edge: float | None = None

    @property
    def seats(self) -> int:
        return self.table.paytable.engine.seats if self.table.paytable else USUAL_SEATS

    def minimum_at(self, moment: datetime) -> Pence | None:
        place = bisect_right(self.limits, moment, key=lambda limit: limit.starts_at)
        return self.limits[place - 1].minimum if place else None

    def all(self) -> Iterator[tuple[datetime, Yield]]:
        """Each from when it was open. One that has play but no session, as an import may, counts as open throughout."""
        usual_bets = [bet for bets in self.bets.values() for bet in bets]
        usual_bet = fmean(usual_bets) if usual_bets else None
        for hour in self.opened.keys() | self.played.keys():
            since, length, is_counted = self.opened.get(hour, (hour, 1, False))
            is_estimated = is_counted and hour not in self.played
            yield since, self._estimated(hour, length, usual_bet) if is_estimated else self._recorded(hour, length)

    def _recorded(self, hour: datetime, length: float) -> Yield:
        figures = Yield(length, length, room=self.seats * length, priced_hours=length)
        if hour in self.played:
            figures.rounds, figures.hands, figures.laid, theoretical, spells = self.played[hour]
            playing = min(length, spells.bit_count() * SPELL / HOUR)
            figures.seat_hours = figures.priced_seat_hours = playing * figures.hands / figures.rounds
            figures.theoretical = theoretical / FINE
        return figures

    def _estimated(self, hour: datetime, length: float, usual_bet: float | None) -> Yield:
        """From its headcounts, its ratings, and its stated pace and edge."""
        figures = Yield(length, estimated_hours=length)
        lately = (self.heads.get(hour - back * HOUR) for back in range(A_HEADCOUNT_LASTS + 1))
        if (counted := next(filter(None, lately), None)) is None:
            return figures
        heads = fmean(counted) if hour in self.heads else counted[-1]
        figures.counted_hours, figures.seat_hours = length, heads * length
        figures.room = max(self.seats, heads) * length
        figures.rounds = (self.table.pace or USUAL_PACE) * length * (heads > 0)
        bet = fmean(self.bets[hour]) if hour in self.bets else usual_bet
        if bet is not None and self.edge is not None:
            figures.priced_hours, figures.priced_seat_hours = length, figures.seat_hours
            figures.hands = heads * figures.rounds
            figures.laid = figures.hands * bet
            figures.theoretical = figures.laid * self.edge
        return figures


class _Reader:
    def __init__(self, period: Period, calendar: Calendar, now: datetime) -> None:
        self.period, self.calendar, self.now = period, calendar, now
        self.start, self.end = period.moments(calendar)

    def read(self, tables: Sequence[Table]) -> list[_Hours]:
        hours = {table.pk: _Hours(table) for table in tables}
        self._read_limits(hours)
        self._read_play(hours)
        self._read_notes(hours)
        return list(hours.values())

    def _read_limits(self, hours: dict[int, _Hours]) -> None:
        by_wager = defaultdict(list)
        for limit in Limit.objects.standing().filter(table__in=hours).order_by("starts_at", "id"):
            by_wager[limit.table_id, limit.wager].append(limit)
        for pk, each in hours.items():
            wagers = [wager.name for wager in each.table.paytable.engine.menu] if each.table.paytable else [ANY_BET]
            each.limits = next((by_wager[pk, wager] for wager in wagers if (pk, wager) in by_wager), [])

    def _read_play(self, hours: dict[int, _Hours]) -> None:
        sessions = Session.objects.filter(table__in=hours, opened_at__lt=self.end).exclude(closed_at__lte=self.start)
        spans = sessions.order_by("opened_at").values_list("table", "opened_at", "closed_at", "kept_as")
        for table, began, closed, kept_as in spans:
            for hour, since, length in self._split(began, closed):
                first, so_far, _ = hours[table].opened.get(hour, (since, 0, False))
                hours[table].opened[hour] = first, so_far + length, kept_as == KeptAs.COUNTED
        totals = HourTotal.objects.filter(table__in=hours, day__range=self.period.days, hands__gt=0)
        sums = (Sum(name) for name in ("rounds", "hands", "laid", "theoretical"))
        for table, hour, *figures in totals.values_list("table", "hour").annotate(*sums, played=BitOr("spells")):
            hours[table].played[hour] = list(map(int, figures))

    def _read_notes(self, hours: dict[int, _Hours]) -> None:
        notes = PitNote.objects.standing().filter(session__table__in=hours, what=PitNote.What.HEADCOUNT)
        notes = notes.filter(at__gte=self.start, at__lt=self.end)
        for table, at, heads in notes.values_list("session__table", "at", "amount"):
            hours[table].heads.setdefault(self.calendar.hour_of(at), []).append(heads)
        ratings = standing_ratings().filter(table__in=hours, day__range=self.period.days)
        for table, began, ended, bet in ratings.values_list("table", "began_at", "ended_at", "average_bet"):
            for hour, *_ in self._split(began, ended):
                hours[table].bets.setdefault(hour, []).append(bet)
        for each in (each for each in hours.values() if each.bets):
            with suppress(Conflict):  # it has no edge
                each.edge = float(edge_of(each.table, self.now))

    def _split(self, began: datetime, ended: datetime | None) -> Iterator[tuple[datetime, datetime, float]]:
        """Each hour of the clock that this time touches, with its first moment in it and its length, in hours."""
        since, ended = max(began, self.start), min(ended or self.now, self.end)
        while since < ended:
            hour = self.calendar.hour_of(since)
            yield hour, since, (min(ended, hour + HOUR) - since) / HOUR
            since = hour + HOUR
