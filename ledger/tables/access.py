"""Dealers at their tables."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet

from casino.models import Staff, TrailEntry
from casino.refusals import Conflict, Forbidden
from casino.staff import trail
from casino.staff.roles import Duty
from casino.staff.sign_ins import require_authenticator
from ledger.models import Session, Table
from ledger.tables.locking import lock_table


@transaction.atomic
def sign_in_dealer(table_id: int, dealer: Staff, *, now: datetime) -> None:
    """The dealer takes over from whoever was there. A round in play stays with the dealer who began it."""
    dealer.require(Duty.DEAL)
    require_authenticator(dealer)
    with lock_table(table_id, now=now) as table:
        state = table.state
        state.require_open()
        if state.is_machine:
            raise Conflict("no_dealer_here", f"{state.code} is a machine, and has no dealer.")
        Table.objects.filter(pk=table_id).update(dealer=dealer)
    change = {"before": {"dealer": state.dealer}, "after": {"dealer": dealer.username}}
    trail.record(trail.DEALER_SIGNED_IN, state.code, by=dealer, now=now, **change)


@transaction.atomic
def sign_out_dealer(table_id: int, *, now: datetime) -> None:
    with lock_table(table_id, now=now) as table:
        table.state.require_no_round()
        Table.objects.filter(pk=table_id).update(dealer=None)
    if dealer := table.state.dealer:
        trail.record(trail.DEALER_SIGNED_OUT, table.state.code, by=dealer, now=now, before={"dealer": dealer})


def require_may_ask(staff: Staff, table: Table) -> None:
    """A dealer asks at their own table. A pit boss may ask anywhere."""
    staff.require(Duty.ASK)
    if not staff.may(Duty.RUN_TABLES) and not Table.objects.filter(pk=table.pk, dealer=staff).exists():
        raise Forbidden("not_your_table", f"{staff} is not signed in at {table}.")


def may_sign_for_chips(staff: Staff, duty: Duty, table_id: int) -> bool:
    """While a dealer is signed in at a table, no other dealer signs for its chips."""
    return staff.may(duty) and (duty != Duty.DEAL or Table.objects.get(pk=table_id).dealer_id in (None, staff.pk))


def sessions_at(table_id: int, moment: datetime) -> QuerySet[Session]:
    return Session.objects.filter(Q(closed_at=None) | Q(closed_at__gte=moment), table=table_id, opened_at__lte=moment)


def dealer_at(table_id: int, moment: datetime) -> str:
    last = _sign_ins(table_id, moment).filter(at__lte=moment).first()
    return last.after.get("dealer", "") if last else ""


def dealers_since(table_id: int, moment: datetime) -> set[str]:
    """Everyone who may have dealt a round that began then: signing out, or taking over, is no way to approve it."""
    return {name for entry in _sign_ins(table_id, moment) for name in (entry.who, entry.before.get("dealer")) if name}


def _sign_ins(table_id: int, moment: datetime) -> QuerySet[TrailEntry]:
    """At this table, from the start of the session that held this moment."""
    session, table = sessions_at(table_id, moment).first(), Table.objects.get(pk=table_id)
    entries = TrailEntry.objects.filter(
        action__in=(trail.DEALER_SIGNED_IN, trail.DEALER_SIGNED_OUT), subject=table.code
    )
    return entries.filter(at__gte=session.opened_at if session else moment)
