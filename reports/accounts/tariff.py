"""Which rates of duty the casino uses."""

from datetime import datetime

from django.db import transaction

from casino import sql
from casino.models import Casino, Staff
from casino.refusals import Refused
from casino.staff import trail
from casino.staff.roles import Duty
from reports.accounts.models import RatesFile
from reports.accounts.rates import LARGEST_FILE, SHIPPED, Tariff, read_tariff


def shipped_rates() -> str:
    return SHIPPED.read_text("utf-8")


def rates_in_use() -> str:
    """Until it gives its own, a casino that keeps pounds has Great Britain's, and any other has none."""
    if (file := RatesFile.objects.last()) and not file.is_shipped:
        return file.source
    return shipped_rates() if Casino.get().currency == read_tariff(shipped_rates()).currency else ""


def tariff_in_use() -> Tariff:
    return read_tariff(rates_in_use())


def checked_tariff(source: str) -> Tariff:
    if len(source) > LARGEST_FILE:
        raise Refused("bad_rates", f"A file of rates may be {LARGEST_FILE // 1024} KB at most.")
    tariff, currency = read_tariff(source), Casino.get().currency
    if tariff.levies and tariff.currency != currency:
        raise Refused("bad_rates", f"These rates are in {tariff.currency}, and the casino's books in {currency}.")
    return tariff


@transaction.atomic
def replace_rates(source: str, *, by: Staff, now: datetime) -> None:
    by.require(Duty.KEEP_ACCOUNTS)
    checked_tariff(source)
    sql.lock(sql.Lock.ACCOUNTS)
    before, is_shipped = rates_in_use(), source.split() == shipped_rates().split()
    file = RatesFile.objects.create(source=source, is_shipped=is_shipped, by=by.username, at=now)
    trail.record("Rates of duty changed", file, by=by, now=now, before={"rates": before}, after={"rates": source})
