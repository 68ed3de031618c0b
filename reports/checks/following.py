"""Weighing everybody who has lately been at a table, with all that they did at the others.

One cause makes one flag. A subject has one open flag for each watch, which grows. A closed flag answers for just the
evidence that it holds. And a sitting that only retells another flag's story is set aside.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

import msgspec
from django.db import transaction
from django.db.models import Max, Min, QuerySet, TextField
from django.db.models.functions import Cast
from msgspec.structs import replace

from casino import sql
from casino.codes import folded
from casino.days.calendar import Period
from casino.models import Casino
from ledger.models import Table
from reports.checks.naming import finding_on
from reports.flags.casework import close_as_part_of
from reports.flags.findings import PUT_RIGHT, Finding, raise_flags
from reports.models import Flag, Sitting
from reports.players.visits import merged_keys
from reports.rollups.sittings import read_record
from reports.surveillance.grounds import Grounds, Weighed
from reports.surveillance.subjects import Role, Subject
from reports.surveillance.watch import Policy, Watch
from reports.surveillance.watches import WATCHES
from reports.surveillance.watches.fortune import Luck
from reports.surveillance.watches.one_way import OneWay
from reports.surveillance.weighing import alarm_over

AT_A_TIME = 1000  # names
_REMEMBERED = timedelta(days=max(role.days_remembered for role in Role))


@dataclass
class _Raised:
    finding: Finding
    grounds: Grounds
    pk: int = 0
    is_closed: bool = False


class _Suspect(NamedTuple):
    watch: Watch
    subject: Subject
    sittings: list[Weighed]  # less what their closed flags hold
    own: list[_Raised]

    @property
    def open_flag(self) -> _Raised | None:
        return next((flag for flag in self.own if not flag.is_closed), None)

    @property
    def held(self) -> dict[tuple[int, date, Subject], Weighed]:
        """By their open flags."""
        return {each.place: each for flag in self.own if not flag.is_closed for each in flag.grounds.sittings}


@transaction.atomic
def follow(casino: Casino, table: Table, period: Period | None, now: datetime) -> int:
    """Those whose sittings here have changed, or who sat here in `period`. Returns how many incidents were found."""
    here = Sitting.objects.filter(table=table)
    changed = here.filter(day__range=period.days) if period else here.exclude(unchecked_since=None)
    days = changed.aggregate(first=Min("day"), last=Max("day"))
    if days["first"] is None:
        return 0
    sql.lock(sql.Lock.FOLLOW)
    follower = _Follower(casino, table, Period(**days), now)
    suspects = [suspect for role in Role for suspect in follower.suspects(role, changed)]
    return raise_flags(filter(None, map(follower.judge, sorted(suspects, key=follower.turn_of))), now)


class _Follower:
    def __init__(self, casino: Casino, table: Table, days: Period, now: datetime) -> None:
        self.casino, self.table, self.days, self.now = casino, table, days, now
        self.policy = Policy(casino.false_alarm_years, casino.rounds_to_a_void)
        self.persons = merged_keys()
        flags = Flag.objects.filter(watch__in=WATCHES).order_by("id")
        # Locked, so that none is closed between being read here and being added to.
        list(flags.unclosed().select_for_update(no_key=True).values_list("pk"))
        self.flags = [
            _Raised(Finding.held_by(flag), msgspec.convert(flag.grounds, Grounds), flag.pk, flag.is_closed)
            for flag in flags.unclosed() | flags.filter(last_day__gte=days.first - _REMEMBERED)
        ]

    def suspects(self, role: Role, changed: QuerySet[Sitting]) -> Iterator[_Suspect]:
        watches, own = [watch for watch in WATCHES.values() if role in watch.roles], defaultdict(list)
        for flag in self.flags:
            if flag.grounds.subject.name or flag.finding.table_id == self.table.pk:
                own[flag.finding.watch, self._person(flag.grounds.subject)].append(flag)
        for subject, sittings in self._sittings(role, changed):
            for watch in watches:
                flags = own.get((watch.name, subject), [])
                left = _not_answered_for(sittings, [flag for flag in flags if flag.is_closed]) if flags else sittings
                if alarm_over(watch, left, self.policy) or not all(flag.is_closed for flag in flags):
                    yield _Suspect(watch, subject, left, flags)

    def turn_of(self, suspect: _Suspect) -> tuple[int, bool, float]:
        """The best explanation goes first."""
        alarm = alarm_over(suspect.watch, self._unexplained(suspect), self.policy)
        return [*WATCHES].index(suspect.watch.name), suspect.open_flag is None, -alarm.excess if alarm else 0

    def judge(self, suspect: _Suspect) -> Finding | None:
        watch, flag, held, sittings = suspect.watch, suspect.open_flag, suspect.held, self._unexplained(suspect)
        alarm = alarm_over(watch, sittings, self.policy)
        revised = [each for each in sittings if watch.can_be_corrected and held.get(each.place, each) != each]
        if alarm is None:
            if not (flag and revised) or flag.finding.reason.endswith(PUT_RIGHT):
                return None
            return replace(flag.finding, reason=f"{flag.finding.reason} {PUT_RIGHT}")
        held |= {sitting.place: sitting for sitting in (*revised, *alarm.sittings)}
        grounds = Grounds(suspect.subject, sorted(held.values(), key=lambda sitting: sitting.order))
        finding = finding_on(watch, grounds, self.casino, self.policy)
        if flag:
            flag.finding = replace(finding, cause=flag.finding.cause, incident=flag.finding.incident)
            flag.grounds = grounds
            self._take_in(flag, [own for own in suspect.own if own is not flag and not own.is_closed])
        else:
            earlier = Flag.objects.filter(kind=finding.kind, cause=finding.cause).aggregate(last=Max("incident"))
            flag = _Raised(replace(finding, incident=1 + (earlier["last"] or 0)), grounds)
            self.flags.append(flag)
        return flag.finding

    def _take_in(self, flag: _Raised, others: list[_Raised]) -> None:
        """Two records have turned out to be one person. Their evidence moves to the one flag, to be counted once."""
        if parts := list(Flag.objects.filter(pk__in=[other.pk for other in others], state=Flag.State.OPEN)):
            Flag.objects.filter(pk__in=[part.pk for part in parts]).update(watch="", grounds={})
            close_as_part_of(Flag.objects.get(pk=flag.pk), parts, self.now)

    def _unexplained(self, suspect: _Suspect) -> list[Weighed]:
        watch, held, related = suspect.watch, suspect.held, defaultdict(list)
        for flag in self.flags:
            if flag.finding.watch in (watch.name, *watch.explained_by) and not any(flag is own for own in suspect.own):
                for sitting in flag.grounds.sittings:
                    related[sitting.table, sitting.day].append((flag, sitting))
        return [
            replace(each, record=each.record.only(watch.name))
            for each in suspect.sittings
            if each.place in held or not any(self._retells(each, watch, *it) for it in related[each.table, each.day])
        ]

    def _retells(self, sitting: Weighed, watch: Watch, flag: _Raised, held: Weighed) -> bool:
        """A player and their seat are one story, and so are all who met the same voids. Two players are two."""
        if held.subject.role in (Role.WHEEL, Role.BOX, Role.CREW):
            return True
        if isinstance(watch, OneWay):
            ours, theirs = sitting.record.only(watch.name).rounds_in_question, held.record.rounds_in_question
            return 2 * len(ours & theirs) > len(ours)
        sat_together = sitting.record.first_at <= held.record.last_at and held.record.first_at <= sitting.record.last_at
        if sat_together and watch.name == flag.finding.watch == Luck.name:  # the house's cards are everybody's
            return True
        if sitting.subject.role is Role.SEAT is held.subject.role:
            return sitting.subject == held.subject
        concerned = self._people_of(held) | {self.persons.get(key, key) for key in flag.finding.players}
        return not concerned.isdisjoint(self._people_of(sitting))

    def _people_of(self, sitting: Weighed) -> set[str | int]:
        """Players by their keys, and a seat by its number."""
        subject = self._person(sitting.subject)
        if subject.role is Role.SEAT:
            return {int(subject.detail), *(self.persons.get(key, key) for key in map(folded, sitting.record.company))}
        return {subject.name or int(subject.detail)} if subject.role.is_a_player else set()

    def _sittings(self, role: Role, changed: QuerySet[Sitting]) -> Iterable[tuple[Subject, list[Weighed]]]:
        """Of each subject that has changed, from the earliest. Only so many days are read, however long the past."""
        found = changed.filter(role=role).values_list("name", "detail").distinct()
        subjects = {self._person(Subject(role, name, detail)) for name, detail in found}
        reach = timedelta(days=role.days_remembered)
        near = Sitting.objects.filter(role=role, day__range=(self.days.first - reach, self.days.last + reach))
        names = sorted({subject.name for subject in subjects} - {""})
        queries = [near.filter(table=self.table, name="")] if any(not each.name for each in subjects) else []
        for start in range(0, len(names), AT_A_TIME):
            some = set(names[start : start + AT_A_TIME])
            merged = {key for key, person in self.persons.items() if person in some and role.is_a_player}
            queries.append(near.exclude(name="").filter(name__in=some | merged))
        for query in queries:
            theirs = defaultdict(list)
            columns = "table", "day", "name", "detail", "crowd", Cast("record", TextField())
            for table, day, name, detail, crowd, record in query.values_list(*columns):
                if (subject := self._person(recorded := Subject(role, name, detail))) in subjects:
                    theirs[subject].append(Weighed(table, day, recorded, crowd, read_record(record)))
            yield from ((subject, sorted(each, key=lambda one: one.order)) for subject, each in theirs.items())

    def _person(self, subject: Subject) -> Subject:
        is_merged = subject.name in self.persons and subject.role.is_a_player
        return subject._replace(name=self.persons[subject.name]) if is_merged else subject


def _not_answered_for(sittings: list[Weighed], closed: list[_Raised]) -> list[Weighed]:
    for flag in closed:
        finding, held = flag.finding, {sitting.place: sitting.record for sitting in flag.grounds.sittings}
        sittings = [
            replace(each, record=each.record.since(held[each.place])) if each.place in held else each
            for each in sittings
            if held or each.table != finding.table_id or each.day > finding.last_day
        ]
    return sittings
