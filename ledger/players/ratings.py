"""Rating slips, for the tables that record no bets. All that comes of them is an estimate."""

from datetime import datetime, timedelta
from decimal import Decimal

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from casino import sql
from casino.models import Staff
from casino.money import LARGEST_AMOUNT, Pence, plain
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from games.catalogue import analyst_for
from ledger.models import Player, Rating, Session, Table
from ledger.players.gate import admit
from ledger.tables.locking import lock_table

USUAL_PACE = 50  # rounds an hour, at a table that has been given none
LIVE = (Rating.State.OPEN, Rating.State.PAUSED)


def live_ratings() -> QuerySet[Rating]:
    return Rating.objects.filter(state__in=LIVE)


def standing_ratings() -> QuerySet[Rating]:
    return Rating.objects.exclude(state=Rating.State.STRUCK_OUT)


def rate(player: Player, table: Table, average_bet: Pence, *, by: Staff, now: datetime) -> Rating:
    """Open their slip. If they have one, it goes on from now at this table and this bet."""
    by.require(Duty.RUN_TABLES)
    _check_bet(average_bet)
    with lock_table(table.pk, now=now) as locked:
        state = locked.state
        state.require_open()
        session = Session.objects.filter(table=table, closed_at=None).first()
        if not (session and session.is_kept_by_count):
            raise Conflict("table_recorded", f"{table} records every bet, so its players are rated exactly.")
        admit(player.reference, f"a seat at {table}", now)
        sql.lock_named(sql.Lock.PLAYER, player.person)
        close_ratings(Rating.objects.filter(player__in=player.records), now)
        return Rating.objects.create(
            player=player,
            table=table,
            day=state.calendar.day_of(now),
            average_bet=average_bet,
            pace=table.pace or USUAL_PACE,
            edge=edge_of(table, now),
            began_at=now,
            by=by.username,
        )


def stop(rating: Rating, *, pause: bool, by: Staff, now: datetime) -> None:
    by.require(Duty.RUN_TABLES)
    state = Rating.State.PAUSED if pause else Rating.State.CLOSED
    if not live_ratings().filter(pk=rating.pk).exclude(state=state).update(state=state, ended_at=_ended(now)):
        raise Conflict("no_change", f"That slip has already been {'paused or ' if pause else ''}closed.")


@transaction.atomic
def correct_rating(rating: Rating, average_bet: Pence, minutes: int, *, by: Staff, now: datetime) -> None:
    """It is closed, with this bet and time. No time at all strikes it out."""
    by.require(Duty.RUN_TABLES)
    _check_bet(average_bet)
    rating = Rating.objects.select_for_update().get(pk=rating.pk)
    if rating.began_at + timedelta(minutes=minutes - 1) > now:
        raise Refused("bad_time", "That would end in the future.", field="minutes")
    before = {"average_bet": plain(rating.average_bet), "minutes": rating.time(now) // timedelta(minutes=1)}
    rating.average_bet, rating.ended_at = average_bet, rating.began_at + timedelta(minutes=minutes)
    rating.state = Rating.State.CLOSED if minutes else Rating.State.STRUCK_OUT
    rating.save()
    after = {"average_bet": plain(average_bet), "minutes": minutes}
    trail.record("Rating corrected", rating, by=by, now=now, before=before, after=after)


def close_ratings(ratings: QuerySet[Rating], now: datetime) -> None:
    ratings.filter(state__in=LIVE).update(state=Rating.State.CLOSED, ended_at=_ended(now))


def pause_ratings(ratings: QuerySet[Rating], now: datetime) -> None:
    ratings.filter(state=Rating.State.OPEN).update(state=Rating.State.PAUSED, ended_at=now)


def edge_of(table: Table, now: datetime) -> Decimal:
    """Its paytable's first wager's, with best play, or else what is stated for it."""
    if version := table.paytable.version_at(now) if table.paytable else None:
        analyst = analyst_for(version.terms)
        stake = analyst.stake_for(wager := analyst.engine.wagers[0])
        edge = -analyst.mean(wager, stake) / stake
        return round(Decimal(edge.numerator) / edge.denominator, 6)
    if table.stated_edge is None:
        raise Conflict("no_edge", f"{table} has no stated edge to rate by. An administrator gives it one.")
    return table.stated_edge


def _ended(now: datetime) -> Coalesce:
    return Coalesce("ended_at", now)


def _check_bet(average_bet: Pence) -> None:
    if not 0 < average_bet <= LARGEST_AMOUNT // 10_000:
        raise Refused("bad_amount", "An average bet is more than nothing, and a real sum.", field="amount")
