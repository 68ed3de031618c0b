"""What a check is given to look at."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from casino.days.calendar import Period
from casino.models import Casino
from casino.money import Pence
from games.deals import Hand, HandResult
from games.models import PaytableVersion
from ledger.journal.events import RoundSettled
from ledger.models import Table
from reports.flags.findings import Finding, strength_of
from reports.models import DayTotal
from reports.statistics.thresholds import ROLLING_DAYS
from reports.statistics.totals import Totals

LIFE = "life"
_BACK = timedelta(days=ROLLING_DAYS - 1)


class PlayedRound(NamedTuple):
    casino: Casino
    table_id: int
    id: int
    event: RoundSettled
    results: Sequence[HandResult]

    def finding(self, kind: str, hand: Hand, amount: Pence, reason: str) -> Finding:
        return Finding.of_hand(kind, reason, amount, self.table_id, self.id, self.event, hand)


class Look(NamedTuple):
    """One version's play over one period."""

    name: str
    period: Period
    version: PaytableVersion
    totals: Totals
    days: Sequence[date] = ()
    has_gaps: bool = False

    @property
    def when(self) -> str:
        when = f"on {self.period}" if self.period.first == self.period.last else f"from {self.period}"
        return f"{when} (without the days that other evidence covers)" if self.has_gaps else when


@dataclass
class Scope:
    casino: Casino
    table: Table
    today: date
    changed: Sequence[tuple[int, date]]  # the versions and days of play to look at
    asked_for: Period | None = None
    _lives: dict[int, dict[date, Totals]] = field(default_factory=dict, init=False)

    @cached_property
    def looks(self) -> list[Look]:
        """Each changed day, each rolling period that holds one, and the life of its version."""
        versions = PaytableVersion.objects.filter(pk__in={version for version, _ in self.changed})
        return [look for version in versions for look in self._looks_at(version)]

    def finding(
        self,
        look: Look,
        kind: str,
        cause: str,
        reason: str,
        probability: float,
        signs: list[str],
        amount: Pence | None = None,
    ) -> Finding:
        return Finding(
            kind=kind,
            cause=cause,
            reason=reason,
            table_id=self.table.pk,
            first_day=look.period.first,
            last_day=look.period.last,
            period=look.name,
            strength=strength_of(probability),
            signs=signs,
            amount=amount,
        )

    def without(self, look: Look, days: Collection[date]) -> Look | None:
        """The same look, leaving out these days. A single day is no longer look."""
        rest = [day for day in look.days if day not in days]
        if len(rest) < 2:
            return None
        if len(rest) == len(look.days):
            return look
        life, has_gaps = self._life_of(look.version), sum(rest[0] <= day <= rest[-1] for day in look.days) > len(rest)
        return Look(
            look.name, Period(rest[0], rest[-1]), look.version, Totals.sum(life[day] for day in rest), rest, has_gaps
        )

    def _life_of(self, version: PaytableVersion) -> dict[date, Totals]:
        if version.pk not in self._lives:
            rows = DayTotal.objects.filter(table=self.table, version=version).order_by("day")
            self._lives[version.pk] = {row.day: Totals.of(row) for row in rows if row.day}
        return self._lives[version.pk]

    def _looks_at(self, version: PaytableVersion) -> Iterator[Look]:
        changed = {day for version_id, day in self.changed if version_id == version.pk}
        rows = DayTotal.objects.filter(table=self.table, version=version)
        nearby = rows.filter(day__range=(min(changed) - _BACK, max(changed) + _BACK)).order_by("day")
        days = {row.day: Totals.of(row) for row in nearby if row.day}

        def look(name: str, within: list[date]) -> Look:
            return Look(name, Period(within[0], within[-1]), version, Totals.sum(days[day] for day in within), within)

        for day in days:
            if day in changed:
                yield look(f"day {day}", [day])
            rolling = [other for other in days if day - _BACK <= other <= day]
            if len(rolling) > 1 and changed.intersection(rolling) and not self.asked_for:
                yield look("rolling", rolling)
        if self.asked_for:
            yield look(str(self.asked_for), sorted(changed))
        else:
            played = [day for day in rows.order_by("day").values_list("day", flat=True) if day]
            yield Look(LIFE, Period(played[0], played[-1]), version, Totals.of(rows.get(day=None)), played)
