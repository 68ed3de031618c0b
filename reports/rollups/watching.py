"""Keeping the evidence on each player up to date, hand by hand."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

import msgspec
from django.db.models import Count

from games.deals import Hand
from games.odds.analyst import Analyst
from games.odds.peeking import fits
from ledger.journal.events import RoundSettled
from reports.checks.scope import LIFE
from reports.models import Flag, Watch
from reports.statistics.advantage import Suspicion, is_in_order
from reports.statistics.thresholds import advantage_threshold


class Watcher:
    def __init__(self, table_id: int, rounds: Iterable[RoundSettled], false_alarm_years: int) -> None:
        self.table_id, self.years = table_id, false_alarm_years
        self.has_new_suspect = False
        rounds = list(rounds)
        watches = Watch.objects.filter(table=table_id)
        known = watches.filter(who__in={_who(hand) for round in rounds for hand in round.deal.hands})
        closed = Flag.objects.filter(kind=Flag.Kind.ADVANTAGE_PLAY, table=table_id, state=Flag.State.CLOSED)
        self._closed: dict[str, list[Flag]] = {}
        for flag in closed:
            self._closed.setdefault(flag.cause.partition(" ")[2], []).append(flag)
        self._watches = {
            watch.who: (watch, msgspec.convert(watch.suspicion, Suspicion))
            for watch in known
            if watch.incident >= self._incident_of(watch.who)
        }
        busy = watches.filter(day__in={round.played_on for round in rounds}).values_list("day").annotate(Count("id"))
        self._players: Counter[date] = Counter(dict(busy))

    def watch(self, analyst: Analyst[Any], round: RoundSettled, entered_at: datetime | None = None) -> None:
        day, in_order = round.played_on, is_in_order(round.deal.house_cards[-4:])
        for hand in round.deal.hands:
            if not self._is_dealt_with(hand, day, entered_at) and (found := fits(analyst, round.deal, hand)):
                watch, suspicion = self._watches.get(_who(hand)) or self._start(hand, day)
                if suspicion.day != day:
                    self._players[day] += 1
                if suspicion.watch(found, day, in_order):
                    self._note_peak(watch, suspicion, hand.seat, day)

    def save(self) -> None:
        for watch, suspicion in self._watches.values():
            watch.pk, watch.day, watch.suspicion = None, suspicion.day or watch.day, msgspec.to_builtins(suspicion)
        Watch.objects.bulk_create(
            [watch for watch, _ in self._watches.values()],
            batch_size=1000,
            update_conflicts=True,
            unique_fields=["table", "who"],
            update_fields=["seat", "day", "suspicion", "incident", "first_day", "peak_day", "excess"],
        )

    def _note_peak(self, watch: Watch, suspicion: Suspicion, seat: int, day: date) -> None:
        excess = suspicion.run_peak / advantage_threshold(self.years, self._players[day])
        if excess >= 1:
            covered = [watch.first_day, watch.peak_day] if watch.first_day else []
            days = [*covered, suspicion.run_since or day, day]
            self.has_new_suspect |= covered != [min(days), max(days)]
            watch.first_day, watch.peak_day, watch.seat = min(days), max(days), seat
        watch.excess = max(excess, watch.excess)

    def _start(self, hand: Hand, day: date) -> tuple[Watch, Suspicion]:
        watch = Watch(table_id=self.table_id, who=_who(hand), player=hand.player, seat=hand.seat, day=day, peak_day=day)
        watch.incident = self._incident_of(watch.who)
        return self._watches.setdefault(watch.who, (watch, Suspicion()))

    def _incident_of(self, who: str) -> int:
        return 1 + max((flag.incident for flag in self._closed.get(who, ())), default=0)

    def _is_dealt_with(self, hand: Hand, day: date, entered_at: datetime | None) -> bool:
        """A closed flag answers for what its days held by then, also when the roll-ups are made again."""
        for flag in self._closed.get(_who(hand), ()) if self._closed else ():
            is_its_day = (flag.first_day <= day or flag.period == LIFE) and day <= flag.last_day
            if is_its_day and entered_at and flag.closed_at and entered_at <= flag.closed_at:
                return True
        return False


def _who(hand: Hand) -> str:
    return f"player {hand.player}" if hand.player else f"seat {hand.seat}"
