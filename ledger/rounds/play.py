"""Playing rounds at a table: whole, late, or step by step."""

import secrets
import uuid
from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from casino.codes import folded
from casino.models import Casino, Staff
from casino.money import spoken
from casino.refusals import Conflict, Refused, quoted
from games.deals import Action, Deal, Hand
from games.keying import Sheet, key_for
from games.shoe import Shoe
from ledger.rounds.booking import book_round, pool_for
from ledger.rounds.keys import pressed
from ledger.rounds.large_wins import note_large_wins
from ledger.rounds.leave import give_leave
from ledger.rounds.recall import Recall, recall_play
from ledger.rounds.stakes import book_bets
from ledger.tables.access import dealer_at
from ledger.tables.limits import breaches, noted_breaches
from ledger.tables.locking import LockedTable, lock_table
from ledger.tables.set_up import last_refit
from ledger.tables.state import Course, Play, TableState

LATEST_ENTRY = timedelta(days=31)


def settle_whole_round(table_id: int, deal: Deal, *, now: datetime) -> Recall:
    with lock_table(table_id, now=now, players=[hand.player for hand in deal.hands]) as table:
        return take_whole_round(table, deal)


def open_round(table_id: int, hands: Sequence[Hand], *, shoe: str = "", waits: bool = False, now: datetime) -> Recall:
    with lock_table(table_id, now=now, players=[hand.player for hand in hands]) as table:
        return close_betting(table, Deal(tuple(hands), shoe=shoe), waits=waits)


def act(table_id: int, reference: str, action: Action, *, now: datetime) -> Recall | None:
    """There is no answer when that round is not the one open at the table."""
    with lock_table(table_id, now=now) as table:
        play = table.state.in_play(reference)
        return take_action(table, play, action) if play else None


def take_whole_round(table: LockedTable, deal: Deal, *, leave_of: Staff | None = None) -> Recall:
    """From a terminal."""
    require_hand_dealt(table.state)
    return book_round(table, _take_bets(table, deal, leave_of, table.batch.now))


def play_whole_round(table: LockedTable, deal: Deal, *, now: datetime, decks: tuple[str, ...] = ()) -> Recall:
    """From a simulation, which may deal for the server."""
    return book_round(table, replace(_take_bets(table, deal, None, now), decks=decks))


def enter_late_round(table_id: int, deal: Deal, played_at: datetime, *, now: datetime) -> Recall:
    """A round dealt during an outage. It did happen, so one that broke the limits is flagged and not refused."""
    with lock_table(table_id, now=now, at=played_at) as table:
        return book_round(table, _begin_late(table, deal, played_at, now))


def close_betting(table: LockedTable, bets: Deal, *, waits: bool = False, leave_of: Staff | None = None) -> Recall:
    """No more bets. A round that `waits` is not settled by its last card, but by being booked."""
    _require_no_result(bets.hands)
    collect_any_offer(table)
    play = _take_bets(table, bets, leave_of, table.batch.now)
    if table.state.server_deals:
        if bets.shoe:
            cause = f"The server shuffles afresh for each round at {table.state.code}, so there is no shoe to name."
            raise Refused("server_deals", cause, field="shoe")
        play = replace(play, decks=Shoe.shuffled(play.version.engine.pack).written)
    elif waits:
        play = replace(play, course=replace(play.course, waits=True))
    book_bets(table, play)
    return carry_on(table, play)


def open_draft(table_id: int, deal: Deal, played_at: datetime | None, *, now: datetime) -> Recall:
    """A round with no stakes to take now, as it is late or has no bets. It is keyed as any other, and booked whole."""
    _require_no_result(deal.hands)
    with lock_table(table_id, now=now, at=played_at) as table:
        state = table.state
        require_hand_dealt(state)
        state.require_no_round()
        if played_at:
            play = _begin_late(table, deal, played_at, now)
        else:
            state.require_open()
            play = _begin(table, state.version.engine.placed(deal), now)
        engine = play.version.engine
        if play.deal.hands or not engine.takes_bare_results:
            engine.check_bets(play.deal)
        return carry_on(table, replace(play, course=replace(play.course, waits=True, is_draft=True)))


def take_action(table: LockedTable, play: Play, action: Action) -> Recall:
    play = replace(play, touched_at=table.batch.now)
    if play.version.engine.turns_cards(action):
        require_hand_dealt(table.state)
    if table.state.server_deals:
        return _decide(table, play, action)
    after = play.version.engine.act(play.deal, action)
    return carry_on(table, pressed(play, key_for(action, play.deal, after), play.touched_at))


def settle_if_abandoned(table_id: int, *, idle_since: datetime, now: datetime) -> Recall | None:
    """Finish a server-dealt round by the default choices, if nobody has touched it since that time."""
    recall = None
    with lock_table(table_id, now=now) as table:
        while (play := table.state.play) and play.touched_at <= idle_since and table.state.server_deals:
            recall = _decide(table, play, next(play.version.engine.default_actions(play.deal)))
    return recall


def collect_any_offer(table: LockedTable) -> None:
    """A new bet, or a cash-out, collects what a machine has on offer."""
    if play := table.state.play:
        first = play.deal.hands[0]
        if "collect" in play.version.engine.choices(play.deal, first):
            _decide(table, play, Action("collect", first.seat))


def carry_on(table: LockedTable, play: Play) -> Recall:
    """Turn what the server has to, and settle the round or leave it open."""
    engine = play.version.engine
    if table.state.server_deals:
        play = _dealt(play)
    if engine.is_finished(play.deal) and not play.course.waits:
        table.state.play = None
        return book_round(table, play, step_by_step=True)
    table.state.play = play
    note_large_wins(table, play)
    return recall_play(table.state, play)


def require_hand_dealt(state: TableState) -> None:
    if state.server_deals:
        raise Refused("server_deals", f"The server deals at {state.code}, so a terminal sends no cards or outcome.")


def _take_bets(table: LockedTable, deal: Deal, leave_of: Staff | None, now: datetime) -> Play:
    state, engine = table.state, table.state.version.engine
    state.require_open()
    state.require_no_round()
    _require_recorded(state, deal)
    deal = engine.placed(deal)
    engine.check_bets(deal)
    if (outside := list(breaches(engine, deal.hands, state.limits))) and not leave_of:
        raise outside[0]
    if engine.is_machine and (laid := sum(map(engine.laid, deal.hands))) > state.credit:
        raise Conflict("not_enough_credit", f"The bet is {spoken(laid)} and the credit {spoken(state.credit)}.")
    hands = tuple(_seated(state, hand) for hand in deal.hands)
    for hand in hands:
        table.admit(hand.player, "a bet", hand.seat)
    play = _begin(table, replace(deal, hands=hands), now)
    if outside and leave_of:
        table.hold()
        return replace(play, course=Course(leave=give_leave(state, play.reference, outside, by=leave_of, now=now)))
    return play


def _begin_late(table: LockedTable, deal: Deal, played_at: datetime, now: datetime) -> Play:
    if not now - LATEST_ENTRY <= played_at <= now:
        cause = f"A late round was played in the last {LATEST_ENTRY.days} days. Import older ones from a hand log."
        raise Refused("bad_time", cause, field="played_at")
    state = table.state
    require_hand_dealt(state)
    if (refitted_at := last_refit(state.code)) and played_at < refitted_at:
        cause = f"The set-up of {state.code} has changed since then. Import the round from a hand log."
        raise Refused("bad_time", cause, field="played_at")
    _require_recorded(state, deal)
    dealer, cap = dealer_at(state.id, played_at), Casino.get().cap_at(played_at)
    deal = state.version.engine.placed(deal)
    course = Course(is_late=True, outside_limits=noted_breaches(state.version.engine, deal.hands, state.limits))
    return replace(_begin(table, deal, played_at), dealer=dealer, cap=cap, course=course)


def _seated(state: TableState, hand: Hand) -> Hand:
    """A stake on an empty seat seats its player, named or not."""
    sitting = state.seats.get(hand.seat)
    if sitting and hand.player not in ("", sitting) and folded(hand.player) != folded(sitting):
        raise Conflict("seat_taken", f"Seat {hand.seat} is taken by {quoted(sitting)}.", field="player", seat=hand.seat)
    state.seats[hand.seat] = player = sitting or hand.player
    return hand if player == hand.player else replace(hand, player=player)


def _begin(table: LockedTable, deal: Deal, now: datetime) -> Play:
    pool = pool_for(table, deal.hands)
    return Play(_new_reference(now), table.state.version, now, now, table.state.dealer, pool, table.state.cap, deal)


def _decide(table: LockedTable, play: Play, action: Action) -> Recall:
    return carry_on(table, replace(play, deal=play.version.engine.act(play.deal, action)))


def _dealt(play: Play) -> Play:
    """With the server's cards turned, and the choices made for any seat that was abandoned."""
    engine, sheet = play.version.engine, play.course.sheet
    shoe, gone = Shoe.of(play.decks, engine.pack), sheet.gone if sheet else ()
    deal = engine.turn_cards(play.deal, shoe)
    while gone and (action := next((each for each in engine.default_actions(deal) if each.seat in gone), None)):
        deal = engine.turn_cards(engine.act(deal, action), shoe)
    course = replace(play.course, sheet=Sheet.of(deal, gone) if gone else None)
    return replace(play, deal=deal, decks=shoe.written, course=course)


def _require_recorded(state: TableState, deal: Deal) -> None:
    if deal.hands and state.kept_as == "counted":
        raise Conflict("table_counted", f"{state.code} is a counted table. It takes results, but no bets.")


def _require_no_result(hands: Sequence[Hand]) -> None:
    for hand in (hand for hand in hands if hand.result is not None):
        cause = "A result is what was paid, so it comes only with a whole round, or as one is booked."
        raise Refused("bad_result", cause, field="result", seat=hand.seat)


def _new_reference(now: datetime) -> str:
    """A version 7 UUID: it begins with the time, so new rounds land together in the index."""
    bits = int(now.timestamp() * 1000) << 80 | 7 << 76 | secrets.randbits(12) << 64 | 2 << 62 | secrets.randbits(62)
    return str(uuid.UUID(int=bits))
