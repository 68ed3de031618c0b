"""A pit boss's leave for bets outside the table's limits. It is good for one round."""

from collections.abc import Sequence
from datetime import datetime

from casino.approvals import procedures as approvals
from casino.models import Approval, Staff
from casino.refusals import Refused
from casino.staff.roles import Duty
from ledger.journal.events import Leave
from ledger.tables.state import TableState


class OutsideLimits(approvals.Proposal, frozen=True):
    kind = "leave"
    signers = (Duty.RUN_TABLES,)
    takes_badges = True

    table: int
    round: str
    reason: str

    @property
    def subject(self) -> str:
        return f"leave {self.round}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        """It is asked for and signed as its round begins, so that is all that it leads to."""


def give_leave(table: TableState, reference: str, breaches: Sequence[Refused], *, by: Staff, now: datetime) -> Leave:
    leave = Leave(by.username, tuple((breach.seat or 1, breach.message) for breach in breaches))
    proposal = OutsideLimits(table.id, reference, " ".join(f"Seat {seat}: {cause}" for seat, cause in leave.bets))
    asked = approvals.ask(proposal, f"Bets outside the limits at {table.code}", by=None, now=now, barred=[table.dealer])
    approvals.sign(asked, by=by, now=now, by_badge=True)
    return leave
