"""Correcting the count that the cage's book began with. No later count can: it would book the error as a loss."""

from datetime import datetime

from django.db import transaction
from msgspec.structs import replace

from casino.approvals import procedures as approvals
from casino.models import Approval, Casino, Staff
from casino.refusals import Refused
from casino.staff.roles import Duty
from ledger.cage.explaining import explaining
from ledger.cage.holdings import cage_entries
from ledger.cage.locking import lock_cage
from ledger.chips.counts import check_box
from ledger.chips.models import Box
from ledger.journal.events import CageStarted
from ledger.journal.reversals import reverse
from ledger.models import Entry


class FirstCountCorrection(approvals.Proposal, frozen=True):
    kind = "first_count"
    signers = (Duty.KEEP_CAGE, Duty.APPROVE)
    asker_signs = True

    box: Box
    reason: str

    @property
    def subject(self) -> str:
        return self.kind

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        with lock_cage(by=by, now=now) as cage:
            (standing, wrong), box = _standing(), self.box
            right = replace(wrong, cash=box.cash, chips=box.not_cash, with_players=box.with_players)
            if right == wrong:
                raise Refused("no_change", "That is the first count as it stands.")
            with explaining(cage, cage_entries().get(number=1).at):
                reverse(cage, self.reason, standing)
                cage.enter(right)


def first_count() -> Box:
    _, start = _standing()
    return Box(start.cash, chips=start.chips, with_players=start.with_players)


def _standing() -> tuple[Entry, CageStarted]:
    entry = cage_entries().get(kind="cage_start", reversal=None)
    start = entry.parsed.event
    assert isinstance(start, CageStarted)
    return entry, start


@transaction.atomic
def ask_to_correct_first_count(box: Box, reason: str, *, by: Staff, now: datetime) -> Approval:
    by.require(Duty.KEEP_CAGE)
    check_box(box)
    correction, money = FirstCountCorrection(box, approvals.required(reason)), Casino.get().money
    figures = f"{money(box.cash)} in cash, {money(box.not_cash)} in chips and {money(box.with_players)} with players"
    approvals.lapse(correction.subject, "Another correction took its place.", by=by, now=now)
    return approvals.ask(correction, f"Correct the cage's first count, to {figures}", by=by, now=now)
