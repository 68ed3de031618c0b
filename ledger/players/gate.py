"""The one gate: whether a player may be served, and whether their identity must first be checked."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import Sum

from casino import sql
from casino.codes import folded
from casino.models import Casino
from casino.money import Pence
from casino.refusals import Forbidden
from ledger.models import Attempt, Bar, Exchange, Player
from ledger.players.meeting import meet

BARRED, ID_NEEDED = "player_barred", "id_needed"


class TurnedAway(Forbidden):
    def __init__(self, attempt: Attempt, message: str, seat: int | None = None) -> None:
        super().__init__(attempt.code, message, field="player", seat=seat)
        self.attempt = attempt

    def leave_a_record(self) -> None:
        attempt = self.attempt
        attempt.key, attempt.day = folded(attempt.player), Casino.get().calendar.day_of(attempt.at)
        attempt.save()
        meet([attempt.player])


def admit(
    player: str, what: str, now: datetime, *, barred: Collection[str] | None = None, seat: int | None = None
) -> None:
    """For a seat, a bet, a buy-in or a comp. A table has read which of its players are `barred` with the rest of it."""
    if not player:
        return
    key = folded(player)
    if Bar.objects.at(now).filter(key=key).exists() if barred is None else key in barred:
        attempt = Attempt(code=BARRED, player=player, what=what, at=now)
        raise TurnedAway(attempt, "This player cannot be served. Their page in Players says why.", seat)


def require_identity(player: str, way: str, amount: Pence, where: str, now: datetime) -> None:
    """It holds the person until the transaction ends, so two sums at once cannot both pass. Take it before the cage."""
    casino, so_far = Casino.get(), 0
    if player:
        person = Player.objects.known_as(player)
        if person and person.is_verified:
            return
        sql.lock_named(sql.Lock.PLAYER, person.key if person else folded(player))
        theirs = Exchange.objects.standing().filter(key__in=person.keys if person else [folded(player)])
        today = theirs.filter(day=casino.calendar.day_of(now), way=way)
        so_far = today.aggregate(sum=Sum("amount", default=0))["sum"]
    if so_far + amount >= casino.id_threshold:
        what, limit = f"a {Exchange.Way(way).label.lower()} at {where}", casino.money(casino.id_threshold)
        what += f", on top of {casino.money(so_far)}" if so_far else ""
        cause = (
            f"This would take the player to {limit} or more today. Check their identity first, from their page."
            if player
            else f"For {limit} or more, the player must be named, and their identity checked."
        )
        raise TurnedAway(Attempt(code=ID_NEEDED, player=player, what=what, amount=amount, at=now), cause)
