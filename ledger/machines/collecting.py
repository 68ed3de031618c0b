"""Pulling a machine's cash box and counting it, as a drop box is counted."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Sum

from casino.approvals import procedures as approvals
from casino.models import Approval, Staff, first_open_day
from casino.money import Pence
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from ledger.cage.explaining import explaining
from ledger.chips.counts import count_blind
from ledger.chips.doubts import about_blind_count
from ledger.chips.models import Box
from ledger.journal import accounts
from ledger.journal.reversals import require_standing, reverse
from ledger.machines.readings import last_reading
from ledger.models import Book, Collection, DropCount, Posting, Reading, Table
from ledger.tables.locking import LockedTable, lock_books, lock_table

COLLECTED = "The counts agree, and the cash is booked."
FRESH = timedelta(hours=2)  # for the reading that a box is set against


class CollectionReversal(approvals.Proposal, frozen=True):
    """Its count is reversed, and its box waits to be counted again."""

    kind = "collection_reversal"
    signers = (Duty.KEEP_CAGE, Duty.RUN_TABLES)
    asker_signs = takes_badges = True

    table: int
    collection: int
    reason: str

    @property
    def subject(self) -> str:
        return f"collection {self.collection}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        with lock_table(self.table, now=now, by=by) as machine:
            collection = Collection.objects.get(pk=self.collection)
            machine.batch.booked_on = first_open_day(collection.gaming_day, machine.state.last_closed)
            reverse(machine, self.reason, collection.entry)
            collection.pk, collection.entry, collection.counted = None, None, 0
            collection.save(force_insert=True)


@transaction.atomic
def pull_boxes(machines: Iterable[Table], *, by: Staff, now: datetime) -> list[Collection]:
    """Each machine plays on with an empty box. What the books have in the old one is fixed now."""
    by.require(Duty.TEND_MACHINES)
    machines = list(machines)
    lock_books(machine.pk for machine in machines)
    pulled = []
    for machine in machines:
        with lock_table(machine.pk, now=now, by=by) as locked:
            pulled.append(_pull(machine, locked))
        trail.record("Cash box pulled", machine, by=by, now=now)
    return pulled


@transaction.atomic
def put_back(machine: Table, *, by: Staff, now: datetime) -> None:
    """For a box that was marked as pulled by mistake."""
    by.require(Duty.TEND_MACHINES)
    with lock_table(machine.pk, now=now):
        latest = machine.collections.standing().first()
        if latest is None or not can_be_put_back(latest):
            raise Conflict("not_the_last", "Only a machine's latest box can be put back, and only until it is counted.")
        latest.delete()
    trail.record("Cash box put back", machine, by=by, now=now)


@transaction.atomic
def count_cash_boxes(boxes: Mapping[Collection, Box], *, by: Staff, now: datetime) -> dict[Collection, str]:
    by.require(Duty.KEEP_CAGE)
    lock_books({collection.table_id for collection in boxes})
    return {collection: _count(collection, box, by, now) for collection, box in boxes.items()}


@transaction.atomic
def ask_to_count_again(collection: Collection, reason: str, *, by: Staff, now: datetime) -> Approval:
    by.require(Duty.CORRECT)
    if collection.entry_id is None:
        raise Conflict("not_counted", f"The {collection} has not been booked yet.")
    require_standing(collection.entry_id)
    reversal = CollectionReversal(collection.table_id, collection.pk, approvals.required(reason))
    return approvals.ask(reversal, f"Count the {collection} again", by=by, now=now)


def pairing_subject(collection: Collection) -> str:
    return f"collection {collection.pk}"


def doubts_about_pulling(machine: Table, now: datetime) -> list[str]:
    reading = last_reading(machine) if machine.is_metered else None
    if reading and now - reading.read_at > FRESH:
        return [f"The meters of {machine} were read over two hours ago. What it has taken since will show as over."]
    return []


def doubts_about_count(collection: Collection, box: Box) -> list[str]:
    if collection.is_inherited:
        return []
    return about_blind_count(box.total, collection.expected, f"the books have in {collection.table}")


def can_be_put_back(collection: Collection) -> bool:
    """Once anyone has counted it, it was pulled."""
    return not (_reversed_count(collection) or DropCount.objects.filter(subject=pairing_subject(collection)).exists())


def _reversed_count(collection: Collection) -> Collection | None:
    """The same box, as it was last booked."""
    same_box = Collection.objects.filter(table=collection.table_id, pulled_at=collection.pulled_at)
    booked: Collection | None = same_box.exclude(entry=None).order_by("pk").last()
    return booked


def _pull(machine: Table, locked: LockedTable) -> Collection:
    if not locked.state.is_machine:
        raise Conflict("not_a_machine", f"{machine} is not a machine.")
    collections = machine.collections.standing()
    if collections.filter(entry=None).exists():
        raise Conflict("already_pulled", f"The last box from {machine} has yet to be counted.")
    last = collections.first()
    since = Book(pk=locked.book.id).entry_ids(last.last_entry + 1 if last else 1)
    if machine.is_metered:
        readings = Reading.objects.standing().filter(entry__pk__range=since)
        if not readings.exists():
            raise Conflict("not_read", f"Read the meters of {machine} first: its box is set against its cash meter.")
        taken: Pence = readings.aggregate(sum=Sum("cash_in"))["sum"]
        is_inherited = readings.filter(previous__is_past=True).exists() or not readings.exclude(previous=None).exists()
    else:
        cash = Posting.objects.filter(entry__pk__range=since, account=accounts.MACHINE_CASH)
        moved = cash.exclude(entry__in=_of_collections(machine))
        taken, is_inherited = moved.aggregate(sum=Sum("amount", default=0))["sum"], machine.cabinet.added_at is None
    return Collection.objects.create(
        table=machine,
        pulled_at=locked.batch.now,
        gaming_day=locked.batch.booked_on,
        last_entry=locked.book.length,
        balance=taken + (min(0, last.balance) if last else 0),
        is_inherited=is_inherited and last is None,
    )


def _of_collections(machine: Table) -> list[int]:
    """The entries that counted its boxes, or reversed a count."""
    pairs = machine.collections.values_list("entry", "entry__reversal__by_entry")
    return [entry for pair in pairs for entry in pair if entry]


def _count(collection: Collection, box: Box, by: Staff, now: datetime) -> str:
    if box.not_cash:
        raise Refused("bad_amount", "A machine's box holds only cash.")
    with lock_table(collection.table_id, now=now, by=by) as machine:
        if not Collection.objects.filter(pk=collection.pk, entry=None).exists():
            raise Conflict("not_countable", f"The {collection} is already counted, or was put back.")
        count = DropCount(subject=pairing_subject(collection))
        pairing = count_blind(count, box, "Cash box", collection.table, by=by, now=now)
        if pairing.agrees:
            machine.batch.booked_on = first_open_day(collection.gaming_day, machine.state.last_closed)
            machine.witness, collection.counted = pairing.witness, box.total
            wrong = _reversed_count(collection)
            booked_at, was = (wrong.entry.at, wrong.counted) if wrong else (now, 0)
            with explaining(machine.cage, booked_at, reversed_cash=was):
                collection.entry_id = machine.enter(collection.as_collected())
            collection.save()
    return pairing.in_words(COLLECTED)
