"""Taking back a whole import of counts or meters."""

from datetime import datetime
from itertools import groupby
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from casino import sql
from casino.approvals import procedures as approvals
from casino.models import Approval, Staff
from casino.refusals import Conflict
from casino.staff.roles import Duty
from ledger.journal.reversals import reverse
from ledger.machines.readings import require_last
from ledger.models import Entry, Intake
from ledger.tables.locking import lock_books, lock_table


class IntakeReversal(approvals.Proposal, frozen=True):
    kind = "import_reversal"
    signers = (Duty.RUN_TABLES,)

    intake: int
    reason: str

    @property
    def subject(self) -> str:
        return f"import {self.intake}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        sql.lock(sql.Lock.IMPORT)
        intake = Intake.objects.get(pk=self.intake)
        lock_books(set(intake.readings.values_list("table", flat=True)))
        require_last(intake.readings.standing())
        rows: QuerySet[Any] = (intake.counts if intake.kind == "counts" else intake.readings).standing()
        entries = Entry.objects.filter(pk__in=rows.values("entry")).select_related("book").order_by("id")
        for book, its_entries in groupby(entries, lambda entry: entry.book):
            assert book.table_id
            with lock_table(book.table_id, now=now, by=by, book=book.kind) as table:
                reverse(table, self.reason, *its_entries)
        Intake.objects.filter(pk=self.intake).update(taken_back_at=now)


@transaction.atomic
def ask_to_take_back_import(intake: Intake, reason: str, *, by: Staff, now: datetime) -> Approval:
    by.require(Duty.IMPORT)
    if intake.taken_back_at:
        raise Conflict("already_reversed", "That has already been taken back.")
    require_last(intake.readings.standing())
    reversal = IntakeReversal(intake.pk, approvals.required(reason))
    return approvals.ask(reversal, f"Take back the import of {intake}", by=by, now=now)
