"""What each hand of a log should have been paid."""

from collections.abc import Mapping
from typing import NamedTuple

from casino.progress import Progress
from casino.refusals import Refused, quoted
from games.catalogue import engine_for
from games.deals import Hand, HandResult
from games.paytables.terms import Terms
from ledger.handlogs.reader import HandLog


class Score(NamedTuple):
    line: int
    table: str
    round: str
    hand: Hand
    result: HandResult


def score(log: HandLog, paytables: Mapping[str, Terms], progress: Progress) -> list[Score]:
    """In the file's order."""
    scores = []
    for round in log.rounds():
        try:
            if round.paytable not in paytables:
                raise unknown_paytable(round.paytable, paytables)
            engine = engine_for(paytables[round.paytable])
            results = engine.settle(deal := log.deal_for(round, engine))
        except Refused as refusal:
            log.refuse(round, refusal)
            continue
        for hand, result in zip(deal.hands, results, strict=True):
            scores.append(Score(round.first_line_of(hand.seat), round.table, round.reference, hand, result))
        progress(log.rows_read, len(log))
    log.raise_faults()
    return sorted(scores, key=lambda each: each.line)


def unknown_paytable(name: str, known: Mapping[str, object]) -> Refused:
    return Refused(
        "unknown_paytable", f"There is no paytable {quoted(name)}. There are: {', '.join(known)}.", field="paytable"
    )
