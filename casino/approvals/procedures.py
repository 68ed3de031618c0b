"""Asking, signing and refusing. The approval is locked first, before the day, a table or a pool."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, ClassVar

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from casino.models import Approval, Signature, Staff
from casino.refusals import Conflict, Forbidden, Refused
from casino.staff import trail
from casino.staff.roles import Duty

SIGNS_AS = {
    Duty.DEAL: "dealer",
    Duty.RUN_TABLES: "pit boss",
    Duty.KEEP_CAGE: "cashier",
    Duty.KEEP_RECORDS: "shift manager or the compliance officer",
    Duty.WITNESS: "witness",
    Duty.APPROVE: "shift manager",
    Duty.CLOSE_MONTH: "shift manager or accountant",
}

_KINDS: dict[str, type["Proposal"]] = {}


class Proposal(msgspec.Struct, frozen=True):
    """Exactly what is to be done. A subclass's fields are the terms that its signatures bind to."""

    kind: ClassVar[str]
    signers: ClassVar[tuple[Duty, ...]]  # a different person for each
    asker_signs: ClassVar[bool] = False  # as on a slip, where asking is the first of its signatures
    takes_badges: ClassVar[bool] = False  # it is signed on the floor, where a badge and a PIN will do

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if hasattr(cls, "kind"):
            _KINDS[cls.kind] = cls

    @property
    def subject(self) -> str:
        raise NotImplementedError

    def may_sign_as(self, duty: Duty, staff: Staff) -> bool:
        return staff.may(duty)

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        """Do it, on the last signature."""
        raise NotImplementedError

    def turn_down(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        """Do what a refusal calls for, if anything."""


def kinds() -> list[str]:
    return sorted(_KINDS)


def proposal_of(approval: Approval) -> Proposal:
    return msgspec.convert(approval.terms, _KINDS[approval.kind])


def ask(
    proposal: Proposal,
    title: str,
    *,
    by: Staff | None,
    now: datetime,
    barred: Iterable[str] = (),
    by_badge: bool = False,
) -> Approval:
    own = None  # the duty in which the asker signs
    if by and proposal.asker_signs:
        own = next((duty for duty in proposal.signers if proposal.may_sign_as(duty, by)), None)
    awaits = list(proposal.signers)
    if own:
        awaits.remove(own)
    try:
        with transaction.atomic():
            approval = Approval.objects.create(
                kind=proposal.kind,
                subject=proposal.subject,
                title=title,
                terms=msgspec.json.decode(msgspec.json.encode(proposal)),
                asked_by=by,
                asked_at=now,
                barred=sorted({*barred, by.username if by else ""} - {""}),
                awaits=awaits,
            )
    except IntegrityError:
        raise Conflict("already_asked", "That is already waiting for approval.") from None
    if by and own:
        Signature.objects.create(approval=approval, duty=own, by=by, at=now, by_badge=by_badge)
    trail.record("Approval asked", title, by=by or trail.PITBOOK, now=now, after=approval.terms)
    return approval


@transaction.atomic
def sign(approval: Approval, *, by: Staff, now: datetime, by_badge: bool = False) -> Approval:
    approval = _lock_waiting(approval)
    if by_badge and not proposal_of(approval).takes_badges:
        raise Forbidden("not_by_badge", "A badge is good for floor signatures alone. Sign in to sign this.")
    duty = signing_duty(approval, by)
    Signature.objects.create(approval=approval, duty=duty, by=by, at=now, by_badge=by_badge)
    before = {"awaits": list(approval.awaits)}
    approval.awaits.remove(duty)
    approval.barred.append(by.username)
    if approval.awaits:
        approval.save()
        trail.record("Signed", approval, by=by, now=now, before=before, after={"awaits": approval.awaits})
    else:
        _decide(approval, Approval.State.APPROVED, "", by=by, now=now)
        proposal_of(approval).carry_out(approval, by=by, now=now)
    return approval


@transaction.atomic
def refuse(approval: Approval, reason: str, *, by: Staff, now: datetime) -> Approval:
    """Turn a proposal down, or withdraw one's own."""
    approval = _lock_waiting(approval)
    if by != approval.asked_by:
        signing_duty(approval, by)
    _decide(approval, Approval.State.REFUSED, required(reason), by=by, now=now)
    proposal_of(approval).turn_down(approval, by=by, now=now)
    return approval


def lapse(subject: str, reason: str, *, by: Staff | None, now: datetime) -> None:
    """The thing has changed, so what was asked about it no longer stands."""
    for approval in waiting().filter(subject=subject).select_for_update():
        _decide(approval, Approval.State.LAPSED, reason, by=by, now=now)


def signing_duty(approval: Approval, staff: Staff) -> Duty:
    duties = list(_duties_open_to(staff, approval))
    if staff.username in approval.barred:
        raise Forbidden(
            "second_person", f"This needs another person: {staff} asked for it, dealt, drafted or signed it."
        )
    if not duties:
        own_table = ", signed in at its table" if Duty.DEAL in approval.awaits and staff.may(Duty.DEAL) else ""
        who = ": another cashier, or a pit boss" if approval.awaits == [Duty.WITNESS] else own_table
        raise Forbidden("not_your_role", f"{staff} cannot sign this. It waits for {awaited(approval)}{who}.")
    return duties[0]


def may_sign(approval: Approval, staff: Staff) -> bool:
    return staff.username not in approval.barred and any(_duties_open_to(staff, approval))


def other_signers(approval: Approval, by: Staff) -> str:
    return ", ".join(approval.signatures.exclude(by=by).order_by("pk").values_list("by__username", flat=True))


def awaited(approval: Approval) -> str:
    return " and ".join(f"a {SIGNS_AS[Duty(duty)]}" for duty in approval.awaits)


def waiting() -> QuerySet[Approval]:
    return Approval.objects.filter(state=Approval.State.WAITING)


def waiting_for(staff: Staff) -> QuerySet[Approval]:
    duties = [duty for duty in SIGNS_AS if staff.may(duty)]
    by_role = waiting().filter(awaits__overlap=duties).exclude(barred__contains=[staff.username])
    if duties != [Duty.DEAL]:
        return by_role
    # A dealer signs for their own table alone.
    return by_role.filter(pk__in=[approval.pk for approval in by_role if any(_duties_open_to(staff, approval))])


def required(reason: str) -> str:
    if not reason.strip():
        raise Refused("no_reason", "Give a reason.", field="reason")
    return reason.strip()


def _duties_open_to(staff: Staff, approval: Approval) -> Iterator[Duty]:
    return (duty for duty in map(Duty, approval.awaits) if proposal_of(approval).may_sign_as(duty, staff))


def _lock_waiting(approval: Approval) -> Approval:
    approval = Approval.objects.select_for_update().get(pk=approval.pk)
    if approval.state == Approval.State.LAPSED:
        raise Conflict("already_decided", f"This has lapsed: {approval.reason}")
    if approval.state != Approval.State.WAITING:
        raise Conflict("already_decided", f"{approval.decided_by} has already {approval.state} this.")
    return approval


def _decide(approval: Approval, state: str, reason: str, *, by: Staff | None, now: datetime) -> None:
    approval.state, approval.reason, approval.decided_by, approval.decided_at = state, reason, by, now
    approval.save()
    after = {"state": state, **({"reason": reason} if reason else {})}
    trail.record(
        state.capitalize(), approval, by=by or trail.PITBOOK, now=now, before={"state": "waiting"}, after=after
    )
