"""From rounds to postings. The floor books by these functions, and `verify` derives each entry again with them."""

from collections.abc import Iterable, Sequence

from casino.money import Pence
from games.deals import Deal, Hand, HandResult
from games.engines.engine import Engine
from ledger.journal import accounts
from ledger.journal.events import (
    BetsClosed,
    BetsReturned,
    HandsVoided,
    JackpotMoved,
    Postings,
    RoundSettled,
    nonzero,
)

# Postings


def for_bets(event: BetsClosed, engine: Engine) -> Postings:
    laid = sum(map(engine.laid, event.hands))
    return {event.till: laid, accounts.STAKES: -laid}


def for_misdeal(event: BetsReturned, engine: Engine) -> Postings:
    laid = sum(map(engine.laid, event.deal.hands))
    return {accounts.STAKES: laid, event.till: -laid}


def for_round(event: RoundSettled, engine: Engine, results: Sequence[HandResult]) -> Postings:
    postings = _for_hands(event, zip(event.deal.hands, results, strict=True))
    if event.step_by_step:
        postings[accounts.STAKES] = laid = sum(map(engine.laid, event.deal.hands))
        postings[event.till] -= laid
    return nonzero(postings)


def for_void(event: HandsVoided, settled: RoundSettled, results: Sequence[HandResult]) -> Postings:
    """The opposite of what those hands posted. What the cage has already paid out is due from the player."""
    hands = [pair for pair in zip(settled.deal.hands, results, strict=True) if pair[0].seat in event.seats]
    instead = {
        settled.till: event.till,
        accounts.CAGE: accounts.PLAYERS,
        accounts.HELD: accounts.HELD if event.still_held else accounts.PLAYERS,
    }
    postings: Postings = {}
    for account, amount in _for_hands(settled, hands).items():
        reversed_in = instead.get(account, account)
        postings[reversed_in] = postings.get(reversed_in, 0) - amount
    return nonzero(postings)


def for_jackpot(event: JackpotMoved) -> Postings:
    return {accounts.JACKPOT_COST: event.change, accounts.JACKPOT: -event.change} if event.change else {}


def is_held(event: RoundSettled, result: HandResult) -> bool:
    return is_large(event, result) and event.source != "imported"


def is_large(event: RoundSettled, result: HandResult) -> bool:
    """Over the cap, or else a prize for the cage to pay on no better word than a terminal's."""
    return result.is_over(event.cap) or (event.no_session and result.jackpot > 0)


def overpaid(hand: Hand, result: HandResult) -> Pence:
    return 0 if hand.result is None else hand.result - result.net


def _for_hands(event: RoundSettled, hands: Iterable[tuple[Hand, HandResult]]) -> Postings:
    postings: Postings = {}
    for hand, result in hands:
        for wager in result.wagers:
            account = accounts.WIN + wager.wager
            postings[account] = postings.get(account, 0) + wager.net
        if error := overpaid(hand, result):
            postings[accounts.PAYOUT_ERRORS] = postings.get(accounts.PAYOUT_ERRORS, 0) + error
        if is_held(event, result):
            postings[accounts.HELD] = postings.get(accounts.HELD, 0) - result.payout
        elif result.jackpot and event.source != "imported":
            postings[accounts.CAGE] = postings.get(accounts.CAGE, 0) - result.jackpot
    postings[event.till] = -sum(postings.values())
    return postings


# A round's side of the jackpot pool


def contributed(engine: Engine, hands: Iterable[Hand]) -> Pence:
    return sum(map(engine.contribution, hands))


def shortfall(engine: Engine, meter: Pence, pool_start: Pence | None = None) -> Pence:
    """What the house must add to bring the meter back to where it starts."""
    if engine.paytable.jackpot is None:
        return 0
    starts_at = engine.paytable.jackpot.starts_at
    return max(0, (starts_at if pool_start is None else min(starts_at, pool_start)) - meter)


def pool_on_bets(table: str, round: str, engine: Engine, hands: Iterable[Hand]) -> JackpotMoved:
    return JackpotMoved(cause="bets", table=table, round=round, contributed=contributed(engine, hands))


def pool_on_misdeal(table: str, round: str, engine: Engine, hands: Iterable[Hand]) -> JackpotMoved:
    return JackpotMoved(cause="void", table=table, round=round, contributed=-contributed(engine, hands))


def pool_on_round(
    table: str,
    round: str,
    engine: Engine,
    deal: Deal,
    results: Sequence[HandResult],
    *,
    step_by_step: bool,
    pool_start: Pence | None = None,
) -> JackpotMoved:
    awarded = sum(result.from_meter for result in results)
    return JackpotMoved(
        cause="round",
        table=table,
        round=round,
        contributed=0 if step_by_step else contributed(engine, deal.hands),
        awarded=awarded,
        topped_up=shortfall(engine, (deal.meter or 0) - awarded, pool_start),
    )


def pool_on_void(
    settled: RoundSettled, engine: Engine, results: Sequence[HandResult], seats: Sequence[int], before: Sequence[int]
) -> JackpotMoved:
    """The voided hands' own contribution, award and top-up, at their first amounts."""
    awards = {result.seat: result.from_meter for result in results}
    top_up = shortfall(engine, (settled.deal.meter or 0) - sum(awards.values()), settled.pool_start)

    def top_up_owed_to(voided: Sequence[int]) -> Pence:
        return top_up if len(voided) == len(awards) else min(top_up, sum(awards[seat] for seat in voided))

    return JackpotMoved(
        cause="void",
        table=settled.table,
        round=settled.round,
        contributed=-contributed(engine, (hand for hand in settled.deal.hands if hand.seat in seats)),
        awarded=-sum(awards[seat] for seat in seats),
        topped_up=top_up_owed_to(before) - top_up_owed_to([*before, *seats]),
    )


def moves_pool(move: JackpotMoved) -> bool:
    return bool(move.contributed or move.awarded or move.topped_up or move.adjusted)
