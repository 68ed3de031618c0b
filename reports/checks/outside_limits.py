"""Imported and late hands that broke the limits then in force."""

from collections.abc import Iterator

from reports.checks.scope import PlayedRound
from reports.flags.findings import Finding
from reports.models import Flag


def check(round: PlayedRound) -> Iterator[Finding]:
    breaches = round.event.outside_limits
    for hand, result in zip(round.event.deal.hands, round.results, strict=True) if breaches else ():
        if causes := [cause for seat, cause in breaches if seat == hand.seat]:
            yield round.finding(Flag.Kind.OUTSIDE_LIMITS, hand, result.wagers[0].stake, " ".join(causes))
