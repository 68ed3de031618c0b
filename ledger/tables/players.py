"""What players do between rounds: take and leave seats, and fill or empty a machine's credit box."""

from datetime import datetime

from casino.codes import folded
from casino.money import Pence, spoken
from casino.refusals import Conflict, Refused, quoted
from games.engines.engine import LARGEST_STAKE
from ledger.journal.events import Transfer
from ledger.rounds.play import collect_any_offer
from ledger.tables.locking import LockedTable, lock_table
from ledger.tables.state import TableState


def take_seat(table_id: int, seat: int, player: str, *, now: datetime) -> TableState:
    """Seat a player, or give a name to the unnamed one who is there."""
    with lock_table(table_id, now=now, players=[player]) as table:
        state = table.state
        state.require_open()
        if not 1 <= seat <= state.version.engine.seats:
            raise Refused("bad_seat", f"{state.code} has no seat {seat}.", field="seat")
        table.admit(player, "a seat", seat)
        if sitting := state.seats.get(seat):
            if folded(sitting) != folded(player):
                raise Conflict("seat_taken", f"Seat {seat} is taken by {quoted(sitting)}.", field="seat")
            player = sitting
        if sitting != player:
            _require_no_cards(state, seat)
        state.seats[seat] = player
    return state


def leave_seat(table_id: int, seat: int, *, now: datetime) -> TableState:
    with lock_table(table_id, now=now) as table:
        _require_no_cards(table.state, seat)
        if table.state.seats.pop(seat, None) is None:
            raise Conflict("seat_empty", f"Nobody is in seat {seat}.", field="seat")
    return table.state


def add_credit(table_id: int, amount: Pence, player: str = "", *, now: datetime) -> TableState:
    with lock_table(table_id, now=now, players=[player]) as table:
        put_in_credit_box(table, amount, player)
    return table.state


def cash_out(table_id: int, player: str = "", *, now: datetime) -> tuple[TableState, Pence]:
    """A player can have their money even from a machine that has been closed."""
    with lock_table(table_id, now=now) as table:
        paid = empty_credit_box(table, player)
    return table.state, paid


def put_in_credit_box(table: LockedTable, amount: Pence, player: str = "") -> None:
    """It is the named player's, who takes the machine, or else that of whoever is at it."""
    _require_machine(table.state)
    table.state.require_open()
    if not 0 < amount <= LARGEST_STAKE:
        cause = f"A machine takes from 0.01 to {spoken(LARGEST_STAKE)} at a time, not {spoken(amount)}."
        raise Refused("bad_amount", cause, field="amount")
    seats = table.state.seats
    if player and folded(player) != folded(seats.get(1, "")):
        seats[1] = player  # a hand in play stays with whoever bet on it
    table.admit(seats.get(1, ""), "a buy-in")
    table.enter(Transfer(purpose="credit_in", amount=amount, player=seats.get(1, "")))


def empty_credit_box(table: LockedTable, player: str = "") -> Pence:
    _require_machine(table.state)
    collect_any_offer(table)
    _require_no_cards(table.state, 1)
    transfer = Transfer(purpose="cash_out", amount=table.state.credit, player=player or table.state.seats.get(1, ""))
    if transfer.amount:
        table.enter(transfer)
    table.state.seats.clear()
    return transfer.amount


def _require_machine(state: TableState) -> None:
    if not state.is_machine:
        raise Conflict("no_credit_box", f"{state.code} is not a machine, and has no credit box.")


def _require_no_cards(state: TableState, seat: int) -> None:
    if state.play and any(hand.seat == seat for hand in state.play.deal.hands):
        raise Conflict("cards_in_hand", f"Seat {seat} has cards in hand until the round ends.", field="seat")
