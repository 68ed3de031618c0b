"""A cash box or meters that disagree with the books, and a win that does not fit the stated return."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby

from msgspec.structs import astuple

from casino.days.calendar import Period
from casino.money import Pence
from ledger.journal.events import Meters
from ledger.machines.readings import MOST_LEFT_ON
from ledger.models import Cabinet, Reading
from reports.checks.scope import Scope
from reports.flags.findings import Finding, as_they_stand
from reports.models import Flag
from reports.statistics.hold import one_in
from reports.statistics.meters import chance_of_win
from reports.statistics.thresholds import hold_threshold


def check(scope: Scope) -> Iterator[Finding]:
    machine, since = scope.table, date(scope.today.year - 1, 1, 1)
    if not machine.is_machine:
        return
    readings = list(machine.readings.standing().filter(gaming_day__gte=since).reverse())
    flags = Flag.objects.filter(kind=Flag.Kind.MACHINE, table=machine, first_day__gte=since)
    # A month's gap changes with each reading, so it has no amount, and a flag that is closed stays closed.
    found = [*_of_collections(scope, since), *_of_readings(scope, readings), *_of_return(scope, readings)]
    yield from as_they_stand(found, flags)


def chance_of(run: Meters, cabinet: Cabinet) -> float | None:
    if cabinet.stated_return is None or not run.staked:
        return None
    stated = float(cabinet.stated_return), float(cabinet.volatility)
    return chance_of_win(run.staked, run.win, *stated, cabinet.top_stake, cabinet.top_prize)


def _of_collections(scope: Scope, since: date) -> Iterator[Finding]:
    money = scope.casino.money
    for box in scope.table.collections.standing().filter(gaming_day__gte=since):
        if box.over:
            found = f"{money(box.counted)} was counted, where the books have {money(box.expected)}"
            reason = f"The {box} is {scope.casino.over_or_short(box.over)}: {found}."
            yield _finding(scope, f"box {box.pulled_at.timestamp()}", box.gaming_day, box.gaming_day, reason, box.over)


def _of_readings(scope: Scope, readings: list[Reading]) -> Iterator[Finding]:
    money = scope.casino.money
    for reading in (reading for reading in readings if not reading.is_past):
        day, left_on = reading.gaming_day, reading.run.left_on
        if abs(left_on) > MOST_LEFT_ON:
            reason = f"By the {reading}, what went in and what came out are {money(abs(left_on))} apart."
            yield _finding(scope, f"meters {reading.pk}", day, day, reason, left_on)
        if reading.hand_pays > scope.casino.cap_at(reading.read_at):
            reason = f"The {reading} has {money(reading.hand_pays)} in hand pays, which is over the cap."
            yield _finding(scope, f"hand pays {reading.pk}", day, day, reason, reading.hand_pays)


def _of_return(scope: Scope, readings: list[Reading]) -> Iterator[Finding]:
    """Each month, and then the rest of each year."""
    for year, of_the_year in groupby(readings, lambda reading: reading.gaming_day.year):
        rest = []
        for month, grouped in groupby(of_the_year, lambda reading: reading.gaming_day.month):
            of_the_month = list(grouped)
            if finding := _judge(scope, f"{year}-{month}", of_the_month):
                yield finding
            else:
                rest += of_the_month
        if rest and (finding := _judge(scope, str(year), rest)):
            yield finding


def _judge(scope: Scope, name: str, readings: list[Reading]) -> Finding | None:
    run, cabinet = Meters(*map(sum, zip(*(astuple(each.run) for each in readings), strict=True))), scope.table.cabinet
    chance = chance_of(run, cabinet)
    if chance is None or chance >= hold_threshold(scope.casino.false_alarm_years):
        return None
    days = Period(readings[0].gaming_day, readings[-1].gaming_day)
    reason = (
        f"It paid back {1 - run.win / run.staked:.1%} of the {scope.casino.money(run.staked)} staked ({days}), where "
        f"its stated return is {cabinet.stated_return:.1%}. The chance of luck this far out is at most "
        f"{one_in(chance).removeprefix('less than ')}."
    )
    return _finding(scope, f"return {name}", *days.days, reason)


def _finding(scope: Scope, cause: str, first: date, last: date, reason: str, amount: Pence | None = None) -> Finding:
    return Finding(
        kind=Flag.Kind.MACHINE,
        cause=f"{scope.table.pk} {cause}",
        reason=reason,
        table_id=scope.table.pk,
        first_day=first,
        last_day=last,
        amount=amount,
    )
