"""The file of duty rates: TOML in, and checked rates out."""

import re
from calendar import month_abbr, month_name
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from casino.days.calendar import FIRST_DAY, LAST_DAY, ONE_DAY, Period
from casino.money import CURRENCIES, LARGEST_AMOUNT, Pence, spoken, typed_amount
from casino.refusals import Refused, quoted
from casino.toml import Keys, parsed, percentage

GAMING, MACHINE_GAMES = "gaming", "machine_games"
TITLES = {GAMING: "Gaming duty", MACHINE_GAMES: "Machine games duty"}
SHIPPED = Path(__file__).with_name("great-britain.toml")
LARGEST_FILE = 64 * 1024
NO_LIMIT = 1000 * LARGEST_AMOUNT

_STEPS = {GAMING: ("bands", ("up_to",)), MACHINE_GAMES: ("types", ("top_stake", "top_prize"))}
_AS_TOML_HAS_IT = 'Write an amount as 1000000, a day as 2022-04-01 and a rate as "15%".'
_MONTHS = {name.lower(): n for names in (month_name, month_abbr, map(str, range(13))) for n, name in enumerate(names)}


class Step(NamedTuple):
    """A band of win, or a type of machine."""

    rate: Fraction
    limits: tuple[Pence, ...]  # a band's top, or a type's top stake and top prize

    def holds(self, *amounts: Pence) -> bool:
        return all(amount <= limit for amount, limit in zip(amounts, self.limits, strict=True))


class Rates(NamedTuple):
    days: Period
    steps: tuple[Step, ...]
    source: str


@dataclass(frozen=True)
class Levy:
    """One duty: its accounting periods, and its rates over time."""

    months: int
    starting: int
    rates: tuple[Rates, ...]

    def period_of(self, day: date) -> Period:
        return Period.of_months(day, self.months, self.starting)

    def rates_on(self, day: date) -> Rates | None:
        return next((rates for rates in self.rates if rates.days.first <= day <= rates.days.last), None)

    @property
    def covers(self) -> Period:
        return Period(self.rates[0].days.first, self.rates[-1].days.last)


@dataclass(frozen=True)
class Tariff:
    name: str
    currency: str
    levies: dict[str, Levy]


@lru_cache(maxsize=8)
def read_tariff(text: str) -> Tariff:
    """An empty file is a casino with no duty."""
    try:
        document = parsed(text, "bad_rates")
    except Refused as refusal:
        raise Refused("bad_rates", f"{refusal.message} {_AS_TOML_HAS_IT}") from None
    if not document:
        return Tariff("", "", {})
    top = Keys(document, ("name", "currency", *TITLES), "bad_rates")
    levies = {duty: _levy(top, duty) for duty in TITLES if duty in top}
    if not levies:
        raise top.fault(GAMING, f"it is missing, and so is {MACHINE_GAMES}. For no duty at all, leave the file empty.")
    return Tariff(top.read("name", _words), top.read("currency", _currency), levies)


def _levy(top: Keys, duty: str) -> Levy:
    keys, (steps, limits) = top.within(duty, ("months_in_a_period", "a_period_starts_in", "rates")), _STEPS[duty]
    dated = sorted(keys.each("rates", ("from", "until", "source", steps)), key=lambda each: each.read("from", _day))
    rates = [
        Rates(_days(each, following), _steps(each, steps, limits), each.optional("source", _words) or "")
        for each, following in zip(dated, [*dated[1:], None], strict=True)
    ]
    return Levy(keys.read("months_in_a_period", _length), keys.read("a_period_starts_in", _month), tuple(rates))


def _days(keys: Keys, following: Keys | None) -> Period:
    """With no `until`, rates run until the next ones start."""
    first, last = keys.read("from", _day), keys.optional("until", _day)
    if last and last < first:
        raise keys.fault("until", f"{last} is before these rates start, on {first}.")
    if following is None:
        return Period(first, last or date.max)
    if (starts := following.read("from", _day)) <= (last or first):
        both = Period(starts, min(last or first, following.optional("until", _day) or date.max))
        raise following.fault("from", f"these rates overlap {keys.place[:-1]}. Both cover {both}.")
    if last and last + ONE_DAY < starts:
        raise following.fault("from", f"there is a gap. No rates cover {Period(last + ONE_DAY, starts - ONE_DAY)}.")
    return Period(first, starts - ONE_DAY)


def _steps(rates: Keys, name: str, limits: tuple[str, ...]) -> tuple[Step, ...]:
    written = rates.each(name, ("rate", *limits))
    steps = [
        Step(keys.read("rate", percentage), tuple(keys.optional(limit, _amount) or NO_LIMIT for limit in limits))
        for keys in written
    ]
    for (earlier, _), (step, keys) in pairwise(zip(steps, written, strict=True)):
        if earlier.holds(*step.limits):
            raise keys.fault(
                limits[0], "there is an overlap. The one before already takes all of this, so none is left."
            )
    for limit, most in zip(limits, steps[-1].limits, strict=True):
        if most != NO_LIMIT:
            raise written[-1].fault(limit, f"there is a gap above {spoken(most)}. The last of the {name} has no limit.")
    return tuple(steps)


def _bad(value: object, cause: str) -> Refused:
    return Refused("bad_rates", f"{quoted(value)} {cause}")


def _words(value: object) -> str:
    if not isinstance(value, str) or not 0 < len(words := " ".join(value.split())) <= 200 or not words.isprintable():
        raise _bad(value, "is not a line of text, of 200 letters at most.")
    return words


def _currency(value: object) -> str:
    if (code := str(value).strip().upper()) not in CURRENCIES:
        raise _bad(value, f"is not one of {', '.join(CURRENCIES)}.")
    return code


def _day(value: object) -> date:
    try:
        day = date.fromisoformat(str(value).strip())
    except ValueError:
        raise _bad(value, "is not a day. Write it as 2022-04-01.") from None
    if not FIRST_DAY <= day <= LAST_DAY:
        raise _bad(value, f"is not between {FIRST_DAY} and {LAST_DAY}.")
    return day


def _length(value: object) -> int:
    if str(value).strip() not in ("1", "2", "3", "4", "6", "12"):
        raise _bad(value, "is not 1, 2, 3, 4, 6 or 12, so such periods would not fill a year.")
    return int(str(value))


def _month(value: object) -> int:
    if not (month := _MONTHS.get(str(value).strip().lower())):
        raise _bad(value, "is not a month, such as “April”.")
    return month


def _amount(value: object) -> Pence:
    if re.search(r"\.[0-9]{3}", str(value)):
        raise _bad(value, "could be thousands or pence. Write a thousand as 1000.")
    if (amount := typed_amount(str(value))) <= 0:
        raise _bad(value, "must be more than nothing.")
    return amount
