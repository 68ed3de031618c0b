"""Imported and late hands that broke the limits then in force."""

from collections.abc import Iterator

from reports.checks.scope import PlayedRound
from reports.flags.findings import Finding
from reports.models import Flag


def check(round: PlayedRound) -> Iterator[Finding]:
    breaches = round.event.outside_limits
    for hand in round.event.deal.hands if breaches else ():
        if causes := [cause for seat, cause in breaches if seat == hand.seat]:
            yield round.finding(Flag.Kind.OUTSIDE_LIMITS, hand, hand.stake or hand.side_stake, " ".join(causes))
