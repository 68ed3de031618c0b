"""What a dealer does with the open round: key it in, put it right, and book it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from casino.money import LARGEST_AMOUNT, Pence
from casino.refusals import Conflict, Refused
from games.keying import Key
from ledger.rounds.booking import book_round
from ledger.rounds.keys import pressed, unpressed
from ledger.rounds.large_wins import has_passed_the_cap
from ledger.rounds.play import carry_on, require_hand_dealt
from ledger.rounds.recall import Recall, recall_play
from ledger.rounds.stakes import return_stakes
from ledger.tables.locking import LockedTable
from ledger.tables.state import Play, TableState


class RoundOver(Conflict):
    def __init__(self) -> None:
        super().__init__("round_over", "That round is no longer open.")


class Keyed(NamedTuple):
    recall: Recall
    taken: int
    refusal: Refused | None  # of the key after those


def in_play(table: LockedTable, reference: str) -> Play:
    if (play := table.state.in_play(reference)) is None:
        raise RoundOver
    return play


def key_in(table: LockedTable, play: Play, keys: Sequence[Key]) -> Keyed:
    """In order, as far as the first that is refused: the rest would land in the wrong places."""
    recall = recall_play(table.state, play)
    for taken, key in enumerate(keys):
        try:
            play = _pressed_at(table.state, key, table.batch.now)
        except Refused as refusal:
            return Keyed(recall, taken, refusal)
        recall = carry_on(table, play)
    return Keyed(recall, len(keys), None)


def undo(table: LockedTable, play: Play) -> Recall:
    _require_corrections(table.state)
    return carry_on(table, unpressed(play, table.batch.now))


def book(table: LockedTable, play: Play, really_paid: Mapping[int, Pence]) -> Recall:
    """`really_paid` is the net of any seat that was not paid what it was due."""
    if not play.is_ready:
        raise Conflict("not_ready", "The round cannot be booked, as it still needs a card or a decision.")
    for seat, net in really_paid.items():
        if not play.deal.hand_at(seat):
            raise Refused("bad_seat", f"Seat {seat} has no hand in this round.", field="results")
        if abs(net) > LARGEST_AMOUNT:
            raise Refused("bad_result", "That is not a real sum.", field="results", seat=seat)
    hands = tuple(replace(hand, result=really_paid.get(hand.seat)) for hand in play.deal.hands)
    table.state.play = None
    return book_round(table, replace(play, deal=replace(play.deal, hands=hands)), step_by_step=not play.course.is_draft)


def drop(table: LockedTable, play: Play) -> TableState:
    """So that its bets can be laid again. It stays in the books as a misdeal, if it had any."""
    if not play.can_be_dropped or has_passed_the_cap(play):
        raise Conflict("needs_a_pit_boss", "This round has gone too far to be dropped, so a pit boss must void it.")
    table.batch.by = table.state.dealer
    what = "late round" if play.course.is_late else "bets before any card was keyed"
    return_stakes(table, play, f"The dealer dropped the {what}.")
    return table.state


def _pressed_at(state: TableState, key: Key, now: datetime) -> Play:
    if (play := state.play) is None:
        raise RoundOver
    if state.is_machine:
        raise Conflict("no_dealer_here", f"{state.code} is a machine, and takes actions alone.")
    if key.place:
        _require_corrections(state)
    if key.cards or key.outcome:
        require_hand_dealt(state)
    return pressed(play, key, now)


def _require_corrections(state: TableState) -> None:
    if state.server_deals:
        raise Refused("server_deals", f"The server deals at {state.code}, so nothing is taken back.")
