"""Imported rounds of a game that their table does not play. Its limits say nothing of them."""

from collections.abc import Iterator

from casino.wording import count
from reports.checks.scope import Scope
from reports.flags.findings import Finding
from reports.models import DayTotal, Flag
from reports.statistics.totals import Totals


def check(scope: Scope) -> Iterator[Finding]:
    table = scope.table
    strays = DayTotal.objects.filter(table=table).exclude(version__paytable__game=table.game)
    for row in strays.select_related("version__paytable").order_by("day"):
        if row.day:
            rounds = f"{count(Totals.of(row).seen.rounds, 'round')} of {row.version.paytable.game_title}"
            yield Finding(
                kind=Flag.Kind.WRONG_GAME,
                cause=f"{table.pk} {row.version_id} {row.day}",
                reason=(
                    f"A hand log has {rounds} on {row.day:%-d %b %Y} at {table}, which plays "
                    f"{table.game_title}. The table's limits are not for that game."
                ),
                table_id=table.pk,
                first_day=row.day,
                last_day=row.day,
            )
