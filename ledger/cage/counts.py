"""Counting the cage, twice. The first count starts its book."""

from datetime import datetime

from django.db import transaction
from django.db.models import Sum

from casino.models import Casino, Staff
from casino.staff.roles import Duty
from ledger.cage.holdings import floats
from ledger.cage.locking import LockedCage, new_batch
from ledger.chips.counts import count_blind
from ledger.chips.doubts import about_blind_count
from ledger.chips.models import Box
from ledger.journal import accounts
from ledger.journal.batch import Batch
from ledger.journal.events import CageCounted, CageStarted
from ledger.models import Book, Cage, DropCount, Posting

STARTED = "The counts agree, and the cage's book has begun."
AS_BOOKED = "The counts agree with each other, and with the book."
AT_ODDS = "The counts agree with each other, but not with the book. The difference is booked, and flagged."


@transaction.atomic
def count_cage(box: Box, *, by: Staff, now: datetime) -> str:
    by.require(Duty.KEEP_CAGE)
    batch = new_batch(by=by, now=now)
    cage = LockedCage.lock(batch)
    pairing = count_blind(DropCount(subject=pairing_subject()), box, "Cage", "the cage", by=by, now=now)
    if not pairing.agrees:
        return pairing.in_words("")
    if cage is None:
        cage, outcome = _start(box, pairing.witness, batch), STARTED
    else:
        over = box.cash - cage.balances[accounts.CASH], box.not_cash - cage.balances[accounts.CAGE_CHIPS]
        counted = {"cash": box.cash, "chips": box.not_cash, "cash_over": over[0], "chips_over": over[1]}
        cage.enter(CageCounted(**counted, witness=pairing.witness))
        outcome = AT_ODDS if any(over) else AS_BOOKED
    cage.save()
    batch.write()
    return outcome


def pairing_subject() -> str:
    """Two counts make a pair only if nothing has been booked between them."""
    return f"cage {Cage.objects.values_list('book__length', flat=True).first() or 0}"


def doubts_about(box: Box) -> list[str]:
    cage = Cage.objects.first()
    if cage is None:
        money = Casino.get().money
        return [f"This starts the cage's book, with {money(box.cash)} in cash and {money(box.not_cash)} in chips."]
    cash, chips = (cage.balances.get(account, 0) for account in (accounts.CASH, accounts.CAGE_CHIPS))
    found = about_blind_count(box.cash, cash, "the book has in cash")
    return found + about_blind_count(box.not_cash, chips, "the book has in chips")


def _start(box: Box, witness: str, batch: Batch) -> LockedCage:
    books = Book.objects.filter(kind=Book.Kind.TABLE, length__gt=0)
    had = Posting.objects.filter(account=accounts.CAGE).aggregate(sum=Sum("amount", default=0))["sum"]
    start = CageStarted(
        cash=box.cash,
        chips=box.not_cash,
        in_floats=floats(),
        with_players=box.with_players,
        tables=-had,
        books=dict(books.values_list("name", "length")),
        witness=witness,
    )
    cage = LockedCage(Cage.objects.create(book=Book.objects.create(name="cage", kind=Book.Kind.CAGE)), batch)
    cage.enter(start)
    return cage
