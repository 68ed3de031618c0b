"""Logging what was said to a player about their gambling, and what was done."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from casino.models import Staff
from casino.staff.roles import Duty
from ledger.models import Alert, Player, Talk


def unanswered() -> QuerySet[Alert]:
    return Alert.objects.filter(talk=None).select_related("player", "table")


@transaction.atomic
def log_talk(player: Player, said: str, done: str, *, by: Staff, now: datetime) -> Talk:
    """It answers every alert that is waiting for them."""
    by.require(Duty.ENROL)
    talk = Talk.objects.create(player=player, said=said, done=done, by=by.username, at=now)
    unanswered().filter(player__in=player.records).update(talk=talk)
    return talk
