"""The duty on the casino's revenue."""

from collections.abc import Iterable, Iterator
from datetime import date

from django.db.models import Case, Min, Sum, Value, When
from django.db.models.functions import TruncMonth

from casino.days.calendar import ONE_DAY, Period, written
from casino.money import Pence
from casino.wording import listed
from ledger.models import Cabinet
from reports.accounts.charging import Charge, Won, charges
from reports.accounts.rates import GAMING, TITLES, Levy, Tariff
from reports.models import ClosedMonth, Takings

NO_DUTY = "The casino has no rates of duty, so none is worked out."
NO_ADVICE = "This supports a return, and is not tax advice."


class Wins:
    """What was won up to a day, as each duty counts it. They are read once, as it takes every day from the first."""

    def __init__(self, up_to: date, tariff: Tariff) -> None:
        self.up_to, self.tariff = up_to, tariff
        self.by_duty = {
            duty: list(_at_tables(up_to) if duty == GAMING else _at_machines(up_to, levy))
            for duty, levy in tariff.levies.items()
        }

    def charges_up_to(self, day: date) -> list[Charge]:
        if day < self.up_to and (day + ONE_DAY).day > 1:  # part of a month, whose wins are summed
            return charges_up_to(day, self.tariff)
        return [
            charge
            for duty, wins in self.by_duty.items()
            for charge in charges(duty, self.tariff, [won for won in wins if won.day <= day], day)
        ]


def charges_up_to(day: date, tariff: Tariff) -> list[Charge]:
    return Wins(day, tariff).charges_up_to(day)


def accrued(charges: Iterable[Charge]) -> Pence:
    return sum(charge.due or 0 for charge in charges)


def machines_as_they_stand() -> dict[str, list[Pence]]:
    return {str(table): limits for table, *limits in Cabinet.objects.values_list("table", "top_stake", "top_prize")}


def rates_used(charge: Charge, tariff: Tariff) -> str:
    starts = listed([written(rates.days.first) for rates in charge.rates])
    return starts and f"{tariff.name}, from {starts}"


def lack_of_rates(duty: str, period: Period, tariff: Tariff) -> str:
    covers = tariff.levies[duty].covers
    until = "" if covers.last == date.max else f" until {written(covers.last)}"
    have = f"Those for {tariff.name} run from {written(covers.first)}{until}."
    return f"{TITLES[duty]} has no rates for {period}. {have} Add them under Rates of duty."


def _at_tables(up_to: date) -> Iterator[Won]:
    takings = Takings.objects.filter(day__lte=up_to, table__cabinet=None)
    months = takings.values_list(TruncMonth("day")).annotate(Sum("win"), Sum("entries"))
    return (Won(month, win) for month, win, entries in months if win or entries)


def _at_machines(up_to: date, levy: Levy) -> Iterator[Won]:
    """A machine is as it was described when that month was closed, or else as it is now."""
    closed, present = list(ClosedMonth.objects.values_list("month", "machines")), machines_as_they_stand()
    which_rates = Case(*(When(day__range=rates.days.days, then=Value(n)) for n, rates in enumerate(levy.rates)))
    takings = Takings.objects.filter(day__lte=up_to).exclude(table__cabinet=None)
    sums = takings.values_list("table", TruncMonth("day"), which_rates).annotate(Min("day"), Sum("win"), Sum("entries"))
    for table, month, _, day, win, entries in sums:
        if win or entries:
            as_closed = (
                machines[str(table)] for first, machines in closed if first >= month and str(table) in machines
            )
            yield Won(day, win, tuple(next(as_closed, present[str(table)])))
