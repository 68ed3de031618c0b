"""Dealers at their tables."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet
from django.dispatch import receiver

from casino.models import Staff
from casino.refusals import Conflict, Forbidden
from casino.staff import trail
from casino.staff.changes import leaving_tables
from casino.staff.roles import Duty
from casino.staff.sign_ins import require_authenticator
from ledger.models import Session, Stint, Table
from ledger.tables.locking import lock_table
from ledger.tables.state import TableState


@transaction.atomic
def sign_in_dealer(table_id: int, dealer: Staff, *, now: datetime) -> None:
    """The dealer takes over from whoever was there. A round in play stays with the dealer who began it."""
    dealer = Staff.objects.select_for_update(no_key=True).get(pk=dealer.pk)  # they may be being turned off
    dealer.require(Duty.DEAL)
    require_authenticator(dealer)
    with lock_table(table_id, now=now) as table:
        state = table.state
        state.require_open()
        if state.is_machine:
            raise Conflict("no_dealer_here", f"{state.code} is a machine, and has no dealer.")
        change_dealer(table_id, dealer, now)
    change = {"before": {"dealer": state.dealer}, "after": {"dealer": dealer.username}}
    trail.record(trail.DEALER_SIGNED_IN, state.code, by=dealer, now=now, **change)


@transaction.atomic
def sign_out_dealer(table_id: int, *, now: datetime) -> None:
    with lock_table(table_id, now=now) as table:
        table.state.require_no_round()
        if table.state.dealer:
            _sign_out(table.state, by=table.state.dealer, now=now)


@transaction.atomic
def relieve_dealer(table_id: int, username: str, *, by: Staff, now: datetime) -> None:
    """A pit boss signs out a dealer who has gone, even with a round in play."""
    by.require(Duty.RUN_TABLES)
    with lock_table(table_id, now=now) as table:
        if not username or table.state.dealer != username:
            raise Conflict("no_change", f"{username or 'A dealer'} is not signed in at {table.state.code}.")
        _sign_out(table.state, by=by, now=now)


@receiver(leaving_tables)
def sign_out_everywhere(staff: Staff, by: Staff | str, now: datetime, **_: Any) -> None:
    for table_id in Table.objects.filter(dealer=staff).order_by("pk").values_list("pk", flat=True):
        with lock_table(table_id, now=now) as table:
            if table.state.dealer == staff.username:
                _sign_out(table.state, by=by, now=now)


def change_dealer(table_id: int, dealer: Staff | None, now: datetime) -> None:
    """The table must be locked."""
    Stint.objects.filter(table=table_id, ended_at=None).update(ended_at=now)
    if dealer:
        Stint.objects.create(table_id=table_id, dealer=dealer, began_at=now)
    Table.objects.filter(pk=table_id).update(dealer=dealer)


def _sign_out(table: TableState, *, by: Staff | str, now: datetime) -> None:
    change_dealer(table.id, None, now)
    trail.record(trail.DEALER_SIGNED_OUT, table.code, by=by, now=now, before={"dealer": table.dealer})


def require_may_ask(staff: Staff, table: Table) -> None:
    """A dealer asks at their own table. A pit boss may ask anywhere."""
    staff.require(Duty.ASK)
    if not staff.may(Duty.RUN_TABLES) and not Table.objects.filter(pk=table.pk, dealer=staff).exists():
        raise Forbidden("not_your_table", f"{staff} is not signed in at {table}.")


def may_sign_for_chips(staff: Staff, duty: Duty, table_id: int) -> bool:
    """While a dealer is signed in at a table, no other dealer signs for its chips."""
    return staff.may(duty) and (duty != Duty.DEAL or Table.objects.get(pk=table_id).dealer_id in (None, staff.pk))


def sessions_at(table_id: int | OuterRef, moment: datetime | OuterRef) -> QuerySet[Session]:
    return Session.objects.filter(Q(closed_at=None) | Q(closed_at__gte=moment), table=table_id, opened_at__lte=moment)


def dealer_at(table_id: int, moment: datetime) -> str:
    stints = Stint.objects.filter(Q(ended_at=None) | Q(ended_at__gt=moment), table=table_id, began_at__lte=moment)
    return stints.values_list("dealer__username", flat=True).first() or ""


def dealers_since(table_id: int, moment: datetime) -> set[str]:
    """Everyone who may have dealt a round that began then: signing out, or taking over, is no way to approve it."""
    session = sessions_at(table_id, moment).first()
    since = session.opened_at if session else moment
    stints = Stint.objects.filter(Q(ended_at=None) | Q(ended_at__gte=since), table=table_id)
    return set(stints.values_list("dealer__username", flat=True))
