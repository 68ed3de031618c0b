"""Which rates of duty the casino uses."""

from casino.models import Casino
from reports.accounts.models import RatesFile
from reports.accounts.rates import SHIPPED, Tariff, read_tariff


def shipped_rates() -> str:
    return SHIPPED.read_text("utf-8")


def rates_in_use() -> str:
    """Until it gives its own, a casino that keeps pounds has Great Britain's, and any other has none."""
    if (file := RatesFile.objects.last()) and not file.is_shipped:
        return file.source
    return shipped_rates() if Casino.get().currency == read_tariff(shipped_rates()).currency else ""


def tariff_in_use() -> Tariff:
    return read_tariff(rates_in_use())
