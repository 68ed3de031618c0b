"""Players whose choices fit cards that they should not know. The roll-up gathers the evidence hand by hand."""

from collections.abc import Iterator

import msgspec

from reports.checks.scope import Scope
from reports.flags.findings import Finding, strength_of
from reports.models import Flag, Watch
from reports.statistics.advantage import Suspicion
from reports.statistics.hold import one_in


def check(scope: Scope) -> Iterator[Finding]:
    for watch in Watch.objects.filter(table=scope.table, excess__gte=1):
        suspicion = msgspec.convert(watch.suspicion, Suspicion)
        who = f"Player {watch.player}" if watch.player else f"The player in seat {watch.seat}"
        yield Finding(
            kind=Flag.Kind.ADVANTAGE_PLAY,
            cause=f"{scope.table.pk} {watch.who}",
            reason=(
                f"{who} chose as if seeing {suspicion.peak_peek}, over {suspicion.peak_hands:,} hands up to "
                f"{watch.peak_day:%-d %b %Y}. Choices should not fit hidden cards at all, and the chance of so close "
                f"a fit is {one_in(1 / suspicion.peak)}."
            ),
            table_id=scope.table.pk,
            incident=watch.incident,
            first_day=watch.first_day or watch.peak_day,
            last_day=watch.peak_day,
            strength=strength_of(1 / suspicion.peak),
            seat=watch.seat,
            player=watch.player,
        )
