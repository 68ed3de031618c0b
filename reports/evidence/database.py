"""Checking the casino's own database against itself and its checkpoints."""

from casino.models import Casino
from casino.progress import Progress, no_progress
from ledger.journal.audit import Audit, audit_books
from reports.evidence.reading import PackFault
from reports.evidence.signing import Forged, Signed, Statement, read_signed
from reports.models import Checkpoint


def check_database(since: Statement | None = None, progress: Progress = no_progress) -> tuple[Audit, Signed | None]:
    """Also returns the latest checkpoint, against which the books were checked."""
    latest, witnesses = None, {}
    if stored := Checkpoint.objects.first():
        try:
            latest = read_signed(stored.document)
        except Forged as error:
            raise PackFault(f"{stored} was changed: {error}.") from None
        witnesses[str(latest.statement)] = latest.statement.heads
    if since:
        if since.identity != str(Casino.get().identity):
            raise PackFault(f"This is {Casino.get()}, and {since} is from another casino.")
        witnesses[f"{since}, given with --since"] = since.heads
    return audit_books(witnesses, progress), latest
