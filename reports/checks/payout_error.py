"""Each hand whose recorded result is not what was due."""

from collections.abc import Iterator

from ledger.journal.bookkeeping import overpaid
from reports.checks.scope import PlayedRound
from reports.flags.findings import Finding
from reports.models import Flag


def check(round: PlayedRound) -> Iterator[Finding]:
    money = round.casino.money
    for hand, result in zip(round.event.deal.hands, round.results, strict=True):
        if error := overpaid(hand, result):
            by = f" by {round.event.dealer}" if round.event.dealer else ""
            reason = (
                f"Seat {hand.seat} was {'overpaid' if error > 0 else 'underpaid'} {money(abs(error))}{by}: its net was "
                f"{money(result.net + error)}, where {money(result.net)} was due."
            )
            yield round.finding(Flag.Kind.PAYOUT_ERROR, hand, error, reason)
