"""Dealers at their tables."""

from datetime import datetime

from django.db import transaction

from casino.models import Staff
from casino.refusals import Conflict, Forbidden
from casino.staff import trail
from casino.staff.roles import Duty
from casino.staff.sign_ins import require_authenticator
from ledger.models import Table
from ledger.tables.state import lock_table


@transaction.atomic
def sign_in_dealer(table_id: int, dealer: Staff, *, now: datetime) -> None:
    """The dealer takes over from whoever was there. A round in play stays with the dealer who began it."""
    dealer.require(Duty.DEAL)
    require_authenticator(dealer)
    with lock_table(table_id, now=now) as table:
        state = table.state
        if state.is_machine:
            raise Conflict("no_dealer_here", f"{state.code} is a machine, and has no dealer.")
        Table.objects.filter(pk=table_id).update(dealer=dealer)
    change = {"before": {"dealer": state.dealer}, "after": {"dealer": dealer.username}}
    trail.record("Dealer signed in", state.code, by=dealer, now=now, **change)


@transaction.atomic
def sign_out_dealer(table_id: int, *, now: datetime) -> None:
    with lock_table(table_id, now=now) as table:
        table.state.require_no_round()
        Table.objects.filter(pk=table_id).update(dealer=None)
    if dealer := table.state.dealer:
        trail.record("Dealer signed out", table.state.code, by=dealer, now=now, before={"dealer": dealer})


def require_may_ask(staff: Staff, table: Table) -> None:
    """A dealer asks at their own table. A pit boss may ask anywhere."""
    staff.require(Duty.ASK)
    if not staff.may(Duty.RUN_TABLES) and not Table.objects.filter(pk=table.pk, dealer=staff).exists():
        raise Forbidden("not_your_table", f"{staff} is not signed in at {table}.")
