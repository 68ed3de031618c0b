"""Periods that have a name."""

from django.utils import timezone

from casino.days.calendar import ONE_DAY, Period
from casino.models import Casino
from casino.refusals import Refused
from reports.accounts.rates import GAMING, MACHINE_GAMES, TITLES
from reports.accounts.tariff import tariff_in_use

PRESETS = {
    "today": "Today",
    "yesterday": "Yesterday",
    "month": "Month to date",
    "last-month": "Last month",
    "quarter": "Quarter to date",
    "last-quarter": "Last quarter",
    "duty-period": "Gaming duty period to date",
    "last-duty-period": "Last gaming duty period",
    "machine-duty-period": "Machine duty period to date",
    "last-machine-duty-period": "Last machine duty period",
    "year": "Year to date",
    "last-year": "Last year",
}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_DUTIES = {"duty-period": GAMING, "machine-duty-period": MACHINE_GAMES}


def preset_period(name: str) -> Period:
    today = Casino.get().calendar.day_of(timezone.now())
    if name in ("today", "yesterday"):
        return Period.up_to(today - ONE_DAY * (name == "yesterday"), 1)
    if (kind := name.removeprefix("last-")) in _MONTHS:
        present = Period.of_months(today, _MONTHS[kind])
    elif levy := tariff_in_use().levies.get(_DUTIES[kind]):
        present = levy.period_of(today)
    else:
        cause = f"The casino has no rates of {TITLES[_DUTIES[kind]].lower()}, so it has no such period."
        raise Refused("no_rates", cause, field="period")
    return Period(present.first, today) if kind == name else present.before
