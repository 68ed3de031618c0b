"""Taking a round's stakes into the journal when betting closes, and giving them back."""

from datetime import UTC

from ledger.journal import bookkeeping
from ledger.journal.events import BetsClosed, BetsReturned, JackpotMoved, PoolEntry, seal_of
from ledger.models import Pool
from ledger.tables.locking import LockedTable
from ledger.tables.state import Play


def book_bets(table: LockedTable, play: Play) -> None:
    code, engine, hands = table.state.code, play.version.engine, play.deal.as_laid.hands
    jackpot = None
    if play.pool:
        jackpot = table.pool(play.pool).move(bookkeeping.pool_on_bets(code, play.reference, engine, hands), table.batch)
    event = BetsClosed(
        table=code,
        round=play.reference,
        paytable=play.version.stamp,
        till=table.state.till,
        jackpot=jackpot,
        hands=hands,
        seal=seal_of(play.decks),
    )
    table.record(event, bookkeeping.for_bets(event, engine))


def return_stakes(table: LockedTable, play: Play, reason: str) -> None:
    """End the open round as a misdeal. A draft's bets go into the books first, so that it leaves a record."""
    state, engine = table.state, play.version.engine
    state.play = None
    if not play.deal.hands:
        return
    if play.course.is_draft:
        book_bets(table, play)
    move = bookkeeping.pool_on_misdeal(state.code, play.reference, engine, play.deal.hands)
    event = BetsReturned(
        table=state.code,
        round=play.reference,
        paytable=play.version.stamp,
        till=state.till,
        jackpot=reverse_in_pool(table, play.pool, move) if play.pool else None,
        played_at=play.began_at.astimezone(UTC),
        played_on=state.calendar.day_of(play.began_at),
        dealer=play.dealer,
        deal=play.deal,
        decks=play.decks,
        reason=reason,
        undone=play.course.undone,
    )
    entry_id = table.record(event, bookkeeping.for_misdeal(event, engine))
    table.batch.add_round(entry_id, state.id, play.version.id, event)


def reverse_in_pool(table: LockedTable, code: str, move: JackpotMoved) -> PoolEntry:
    pool = table.pool(code)
    while pool.successor_id:  # it has retired, and its money has gone on
        pool = table.pool(Pool.objects.get(pk=pool.successor_id).code)
    entry = pool.move(move, table.batch)
    shortfall = Pool.objects.get(pk=pool.id).starts_at(table.batch.now) - pool.meter
    pool.move(JackpotMoved(cause="top_up", topped_up=max(0, shortfall)), table.batch)
    return entry
