"""Playing rounds at a table: whole, late, or step by step."""

import secrets
import uuid
from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from casino.codes import folded
from casino.models import Casino
from casino.money import spoken
from casino.refusals import Conflict, Refused, quoted
from games.deals import Action, Deal, Hand
from games.shoe import Shoe
from ledger.rounds.booking import book_bets, book_round, pool_for
from ledger.rounds.large_wins import note_large_wins
from ledger.rounds.recall import Recall, recall_play
from ledger.tables.access import dealer_at
from ledger.tables.limits import breaches, noted_breaches
from ledger.tables.locking import LockedTable, lock_table
from ledger.tables.set_up import last_refit
from ledger.tables.state import Play, TableState

LATEST_ENTRY = timedelta(days=31)


def settle_whole_round(table_id: int, deal: Deal, *, now: datetime) -> Recall:
    with lock_table(table_id, now=now, players=[hand.player for hand in deal.hands]) as table:
        _require_hand_dealt(table.state)
        return play_whole_round(table, deal, now=now)


def play_whole_round(table: LockedTable, deal: Deal, *, now: datetime, decks: tuple[str, ...] = ()) -> Recall:
    return book_round(table, replace(_begin(table, _take_bets(table, deal), now), decks=decks))


def enter_late_round(table_id: int, deal: Deal, played_at: datetime, *, now: datetime) -> Recall:
    """A round dealt during an outage. It did happen, so one that broke the limits is flagged and not refused."""
    if not now - LATEST_ENTRY <= played_at <= now:
        cause = f"A late round was played in the last {LATEST_ENTRY.days} days. Import older ones from a hand log."
        raise Refused("bad_time", cause, field="played_at")
    with lock_table(table_id, now=now, at=played_at) as table:
        state = table.state
        _require_hand_dealt(state)
        if (refitted_at := last_refit(state.code)) and played_at < refitted_at:
            cause = f"The set-up of {state.code} has changed since then. Import the round from a hand log."
            raise Refused("bad_time", cause, field="played_at")
        _require_recorded(state, deal)
        dealer, cap = dealer_at(table_id, played_at), Casino.get().cap_at(played_at)
        deal = state.version.engine.placed(deal)
        play = replace(_begin(table, deal, played_at), dealer=dealer, cap=cap)
        outside_limits = noted_breaches(state.version.engine, deal.hands, state.limits)
        return book_round(table, play, late=True, outside_limits=outside_limits)


def open_round(table_id: int, hands: Sequence[Hand], *, shoe: str = "", now: datetime) -> Recall:
    """No more bets."""
    for hand in (hand for hand in hands if hand.result is not None):
        cause = "A result is what was paid, so it comes only with a whole round."
        raise Refused("bad_result", cause, field="result", seat=hand.seat)
    with lock_table(table_id, now=now, players=[hand.player for hand in hands]) as table:
        collect_any_offer(table)
        play = _begin(table, _take_bets(table, Deal(tuple(hands), shoe=shoe)), now)
        if table.state.server_deals:
            if shoe:
                cause = f"The server shuffles afresh for each round at {table.state.code}, so there is no shoe to name."
                raise Refused("server_deals", cause, field="shoe")
            play = replace(play, decks=Shoe.shuffled(play.version.engine.pack).written)
        book_bets(table, play)
        return _carry_on(table, play)


def act(table_id: int, reference: str, action: Action, *, now: datetime) -> Recall | None:
    """Take one action. There is no answer when that round is not the one open at the table."""
    with lock_table(table_id, now=now) as table:
        play = table.state.play
        if play is None or play.reference != reference:
            return None
        if play.version.engine.turns_cards(action):
            _require_hand_dealt(table.state)
        return _take_action(table, replace(play, touched_at=now), action)


def settle_if_abandoned(table_id: int, *, idle_since: datetime, now: datetime) -> Recall | None:
    """Finish a server-dealt round by the default choices, if nobody has touched it since that time."""
    recall = None
    with lock_table(table_id, now=now) as table:
        while (play := table.state.play) and play.touched_at <= idle_since and table.state.server_deals:
            recall = _take_action(table, play, next(play.version.engine.default_actions(play.deal)))
    return recall


def collect_any_offer(table: LockedTable) -> None:
    """A new bet, or a cash-out, collects what a machine has on offer."""
    if play := table.state.play:
        first = play.deal.hands[0]
        if "collect" in play.version.engine.choices(play.deal, first):
            _take_action(table, play, Action("collect", first.seat))


def _take_bets(table: LockedTable, deal: Deal) -> Deal:
    state, engine = table.state, table.state.version.engine
    state.require_open()
    state.require_no_round()
    _require_recorded(state, deal)
    deal = engine.placed(deal)
    engine.check_bets(deal)
    for breach in breaches(engine, deal.hands, state.limits):
        raise breach
    if engine.is_machine and (laid := sum(map(engine.laid, deal.hands))) > state.credit:
        raise Conflict("not_enough_credit", f"The bet is {spoken(laid)} and the credit {spoken(state.credit)}.")
    hands = tuple(_seated(state, hand) for hand in deal.hands)
    for hand in hands:
        table.admit(hand.player, "a bet", hand.seat)
    return replace(deal, hands=hands)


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


def _take_action(table: LockedTable, play: Play, action: Action) -> Recall:
    return _carry_on(table, replace(play, deal=play.version.engine.act(play.deal, action)))


def _carry_on(table: LockedTable, play: Play) -> Recall:
    engine = play.version.engine
    if table.state.server_deals:
        shoe = Shoe.of(play.decks, engine.pack)
        deal = engine.turn_cards(play.deal, shoe)
        play = replace(play, deal=deal, decks=shoe.written)
    if engine.is_finished(play.deal):
        table.state.play = None
        return book_round(table, play, step_by_step=True)
    table.state.play = play
    note_large_wins(table.state, play)
    return recall_play(table.state, play)


def _require_recorded(state: TableState, deal: Deal) -> None:
    if deal.hands and state.kept_as == "counted":
        raise Conflict("table_counted", f"{state.code} is a counted table. It takes results, but no bets.")


def _require_hand_dealt(state: TableState) -> None:
    if state.server_deals:
        raise Refused("server_deals", f"The server deals at {state.code}, so a terminal sends no cards or outcome.")


def _new_reference(now: datetime) -> str:
    """A version 7 UUID: it begins with the time, so new rounds land together in the index."""
    bits = int(now.timestamp() * 1000) << 80 | 7 << 76 | secrets.randbits(12) << 64 | 2 << 62 | secrets.randbits(62)
    return str(uuid.UUID(int=bits))
