"""Putting a session right, on two signatures: its floats, its drop, or how it is kept."""

from datetime import datetime

from django.db import transaction

from casino.approvals import procedures as approvals
from casino.models import Approval, Casino, Staff
from casino.money import Pence
from casino.refusals import Conflict, Refused
from casino.staff.roles import Duty
from ledger.cage.explaining import explaining
from ledger.chips.counts import check_box
from ledger.chips.models import Box, Chips, value_of
from ledger.chips.restating import restating
from ledger.chips.slips import checked_chips
from ledger.journal.events import Transfer
from ledger.models import KeptAs, Session
from ledger.tables.locking import LockedTable, lock_table


class Correction(approvals.Proposal, frozen=True):
    signers = (Duty.RUN_TABLES, Duty.RUN_TABLES)
    asker_signs = takes_badges = True

    table: int
    session: int
    reason: str

    @property
    def subject(self) -> str:
        return f"{self.kind} {self.session}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        with lock_table(self.table, now=now, by=by) as table:
            table.witness = approvals.other_signers(approval, by)
            self.correct(table, Session.objects.get(pk=self.session))

    def correct(self, table: LockedTable, session: Session) -> None:
        raise NotImplementedError


class OpenerCorrection(Correction, frozen=True):
    kind = "opener_correction"

    chips: dict[str, int]

    def correct(self, table: LockedTable, session: Session) -> None:
        more = value_of(self.chips) - session.opener_value
        with restating(table, session, self.reason):
            session.opener = self.chips
            if more and session.before():
                table.enter(Transfer(purpose="variance", amount=more, reference="opener corrected"))
            elif more:  # a first float came from the cage
                with explaining(table.cage, session.opened_at):
                    table.enter(Transfer(purpose="float", amount=more, reference="opener corrected"))


class CloserCorrection(Correction, frozen=True):
    kind = "closer_correction"

    chips: dict[str, int]

    def correct(self, table: LockedTable, session: Session) -> None:
        more = value_of(self.chips) - session.closer_value
        with restating(table, session, self.reason):
            session.closer = self.chips
        if following := session.after():
            if session.plays_on:
                with restating(table, following, self.reason):
                    following.opener = self.chips
            elif more:  # the next opener was set against the wrong figure
                table.enter(Transfer(purpose="variance", amount=-more, reference="closer corrected"))


class DropCorrection(Correction, frozen=True):
    kind = "drop_correction"
    signers = (Duty.KEEP_CAGE, Duty.RUN_TABLES)

    box: Box

    def correct(self, table: LockedTable, session: Session) -> None:
        assert session.counted_at
        with explaining(table.cage, session.counted_at), restating(table, session, self.reason):
            session.drop, session.drop_chips = self.box.total, self.box.not_cash


class FallBack(Correction, frozen=True):
    """A recorded table goes on as counted for this session, or goes back."""

    kind = "fall_back"

    kept_as: str

    def correct(self, table: LockedTable, session: Session) -> None:
        with restating(table, session, self.reason):
            session.kept_as = self.kept_as


KINDS = [correction.kind for correction in Correction.__subclasses__()]


def box_of(session: Session) -> Box:
    """As it was last corrected, or else counted."""
    done = Approval.objects.filter(kind=DropCorrection.kind, terms__session=session.pk, state=Approval.State.APPROVED)
    if latest := done.order_by("pk").last():
        correction = approvals.proposal_of(latest)
        assert isinstance(correction, DropCorrection)
        return correction.box
    count = session.counts.last() if session.counted_at else None
    return count.box if count else Box()


@transaction.atomic
def ask_to_correct_opener(session: Session, chips: Chips, reason: str, *, by: Staff, now: datetime) -> Approval:
    by.require(Duty.RUN_TABLES)
    if (before := session.before()) and before.plays_on:
        raise Conflict("played_on", f"This opener is the closer of {before}. Correct that, and both are put right.")
    chips = _other_than(chips, session.opener)
    correction = OpenerCorrection(session.table_id, session.pk, approvals.required(reason), chips)
    return _ask(correction, "opener", session, session.opener_value, value_of(chips), by=by, now=now)


@transaction.atomic
def ask_to_correct_closer(session: Session, chips: Chips, reason: str, *, by: Staff, now: datetime) -> Approval:
    by.require(Duty.RUN_TABLES)
    if session.closer is None:
        raise Conflict("still_open", f"{session} is still open, and has no closer.")
    chips = _other_than(chips, session.closer)
    correction = CloserCorrection(session.table_id, session.pk, approvals.required(reason), chips)
    return _ask(correction, "closer", session, session.closer_value, value_of(chips), by=by, now=now)


@transaction.atomic
def ask_to_correct_drop(session: Session, box: Box, reason: str, *, by: Staff, now: datetime) -> Approval:
    by.require(Duty.CORRECT)
    check_box(box)
    if session.counted_at is None:
        raise Conflict("not_counted", f"The drop of {session} has not been booked yet.")
    if (box.total, box.not_cash) == (session.drop, session.drop_chips):
        raise Refused("no_change", "That is the drop as it stands.")
    correction = DropCorrection(session.table_id, session.pk, approvals.required(reason), box)
    return _ask(correction, "drop", session, session.drop, box.total, by=by, now=now)


@transaction.atomic
def ask_to_keep_as(session: Session, kept_as: str, reason: str, *, by: Staff, now: datetime) -> Approval:
    by.require(Duty.RUN_TABLES)
    if kept_as == session.kept_as:
        raise Conflict("no_change", f"{session} is already kept as {kept_as}.")
    if kept_as != KeptAs.COUNTED and (kept_as, session.table.kept_as) != (KeptAs.RECORDED, KeptAs.RECORDED):
        raise Conflict("table_counted", f"{session.table} is a counted table, and has no rounds to go by.")
    fall_back = FallBack(session.table_id, session.pk, approvals.required(reason), kept_as)
    return approvals.ask(fall_back, f"Keep {session} as {kept_as}", by=by, now=now)


def _other_than(chips: Chips, present: Chips) -> dict[str, int]:
    chips = checked_chips(chips, Casino.get())
    if chips == present:
        raise Refused("no_change", "Those are the chips as they stand.")
    return chips


def _ask(
    correction: Correction, what: str, session: Session, was: Pence, to_be: Pence, *, by: Staff, now: datetime
) -> Approval:
    money = Casino.get().money
    approvals.lapse(correction.subject, "Another correction took its place.", by=by, now=now)
    title = f"Correct the {what} of {session}, from {money(was)} to {money(to_be)}"
    return approvals.ask(correction, title, by=by, now=now)
