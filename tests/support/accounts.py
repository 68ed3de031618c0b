"""A clock that tests can move, and the steps of closing days and months."""

import json
from datetime import UTC, datetime, time, timedelta

from django.utils import timezone

from casino.days.calendar import Period
from casino.money import pounds
from ledger.chips.corrections import ask_to_correct_drop
from ledger.chips.models import Box
from reports.accounts.closing import ask_to_close_month
from reports.accounts.month import Month
from reports.closing import close_day, next_day_to_close
from reports.exports.making import bring_up_to_date
from tests.support.floor import run


class Clock:
    def __init__(self, moment):
        self.moment = moment

    def __call__(self):
        self.moment += timedelta(milliseconds=1)
        return self.moment

    def on(self, day, hour=12):
        self.moment = datetime.combine(day, time(hour), UTC)


def close_days(floor, up_to):
    """With none but quiet ones between, that closes today as well."""
    while (day := next_day_to_close(timezone.now())) and day <= up_to:
        close_day(day, by=floor.shift_manager, now=timezone.now())


def close_month(floor, first, reason=""):
    floor.approve(ask_to_close_month(first, reason, by=floor.accountant, now=timezone.now()), floor.shift_manager)


def figures(first, last=None):
    """Of a month, or of any days."""
    bring_up_to_date(timezone.now())
    return Month(Period(first, last) if last else Period.of_months(first), timezone.now())


def exported(name, *options):
    return json.loads(run("export", name, "--format=json", *options))


def added_up(rows, column):
    return sum(pounds(row[column]) for row in rows if row[column])


def within(first, last):
    return f"--from={first}", f"--to={last}"


def correct_the_drop(floor, drop):
    asked = ask_to_correct_drop(floor.session, Box(drop), "Miscounted", by=floor.cashier, now=timezone.now())
    floor.approve(asked, floor.pit_boss)
