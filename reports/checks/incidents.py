"""Sorting what the statistical checks find into incidents, so that each has a flag of its own.

A day that stands out by itself is judged first. A longer look is then judged without the days that any flag has
weighed, since it would only find the same thing again.
"""

from collections.abc import Callable, Iterable, Iterator
from datetime import date

from msgspec.structs import replace

from casino.days.calendar import ONE_DAY
from reports.checks.scope import LIFE, Look, Scope
from reports.flags.findings import NEW_EVIDENCE, Finding
from reports.models import Flag

Judge = Callable[[Look], Finding | None]


def incidents(scope: Scope, looks: Iterable[Look], judge: Judge, *, kind: str, cause: str) -> Iterator[Finding]:
    """`judge` gives the finding, of this kind and cause, that a look calls for."""
    known, longer = _Incidents(Flag.objects.filter(kind=kind, cause=cause)), []
    for look in looks:
        if look.period.first != look.period.last:
            longer.append(look)
        elif finding := judge(look):
            known.add_day(finding)

    def judge_without(look: Look, days: set[date]) -> Finding | None:
        rest = scope.without(look, days)
        found = judge(rest) if rest else None
        return replace(found, days=dict.fromkeys(map(str, rest.days), 0)) if rest and found else None

    def take_strongest(looks: list[Look]) -> None:
        while True:
            weighed = known.weighed_days()
            if not (judged := [(found, look) for look in looks if (found := judge_without(look, weighed))]):
                return
            known.add_period(max((found for found, _ in judged), key=lambda found: found.strength))
            looks = [look for _, look in judged]

    bounded = [look for look in longer if look.name != LIFE]
    take_strongest(bounded)
    # A slow leak that goes on takes in the days that make its evidence stronger.
    for leak in known.slow_leaks():
        others = known.weighed_days() - _days_of(leak)
        grown = (judge_without(look, others) for look in bounded if _days_of(leak).intersection(look.days))
        if (strongest := max([leak, *filter(None, grown)], key=lambda found: found.strength)) is not leak:
            known.join(leak, strongest)
    # Last, as a life would bring every honest day into the flag.
    take_strongest([look for look in longer if look.name == LIFE])
    yield from known.found()


class _Incidents:
    """Those of one cause, each as the finding that its flag holds or is about to."""

    def __init__(self, flags: Iterable[Flag]) -> None:
        self._open: dict[int, Finding] = {}
        self._closed: dict[int, Finding] = {}
        self._touched: set[int] = set()
        for flag in flags:
            (self._closed if flag.is_closed else self._open)[flag.incident] = Finding.held_by(flag)

    def add_day(self, finding: Finding) -> None:
        day = str(finding.first_day)
        finding = replace(finding, days={day: finding.strength})
        if same := next((each for each in self._open.values() if each.days.get(day)), None):
            self.join(same, finding)
        elif all(
            finding.strength >= each.days[day] + NEW_EVIDENCE for each in self._closed.values() if day in each.days
        ):
            self.join(next((each for each in self._beside(finding) if _are_alike(each, finding)), None), finding)

    def add_period(self, finding: Finding) -> None:
        """Weak evidence points at different cards from one look to the next, so two longer looks need not be alike."""
        fitting = (each for each in self._beside(finding) if _is_slow(each) or _are_alike(each, finding))
        self.join(next(fitting, None), finding)

    def weighed_days(self) -> set[date]:
        return {day for each in (*self._open.values(), *self._closed.values()) for day in _days_of(each)}

    def slow_leaks(self) -> list[Finding]:
        return list(filter(_is_slow, self._open.values()))

    def found(self) -> list[Finding]:
        return [self._open[number] for number in sorted(self._touched)]

    def _beside(self, finding: Finding) -> Iterator[Finding]:
        first, last = finding.first_day - ONE_DAY, finding.last_day + ONE_DAY
        return (each for each in self._open.values() if each.first_day <= last and each.last_day >= first)

    def join(self, incident: Finding | None, finding: Finding) -> None:
        """An incident is told by its strongest evidence, and covers the days of all of it."""
        if incident is None:
            joined = replace(finding, incident=1 + max([*self._open, *self._closed], default=0))
        else:
            days = incident.days | {day: max(new, incident.days.get(day, 0)) for day, new in finding.days.items()}
            joined = replace(
                max(finding, incident, key=lambda each: each.strength),
                incident=incident.incident,
                first_day=min(incident.first_day, finding.first_day),
                last_day=max(incident.last_day, finding.last_day),
                days=days,
            )
        self._open[joined.incident] = joined
        self._touched.add(joined.incident)


def _is_slow(incident: Finding) -> bool:
    return not any(incident.days.values())


def _are_alike(incident: Finding, finding: Finding) -> bool:
    return not incident.signs or not set(incident.signs).isdisjoint(finding.signs)


def _days_of(finding: Finding) -> set[date]:
    return set(map(date.fromisoformat, finding.days))
