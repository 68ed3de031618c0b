"""Payouts over the cap: owed at once, and paid only on a second person's word."""

from collections.abc import Iterable
from datetime import datetime

from casino.approvals import procedures as approvals
from casino.models import Approval, Casino, Staff
from casino.money import Pence
from casino.staff.roles import Duty
from games.deals import Hand, HandResult
from ledger.chips.slips import write_payout_slip
from ledger.journal.events import RoundSettled, Transfer
from ledger.models import LargePayout, Round
from ledger.rounds.voids import void_hands
from ledger.tables.locking import lock_table


class PayoutRelease(approvals.Proposal, frozen=True):
    kind = "payout"
    signers = (Duty.APPROVE,)

    round: int
    seat: int
    amount: Pence

    @property
    def subject(self) -> str:
        return f"payout {self.round} {self.seat}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        round = Round.objects.get(pk=self.round)
        with lock_table(round.table_id, now=now, by=by) as table:
            release = Transfer(purpose="release", amount=self.amount, reference=f"{round.reference} seat {self.seat}")
            table.enter(release)
            if table.cage or not table.state.is_machine:
                write_payout_slip(round.pk, self.seat, self.amount, approval)

    def turn_down(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        void_hands(Round.objects.get(pk=self.round), self.seat, approval.reason, still_held=True, by=by, now=now)


def large_payout(round_id: int, event: RoundSettled, hand: Hand, result: HandResult) -> LargePayout:
    return LargePayout(
        round_id=round_id,
        seat=hand.seat,
        player=hand.player,
        amount=result.payout,
        clipped=result.clipped,
        cap=event.cap,
    )


def hold_payout(
    round_id: int, event: RoundSettled, hand: Hand, result: HandResult, dealers: Iterable[str], now: datetime
) -> None:
    payout = large_payout(round_id, event, hand, result)
    title = f"Payout of {Casino.get().money(result.payout)} at {event.table}, seat {hand.seat}"
    release = PayoutRelease(round_id, hand.seat, result.payout)
    payout.approval = approvals.ask(release, title, by=None, now=now, barred=dealers)
    payout.save()
