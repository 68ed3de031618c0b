"""Noting buy-ins, chips out, float checks and headcounts, and handing over a shift."""

from datetime import datetime, timedelta

from django.db import transaction

from casino.approvals.procedures import required
from casino.models import Casino, Staff
from casino.money import LARGEST_AMOUNT, Pence
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from ledger.journal.events import Noted
from ledger.journal.reversals import reverse
from ledger.models import Handover, Pit, PitNote, Session
from ledger.players.gate import require_identity
from ledger.tables.locking import LockedTable, lock_table
from ledger.tables.state import TableState

MOST_PLAYERS = 99
HANDING_OVER = timedelta(minutes=30)  # a note this soon after a change of shift is from the one that has ended


def note(table_id: int, what: str, amount: Pence, player: str = "", *, by: Staff | None, now: datetime) -> TableState:
    """With no `by`, it is from the table's own terminal."""
    if by:
        by.require(Duty.RUN_TABLES)
    with lock_table(table_id, now=now, by=by, players=[player]) as table:
        noted = take_note(table, session_in_play(table), what, amount, player)
        if what == PitNote.What.BUY_IN:
            table.admit(player, "a buy-in")
            require_identity(player, what, amount, table.state.code, now)
        noted.save(force_insert=True)
    return table.state


def session_in_play(table: LockedTable) -> Session:
    if table.state.is_machine:
        raise Conflict("no_chips_here", f"{table.state.code} is a machine, and has no chips.")
    table.state.require_open()
    return Session.objects.get(table=table.state.id, closed_at=None)


def take_note(table: LockedTable, session: Session, what: str, amount: Pence, player: str = "") -> PitNote:
    """Enter it in the book. The caller saves its row."""
    is_a_players = what in (PitNote.What.BUY_IN, PitNote.What.CHIPS_OUT)
    if what == PitNote.What.HEADCOUNT and not 0 <= amount <= MOST_PLAYERS:
        raise Refused("bad_amount", f"A headcount runs from 0 to {MOST_PLAYERS}.", field="amount")
    if not (1 if is_a_players else 0) <= amount <= LARGEST_AMOUNT:
        raise Refused("bad_amount", "The amount must be more than nothing, and a real sum.", field="amount")
    if player and not is_a_players:
        raise Refused("bad_player", "Only a buy-in or chips out has a player.", field="player")
    event = Noted(what=str(what), amount=amount, player=player)  # type: ignore[arg-type]
    batch = table.batch
    return PitNote(entry_id=table.enter(event), session=session, at=batch.now, by=batch.by, **PitNote.facts(event))


@transaction.atomic
def strike_out(wrong: PitNote, reason: str, *, by: Staff, now: datetime) -> None:
    """On one person's word, as it moved no money. But the count is set against the notes, so they then stand."""
    by.require(Duty.RUN_TABLES)
    with lock_table(wrong.session.table_id, now=now, by=by) as table:
        if Session.objects.get(pk=wrong.session_id).counted_at:
            raise Conflict("already_counted", f"{wrong.session} has been counted, so its notes stand.")
        reverse(table, required(reason), wrong.entry)
    trail.record("Note struck out", wrong, by=by, now=now, after={"reason": reason})


@transaction.atomic
def hand_over(pit: Pit | None, text: str, *, by: Staff, now: datetime) -> Handover:
    by.require(Duty.RUN_TABLES)
    if not text.strip():
        raise Refused("no_note", "Write what the next shift should know.", field="text")
    casino, during = Casino.get(), now - HANDING_OVER
    day, shift = casino.calendar.day_of(during), casino.shift_at(during)
    return Handover.objects.create(pit=pit, gaming_day=day, shift=shift, text=text.strip(), by=by, at=now)
