"""Limits that no bet can meet. None can be set, but an upgraded casino may have some."""

from collections.abc import Iterator

from django.utils import timezone

from ledger.tables.schedule import unplayable_limits
from reports.checks.scope import Scope
from reports.flags.findings import Finding
from reports.models import Flag


def check(scope: Scope) -> Iterator[Finding]:
    for (limit, _), cause in unplayable_limits(scope.table, timezone.now()).items():
        yield Finding(
            kind=Flag.Kind.OUTSIDE_LIMITS,
            cause=f"limit {limit.pk}",
            reason=f"{cause} Set others from the table's page, or withdraw these if they are still to come.",
            table_id=scope.table.pk,
            first_day=scope.today,
            last_day=scope.today,
        )
