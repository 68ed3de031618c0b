"""A player's claim against the house. Its words may name them, so none goes on the trail."""

from datetime import datetime

from django.db import transaction

from casino.approvals import procedures as approvals
from casino.models import Staff
from casino.money import LARGEST_AMOUNT, Pence, plain
from casino.refusals import Conflict, Forbidden, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from ledger.cage.debts import paying_goodwill
from ledger.models import Dispute, Player, Round, Table
from ledger.players.meeting import player_for
from ledger.rounds.recall import recall_round


@transaction.atomic
def open_dispute(
    at: Table | Round, seat: int | None, player: Player | None, claim: str, camera: str, *, by: Staff, now: datetime
) -> Dispute:
    by.require(Duty.RUN_TABLES)
    table, round = (at.table, at) if isinstance(at, Round) else (at, None)
    if round and seat:
        hand = next((hand for hand in recall_round(round).deal.hands if hand.seat == seat), None)
        if hand is None:
            raise Refused("bad_seat", f"Seat {seat} had no hand in that round.", field="seat")
        sitting = player_for(hand.player) if hand.player else None
        if player and sitting and player != sitting:
            raise Refused("bad_player", f"Seat {seat} was {sitting}'s.", field="player")
        player = player or sitting
    about = {"table": table, "round": round, "seat": seat, "player": player}
    dispute = Dispute.objects.create(**about, claim=claim, camera=camera, opened_by=by.username, opened_at=now)
    trail.record("Dispute opened", dispute, by=by, now=now)
    return dispute


@transaction.atomic
def decide(dispute: Dispute, decision: str, camera: str, goodwill: Pence, *, by: Staff, now: datetime) -> None:
    """Or decide it afresh, until its goodwill is paid. Only a shift manager gives goodwill, or changes it."""
    by.require(Duty.RUN_TABLES)
    approvals.lapse(paying_goodwill(dispute.pk), "The dispute was decided afresh.", by=by, now=now)
    dispute = Dispute.objects.select_for_update().get(pk=dispute.pk)
    if goodwill != dispute.goodwill and not by.may(Duty.APPROVE):
        raise Forbidden("not_your_role", "Only a shift manager gives goodwill, or changes it.", field="goodwill")
    if dispute.round and dispute.round.dealer == by.username:
        raise Forbidden("second_person", "You dealt this hand, so another person must decide.")
    if dispute.goodwill and not dispute.is_owed:
        raise Conflict("already_paid", "Its goodwill has been paid, so the decision stands.")
    if not 0 <= goodwill <= LARGEST_AMOUNT:
        raise Refused("bad_amount", "Goodwill must be a real sum.", field="goodwill")
    before = {"goodwill": plain(dispute.goodwill)} if dispute.decided_at else None
    dispute.decision, dispute.camera, dispute.goodwill, dispute.is_owed = decision, camera, goodwill, goodwill > 0
    dispute.decided_by, dispute.decided_at = by.username, now
    dispute.save()
    trail.record("Dispute decided", dispute, by=by, now=now, before=before, after={"goodwill": plain(goodwill)})
