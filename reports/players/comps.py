"""Comps, which are allowed as a share of a player's theoretical win."""

from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from casino import sql
from casino.models import Casino, Staff
from casino.money import LARGEST_AMOUNT, Pence, plain
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from ledger.models import Comp, Player
from ledger.players.gate import admit
from reports.players.visits import Visit, total_of, visits_of


class Allowance(NamedTuple):
    exact: Pence
    estimated: Pence
    given: Pence

    @property
    def left(self) -> Pence:
        return self.exact + self.estimated - self.given


def standing_comps() -> QuerySet[Comp]:
    return Comp.objects.filter(struck_out_by="")


def allowance_of(player: Player, all_visits: Visit) -> Allowance:
    share = Casino.get().comp_share
    given = sql.total(standing_comps().filter(player__in=player.records))
    return Allowance(all_visits.theoretical * share // 100, all_visits.rated_theoretical * share // 100, given)


def left_for(player: Player, now: datetime) -> Pence:
    return max(0, allowance_of(player, total_of(visits_of(player, now))).left)


@transaction.atomic
def give_comp(player: Player, what: str, amount: Pence, *, by: Staff, now: datetime) -> Comp:
    """Only a shift manager goes beyond the allowance."""
    by.require(Duty.RUN_TABLES)
    if not 0 < amount <= LARGEST_AMOUNT:
        raise Refused("bad_amount", "The amount must be more than nothing, and a real sum.", field="amount")
    admit(player.reference, "a comp", now)
    sql.lock_named(sql.Lock.PLAYER, player.person)
    casino, left = Casino.get(), left_for(player, now)
    if amount > left and not by.may(Duty.APPROVE):
        cause = f"Their play allows {casino.money(left)} more. Only a shift manager may go beyond that."
        raise Conflict("beyond_allowance", cause, field="amount")
    trail.record("Comp given", player, by=by, now=now, after={"amount": plain(amount), "allowed": plain(left)})
    day = casino.calendar.day_of(now)
    return Comp.objects.create(player=player, what=what, amount=amount, day=day, by=by.username, at=now)


@transaction.atomic
def strike_out_comp(comp: Comp, *, by: Staff, now: datetime) -> None:
    """Its giver cannot, or they could give one allowance many times."""
    by.require(Duty.RUN_TABLES)
    if by.username == comp.by:
        raise Conflict("second_person", "You gave this comp, so another pit boss must strike it out.")
    if not standing_comps().filter(pk=comp.pk).update(struck_out_by=by.username):
        raise Conflict("no_change", "That has already been struck out.")
    trail.record("Comp struck out", comp.player, by=by, now=now, before={"amount": plain(comp.amount)})
