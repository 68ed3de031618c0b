"""Reversing something that was done at the window."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime

from django.db import transaction

from casino.approvals import procedures as approvals
from casino.models import Approval, Casino, Staff
from casino.refusals import Conflict
from casino.staff.roles import Duty
from ledger.cage.explaining import explaining, is_explained
from ledger.cage.holdings import is_trade, last_count
from ledger.cage.locking import LockedCage, lock_cage, started
from ledger.cage.window import size_of, title_of
from ledger.journal import accounts
from ledger.journal.events import CageCounted, CageMoved, Transfer
from ledger.journal.reversals import require_standing, reverse
from ledger.models import Book, Dispute, Entry, Slip, Void
from ledger.tables.locking import lock_table


class CageReversal(approvals.Proposal, frozen=True):
    kind = "cage_reversal"
    signers = (Duty.KEEP_CAGE, Duty.WITNESS)
    asker_signs = takes_badges = True

    entry: int
    reason: str

    @property
    def subject(self) -> str:
        return f"reversal {self.entry}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        entry, cashier = Entry.objects.get(pk=self.entry), approval.asked_by or by
        if entry.book.table_id:
            with lock_table(entry.book.table_id, now=now, by=cashier) as table, _undoing(started(table.cage), entry):
                table.witness = by.username
                reverse(table, self.reason, entry)
            return
        with lock_cage(by=cashier, now=now) as cage:
            describe(entry)
            with nullcontext() if entry.kind == "cage_count" else _undoing(cage, entry):
                reverse(cage, self.reason, entry, witness=by.username)
            if isinstance(event := entry.parsed.event, CageMoved):
                Slip.objects.filter(pk=event.slip).update(is_owed=True)
                Dispute.objects.filter(pk=event.dispute).update(is_owed=True)


@contextmanager
def _undoing(cage: LockedCage, entry: Entry) -> Iterator[None]:
    with explaining(cage, entry.at):
        yield
    if min(cage.balances[accounts.CASH], cage.balances[accounts.CAGE_CHIPS]) < 0:
        cause = "That would leave the cage with less than nothing. Take back what was paid out since, or count it."
        raise Conflict("cage_short", cause)


@transaction.atomic
def ask_to_take_back(entry: Entry, reason: str, *, by: Staff, now: datetime) -> Approval:
    by.require(Duty.KEEP_CAGE)
    entry = own_entry(entry)
    require_standing(entry.pk)
    reversal = CageReversal(entry.pk, approvals.required(reason))
    return approvals.ask(reversal, f"Take back {describe(entry)}", by=by, now=now)


def own_entry(entry: Entry) -> Entry:
    """For the cage's side of a table's entry, that entry."""
    event = entry.parsed.event
    if isinstance(event, CageMoved) and event.book:
        return Entry.objects.get(pk=Book.objects.get(name=event.book).entry_id(event.number))
    return entry


def describe(entry: Entry) -> str:
    """Or refuse, if it cannot be taken back from here."""
    casino = Casino.get()
    money = casino.money
    match event := entry.parsed.event:
        case Transfer(purpose="refill" | "settle" | "write_off"):
            what = {"refill": "refill", "settle": "settlement", "write_off": "write-off"}[event.purpose]
            return f"the {what} of {money(abs(event.amount))}"
        case CageCounted() if entry == last_count():
            if is_explained(entry):
                raise Conflict("not_reversible", "A correction has explained that count since. Count the cage again.")
            return f"the count made at {entry.at.astimezone(casino.calendar.zone):%H:%M on %-d %b}"
        case CageMoved() if is_trade(event):
            prize = Slip.objects.filter(pk=event.slip).first()
            if prize and Void.objects.filter(round=prize.round_id, seat=prize.seat or 0).exists():
                raise Conflict("not_reversible", "That prize's hand has been voided since. Settle what it left owing.")
            return f"“{title_of(event)}”, for {money(size_of(event))}"
    raise Conflict(
        "not_reversible",
        "The cage takes back its own payments and its latest count. "
        "A slip, a drop or a collection is put right from its own page.",
    )
