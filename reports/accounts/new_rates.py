"""Checking new rates of duty, and putting them in use."""

from collections.abc import Iterator
from datetime import date, datetime

from django.db import transaction

from casino import sql
from casino.days.calendar import Period
from casino.models import Casino, Staff
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from reports.accounts.duty import charges_up_to
from reports.accounts.rates import LARGEST_FILE, TITLES, Tariff, read_tariff
from reports.accounts.tariff import rates_in_use, shipped_rates, tariff_in_use
from reports.models import ClosedMonth, Export, RatesFile


def checked_tariff(source: str) -> Tariff:
    if len(source) > LARGEST_FILE:
        raise Refused("bad_rates", f"A file of rates may be {LARGEST_FILE // 1024} KB at most.")
    tariff, currency = read_tariff(source), Casino.get().currency
    if tariff.levies and tariff.currency != currency:
        raise Refused("bad_rates", f"These rates are in {tariff.currency}, and the casino's books in {currency}.")
    if closed := list(ClosedMonth.objects.only("month")):
        _require_cover(tariff, Period(closed[0].month, closed[-1].period.last))
    return tariff


def _require_cover(tariff: Tariff, closed: Period) -> None:
    dropped = (charge for charge in charges_up_to(closed.last, tariff_in_use()) if charge.duty not in tariff.levies)
    unrated = (charge for charge in charges_up_to(closed.last, tariff) if charge.due is None)
    for charge in (*dropped, *unrated):
        if charge.period.last >= closed.first:
            cause = f"{TITLES[charge.duty]} would have no rates for {charge.period}, which has a closed month."
            raise Refused("bad_rates", f"{cause} Keep those, and add new ones after them. To end a duty, add 0%.")


def what_would_change(tariff: Tariff, today: date) -> Iterator[str]:
    """In words, each duty that these rates would end, and each period so far that they would alter."""
    money = Casino.get().money
    for duty in tariff_in_use().levies:
        if duty not in tariff.levies:
            yield f"The casino will have no {TITLES[duty].lower()}."
    old, new = (
        {(charge.duty, charge.period.days): charge.due for charge in charges_up_to(today, each)}
        for each in (tariff_in_use(), tariff)
    )
    for duty, days in sorted(old.keys() | new.keys()):
        dues = old.get((duty, days)), new.get((duty, days))
        if dues[0] != dues[1]:
            was, to_be = ("no figure" if due is None else money(due) for due in dues)
            yield f"{TITLES[duty]} for {Period(*days)} would go from {was} to {to_be}."
    latest = {duty: (days, due) for (duty, days), due in new.items()}
    for duty, (days, due) in latest.items():
        if due is None:
            yield f"{TITLES[duty]} would have no rates for {Period(*days)}. Start them on or before its first day."


@transaction.atomic
def replace_rates(source: str, *, by: Staff, now: datetime) -> None:
    by.require(Duty.KEEP_ACCOUNTS)
    sql.lock(sql.Lock.ACCOUNTS)
    checked_tariff(source)
    if unfiled := ClosedMonth.objects.filter(pack__state=Export.State.WAITING).first():
        raise Conflict("books_busy", f"A job is still making the pack for {unfiled}. Save these when it is ready.")
    before, is_shipped = rates_in_use(), source.split() == shipped_rates().split()
    file = RatesFile.objects.create(source=source, is_shipped=is_shipped, by=by.username, at=now)
    trail.record("Rates of duty changed", file, by=by, now=now, before={"rates": before}, after={"rates": source})
