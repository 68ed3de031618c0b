"""Keeping the evidence on each player up to date, hand by hand."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from typing import Any

import msgspec
from django.db.models import Count

from games.deals import Hand
from games.odds.analyst import Analyst
from games.odds.peeking import fits
from ledger.journal.events import RoundSettled
from reports.models import Watch
from reports.statistics.advantage import Suspicion, is_in_order
from reports.statistics.thresholds import advantage_threshold


class Watcher:
    def __init__(self, table_id: int, rounds: Iterable[RoundSettled], false_alarm_years: int) -> None:
        self.table_id, self.years = table_id, false_alarm_years
        self.has_new_suspect = False
        rounds = list(rounds)
        watches = Watch.objects.filter(table=table_id)
        known = watches.filter(who__in={_who(hand) for round in rounds for hand in round.deal.hands})
        self._watches = {watch.who: (watch, msgspec.convert(watch.suspicion, Suspicion)) for watch in known}
        busy = watches.filter(day__in={round.played_on for round in rounds}).values_list("day").annotate(Count("id"))
        self._players: Counter[date] = Counter(dict(busy))

    def watch(self, analyst: Analyst[Any], round: RoundSettled) -> None:
        day, in_order = round.played_on, is_in_order(round.deal.house_cards[-4:])
        for hand in round.deal.hands:
            if found := fits(analyst, round.deal, hand):
                watch, suspicion = self._watches.get(_who(hand)) or self._start(hand, day)
                if suspicion.day != day:
                    self._players[day] += 1
                if suspicion.watch(found, day, in_order):
                    excess = suspicion.peak / advantage_threshold(self.years, self._players[day])
                    self.has_new_suspect |= watch.excess < 1 <= excess
                    watch.excess, watch.peak_day, watch.seat = max(excess, watch.excess), day, hand.seat

    def save(self) -> None:
        for watch, suspicion in self._watches.values():
            watch.pk, watch.day, watch.suspicion = None, suspicion.day or watch.day, msgspec.to_builtins(suspicion)
        Watch.objects.bulk_create(
            [watch for watch, _ in self._watches.values()],
            batch_size=1000,
            update_conflicts=True,
            unique_fields=["table", "who"],
            update_fields=["seat", "day", "suspicion", "peak_day", "excess"],
        )

    def _start(self, hand: Hand, day: date) -> tuple[Watch, Suspicion]:
        watch = Watch(table_id=self.table_id, who=_who(hand), player=hand.player, seat=hand.seat, day=day, peak_day=day)
        return self._watches.setdefault(watch.who, (watch, Suspicion()))


def _who(hand: Hand) -> str:
    return f"player {hand.player}" if hand.player else f"seat {hand.seat}"
