"""A whole pit at once: its openers, its closers or its drop boxes. All of a sheet is done, or none of it."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from django.db import transaction

from casino.approvals import procedures as approvals
from casino.models import Approval, Staff
from casino.refusals import Forbidden
from casino.staff.roles import Duty
from ledger.chips.counts import count_drop
from ledger.chips.models import Box
from ledger.chips.sessions import forget_count
from ledger.models import Session, Table
from ledger.tables.locking import lock_books


@transaction.atomic
def sign_for_floats(
    tables: Sequence[Table], ask: Callable[[Table], Approval], dealers: Sequence[Staff], *, by: Staff, now: datetime
) -> list[Approval]:
    """Each is signed by the first of these dealers who may. They have shown their badges. Any other is left waiting."""
    by.require(Duty.RUN_TABLES)
    for table in tables:
        forget_count(table, by=by, now=now)
    lock_books(table.pk for table in tables)
    asked = [ask(table) for table in tables]
    for dealer in dealers:
        if not any(approvals.may_sign(approval, dealer) for approval in asked):
            cause = f"{dealer} cannot sign for these. Each needs a second person: its dealer, or any if it has none."
            raise Forbidden("not_your_role", cause)
    signers = (next((each for each in dealers if approvals.may_sign(approval, each)), None) for approval in asked)
    return [
        approvals.sign(approval, by=dealer, now=now, by_badge=True) if dealer else approval
        for approval, dealer in zip(asked, signers, strict=True)
    ]


@transaction.atomic
def count_boxes(boxes: Mapping[Session, Box], *, by: Staff, now: datetime) -> dict[Session, str]:
    lock_books({session.table_id for session in boxes})
    return {session: count_drop(session, box, by=by, now=now) for session, box in boxes.items()}
