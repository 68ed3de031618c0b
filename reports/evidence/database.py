"""Checking the casino's own database against itself and its checkpoints."""

from casino import sql
from casino.models import Casino
from casino.progress import Progress, no_progress
from ledger.journal.audit import Audit, audit_books
from reports.evidence.reading import EvidenceFault
from reports.evidence.signing import Forged, Signed, Statement, read_signed
from reports.models import Checkpoint
from reports.rollups.proof import disagreements


def check_database(since: Statement | None = None, progress: Progress = no_progress) -> tuple[Audit, Signed | None]:
    """The books, and then the roll-ups of them."""
    with sql.snapshot():
        audit, latest = check_books(since, progress)
        if not audit.faults and (what := next(disagreements(), None)):
            raise EvidenceFault(
                f"The roll-up of {what} is not what the journal gives. `reconcile --rebuild` makes it again."
            )
    return audit, latest


def check_books(
    since: Statement | None = None, progress: Progress = no_progress, changed: dict[int, str] | None = None
) -> tuple[Audit, Signed | None]:
    """Also returns the latest checkpoint. The books must agree with it, and with every one before it.

    A checkpoint that was changed ends the check, unless there is a `changed` in which to note it.
    """
    latest, witnesses = None, {}
    with sql.snapshot():
        for stored in Checkpoint.objects.order_by("id").iterator():
            try:
                latest = read_signed(stored.document)
            except Forged as error:
                fault = f"{stored} was changed: {error}."
                if changed is None:
                    raise EvidenceFault(fault) from None
                changed[stored.pk] = fault
                continue
            witnesses[f"{latest.statement} (number {stored.pk})"] = latest.statement.heads
        if since:
            if since.identity != str(Casino.get().identity):
                raise EvidenceFault(f"This is {Casino.get()}, and {since} is from another casino.")
            witnesses[f"{since}, given with --since"] = since.heads
        return audit_books(witnesses, progress), latest
