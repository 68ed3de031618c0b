"""The faults in a casino's books and checkpoints, for a backup or a restore. None of them ends the check."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction

from casino.models import Casino
from casino.postgresql.errors import OUTAGE
from casino.progress import Progress
from casino.staff import trail
from casino.wording import count
from ledger.journal.audit import Audit
from ledger.models import Book
from reports.backups.links import Link
from reports.evidence.database import check_books
from reports.flags.findings import Finding, raise_flags
from reports.models import Flag

logger = logging.getLogger(__name__)


@dataclass
class Survey(Audit):
    signer: str | None = None  # the public key on the latest checkpoint
    findings: list[Finding] = field(default_factory=list)

    def __str__(self) -> str:
        return "\n".join(f"FAULT: {finding.reason}" for finding in self.findings)


def survey_books(now: datetime, progress: Progress, broken: Iterable[Link] = ()) -> Survey:
    changed: dict[int, str] = {}
    try:
        audit, latest = check_books(progress=progress, changed=changed)
        survey = Survey(**vars(audit), signer=latest.public_key if latest else None)
    except OUTAGE:
        raise
    except Exception as error:  # damage that no check foresaw must not cost the casino its backup either
        logger.exception("The books could not be checked.")
        reason = f"The books could not be checked to the end: the check stopped with {type(error).__name__}."
        survey = Survey(findings=[_finding("unchecked", reason, now)])
    books = Book.objects.in_bulk(field_name="name")
    for fault in survey.faults:
        book = books.get(fault.book)  # a checkpoint may name one that is gone
        # The scheduled check gives the same cause, so that one fault is one flag.
        cause = f"{book.pk if book else fault.book} {fault.number}"
        survey.findings.append(_finding(cause, str(fault), now, book.table_id if book else None))
    for number, reason in changed.items():
        survey.findings.append(_finding(f"checkpoint {number}", reason, now))
    for link in broken:
        reason = f"A row of {link.source} names a row of {link.target} that is missing."
        survey.findings.append(_finding(f"link {link.name}", reason, now))
    return survey


@transaction.atomic
def flag_faults(survey: Survey, action: str, subject: str, now: datetime) -> None:
    raise_flags(survey.findings, now)
    faults = [finding.reason for finding in survey.findings]
    trail.record(action, subject, by=trail.command_line(), now=now, after={"faults": faults})


def flag_restore(survey: Survey, backup: str, now: datetime) -> None:
    """The restore has a flag of its own, as those of its faults may have been closed long ago."""
    flag_faults(survey, "Faults accepted in a restore", backup, now)
    reason = f"The casino was restored from {backup} with {count(len(survey.findings), 'fault')} in its books."
    raise_flags([_finding(f"restore {now.isoformat()}", reason, now)], now)


def _finding(cause: str, reason: str, now: datetime, table_id: int | None = None) -> Finding:
    today = Casino.get().calendar.day_of(now)
    return Finding(kind=Flag.Kind.BOOKS, cause=cause, reason=reason, table_id=table_id, first_day=today, last_day=today)
