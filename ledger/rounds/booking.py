"""Putting a round's result into the journal."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial

from msgspec.structs import replace

from casino.money import Pence
from casino.refusals import Conflict, Refused
from games.deals import Hand
from games.engines.engine import Engine
from ledger.chips.slips import write_payout_slip
from ledger.journal import accounts, bookkeeping
from ledger.journal.events import RoundSettled
from ledger.models import Pool, Session
from ledger.rounds.keys import gains_by_correction
from ledger.rounds.payouts import hold_payout
from ledger.rounds.recall import Recall, recall_event
from ledger.tables.access import dealers_since, sessions_at
from ledger.tables.locking import LockedTable
from ledger.tables.state import Play


def book_round(table: LockedTable, play: Play, *, step_by_step: bool = False) -> Recall:
    state, engine, deal, late = table.state, play.version.engine, play.deal, play.course.is_late
    pool = table.pool(play.pool) if play.pool else None
    if pool:
        deal = replace(deal, meter=pool.meter + (0 if step_by_step else bookkeeping.contributed(engine, deal.hands)))
    results = engine.settle(deal)
    jackpot = pool_start = None
    if pool:
        left = (deal.meter or 0) - sum(result.from_meter for result in results)
        pool_start = _lower_start(pool.id, engine, left, table.batch.now)
        move = bookkeeping.pool_on_round(
            state.code, play.reference, engine, deal, results, step_by_step=step_by_step, pool_start=pool_start
        )
        jackpot = pool.move(move, table.batch)
    sessions = list(sessions_at(state.id, play.began_at)) if late else []
    event = RoundSettled(
        table=state.code,
        round=play.reference,
        paytable=play.version.stamp,
        till=_till_for_late_round(sessions) if late else state.till,
        jackpot=jackpot,
        source="late" if late else "live",
        played_at=play.began_at.astimezone(UTC),
        played_on=state.calendar.day_of(play.began_at),
        dealer=play.dealer,
        deal=deal,
        cap=play.cap,
        step_by_step=step_by_step,
        decks=play.decks,
        outside_limits=play.course.outside_limits,
        no_session=late and not sessions,
        pool_start=pool_start,
        undone=play.course.undone,
        corrected=gains_by_correction(play, deal.meter, results),
        leave=play.course.leave,
    )
    for hand, result in zip(deal.hands, results, strict=True):
        if bookkeeping.overpaid(hand, result) and bookkeeping.is_held(event, result):
            cause = "This hand's payout is held, and none of it is paid at the table. Send it without its result."
            raise Refused("bad_result", cause, field="result", seat=hand.seat)
    round_id = table.record(event, bookkeeping.for_round(event, engine, results))
    table.batch.add_round(round_id, state.id, play.version.id, event, results)

    held = set()
    for hand, result in zip(deal.hands, results, strict=True):
        if bookkeeping.is_held(event, result):
            held.add(hand.seat)
            dealers = dealers_since(state.id, play.began_at)
            table.once_written.append(partial(hold_payout, round_id, event, hand, result, dealers, table.batch.now))
        elif result.jackpot:
            table.once_written.append(partial(write_payout_slip, round_id, hand.seat, result.jackpot))
    return recall_event(event, engine, results, frozenset(held))


def pool_for(table: LockedTable, hands: Sequence[Hand]) -> str | None:
    """The pool that a new round plays for, if it has a progressive bet."""
    if not table.state.version.engine.plays_for_pool(hands):
        return None
    if table.state.pool is None:
        raise Conflict("no_jackpot", f"{table.state.code} has no jackpot pool, so it takes no progressive bet.")
    return table.state.pool


def _till_for_late_round(sessions: Sequence[Session]) -> str:
    """A count that was made without it has already booked its chips: as the win, or else as over or short."""
    if any(session.counted_at is None for session in sessions):
        return accounts.CHIPS
    return accounts.WIN_COUNTED if any(session.is_kept_by_count for session in sessions) else accounts.OVER_SHORT


def _lower_start(pool_id: int, engine: Engine, meter: Pence, now: datetime) -> Pence | None:
    """A round's version may be older than its pool's start, and must not top the meter up above it."""
    if not (top_up := bookkeeping.shortfall(engine, meter)):
        return None
    starts_at = Pool.objects.get(pk=pool_id).starts_at(now)
    return starts_at if starts_at < meter + top_up else None
