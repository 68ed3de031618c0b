"""What the compliance officer does with a case."""

from datetime import datetime

from django.db import transaction

from casino.approvals.procedures import required
from casino.models import Staff
from casino.refusals import Conflict
from casino.staff.roles import Duty
from reports.models import Case, CaseNote


@transaction.atomic
def take_case(case: Case, *, by: Staff, now: datetime) -> None:
    """One that was closed is opened again."""
    case = _locked(case, by)
    if (case.state, case.owner) != (Case.State.TAKEN, by.username):
        note_case(case, "Opened again." if case.closed_at else "Taken.", by=by, now=now)
        case.state, case.owner, case.finding, case.closed_at = Case.State.TAKEN, by.username, "", None
        case.save()


def note_case(case: Case, text: str, *, by: Staff, now: datetime) -> None:
    by.require(Duty.COMPLY)
    CaseNote.objects.create(case=case, who=by.username, at=now, text=required(text))


@transaction.atomic
def close_case(case: Case, finding: str, *, by: Staff, now: datetime) -> None:
    case = _locked(case, by)
    if case.closed_at:
        raise Conflict("case_closed", "This case has already been closed.")
    case.state, case.owner, case.finding, case.closed_at = Case.State.CLOSED, by.username, required(finding), now
    case.save()
    note_case(case, f"Closed: {case.finding}", by=by, now=now)


def _locked(case: Case, by: Staff) -> Case:
    by.require(Duty.COMPLY)
    return Case.objects.select_for_update().get(pk=case.pk)
