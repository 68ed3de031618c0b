"""What is scheduled: seeing it, and withdrawing it."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.formats import localize

from casino.admin.pages import Link, ReasonForm, Task, links, page, url
from casino.models import Staff
from casino.scheduling import Withdrawable
from casino.staff.roles import Duty
from casino.templatetags.pit import money
from games.models import PaytableVersion
from games.paytables.changes import withdraw_version
from ledger.models import Limit, Table
from ledger.tables.set_up import withdraw_limit


class Scheduled(NamedTuple):
    starts_at: datetime
    what: str
    url: str
    tasks: list[Link]


def scheduled(staff: Staff, now: datetime, table: Table | None = None) -> list[Scheduled]:
    """At this table, or anywhere, from the soonest."""
    limits, versions = Limit.objects.scheduled(now).select_related("table"), PaytableVersion.objects.scheduled(now)
    if table:
        limits, versions = limits.filter(table=table), versions.filter(paytable=table.paytable_id)
    newer = {"number__gt": OuterRef("number"), "in_force_from__lt": OuterRef("in_force_from")}
    is_stale = Exists(PaytableVersion.objects.standing().filter(paytable=OuterRef("paytable"), **newer))
    stale, found = set(versions.filter(is_stale).values_list("pk", flat=True)), []  # only from before an upgrade
    for limit in limits:
        tasks = links(staff, ("Withdraw", "withdraw_limit", limit.pk))
        found.append(Scheduled(limit.starts_at, _in_words(limit), url("table", limit.table_id), tasks))
    for version in versions:
        tasks = links(staff, ("Withdraw", "withdraw_version", version.pk))
        what = f"Paytable {version}{', which would replace a newer version' if version.pk in stale else ''}"
        found.append(Scheduled(version.in_force_from or now, what, url("paytable", version.pk), tasks))
    return sorted(found)


class Withdraw(Task):
    form_class = ReasonForm
    submit = "Withdraw it"

    def describe(self, thing: Withdrawable, what: str) -> None:
        self.is_too_late = not thing.is_scheduled(self.now)
        if thing.withdrawn_at:
            self.explanation = f"{what}. {thing.withdrawn_by} has already withdrawn this."
        elif self.is_too_late:
            self.explanation = f"{what}. Only what is still to come can be withdrawn."
        else:
            starts = localize(timezone.localtime(thing.takes_effect_at))
            self.explanation = f"{what}, from {starts}. Once withdrawn, it never takes effect."

    def context(self) -> dict[str, Any]:
        return {"read_only": self.is_too_late}


@page("limits/<int:pk>/withdraw/", "withdraw_limit")
class WithdrawLimit(Withdraw):
    duty = Duty.SET_LIMITS
    title = "Withdraw scheduled limits"

    def load(self, pk: int) -> None:
        self.limit = get_object_or_404(Limit, pk=pk)
        self.describe(self.limit, _in_words(self.limit))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        withdraw_limit(self.limit, data["reason"], by=self.staff, now=self.now)
        return self.done("The limits are withdrawn.", "table", self.limit.table_id)


@page("paytables/<int:pk>/withdraw/", "withdraw_version")
class WithdrawVersion(Withdraw):
    duty = Duty.APPROVE
    title = "Withdraw a scheduled version"

    def load(self, pk: int) -> None:
        self.version = get_object_or_404(PaytableVersion, pk=pk)
        self.describe(self.version, f"Paytable {self.version}")

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        withdraw_version(self.version, data["reason"], by=self.staff, now=self.now)
        return self.done(f"{self.version} is withdrawn.", "paytable", self.version.pk)


def _in_words(limit: Limit) -> str:
    return f"{limit}, {money(limit.minimum)} to {money(limit.maximum)}"
