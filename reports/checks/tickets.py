"""Tickets or hand pays that the cage has paid beyond what the machines' meters account for."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import F, Max

from casino.models import Casino
from casino.money import Pence
from casino.sql import total
from ledger.cage.holdings import cage_entries
from ledger.journal import accounts
from ledger.journal.events import CageCounted, Line
from ledger.machines.readings import MOST_LEFT_ON
from ledger.models import Posting, Reading
from reports.flags.findings import Finding
from reports.models import Flag

OUT_OF_USE = timedelta(days=31)  # a machine that has gone unread for this long holds nothing up
_ON_THE_METERS = {accounts.TICKETS: F("tickets_out") - F("tickets_in"), accounts.HAND_PAYS: F("hand_pays")}


def check(lines: list[Line]) -> Iterator[Finding]:
    """At each count of the cage."""
    counts = [line for line in lines if isinstance(line.event, CageCounted)]
    if not counts:
        return
    casino, day, until = Casino.get(), counts[-1].booked_on, _all_read_by(counts[-1].at)
    for account in _ON_THE_METERS:
        excess = _paid(account, until) - _metered(account)
        last = Flag.objects.filter(kind=Flag.Kind.CAGE, cause=account).order_by("incident").last()
        accepted = (last.amount or 0) if last and last.is_closed else 0
        if excess > accepted + MOST_LEFT_ON:
            yield Finding(
                kind=Flag.Kind.CAGE,
                cause=account,
                incident=last.incident + last.is_closed if last else 1,
                reason=(
                    f"By {until.astimezone(casino.calendar.zone):%H:%M on %-d %b %Y}, the cage had paid "
                    f"{casino.money(excess)} more in {account.replace('_', ' ')} than the meters account for."
                ),
                table_id=None,
                first_day=day,
                last_day=day,
                amount=excess,
            )


def _all_read_by(now: datetime) -> datetime:
    """What was paid later may have come from a machine since its reading."""
    recent = Reading.objects.standing().filter(read_at__gte=now - OUT_OF_USE).order_by()
    return min((read_at for _, read_at in recent.values_list("table").annotate(Max("read_at"))), default=now)


def _paid(account: str, until: datetime) -> Pence:
    standing = cage_entries().filter(kind="cage", reversal=None, at__lte=until)
    return total(Posting.objects.filter(account=account, entry__in=standing))


def _metered(account: str) -> Pence:
    return total(Reading.objects.standing().filter(is_past=False), _ON_THE_METERS[account])
