"""Changing a paytable: one person drafts, and another approves."""

from datetime import datetime, timedelta
from typing import cast

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from casino.approvals import procedures as approvals
from casino.models import Approval, Staff
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from games.models import THE_BEGINNING, Paytable, PaytableVersion
from games.paytables.terms import Terms

schedule_changed = Signal()  # whatever rests on the versions of this `paytable` may refuse, which undoes the change


class PaytableChange(approvals.Proposal, frozen=True):
    kind = "paytable"
    signers = (Duty.APPROVE,)

    draft: int
    source: str
    in_force_from: datetime | None  # None is "once approved"

    @property
    def subject(self) -> str:
        return _subject(self.draft)

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        draft = PaytableVersion.objects.select_for_update().get(pk=self.draft)
        if draft.source != self.source:
            raise Conflict("draft_changed", "The draft has changed since this was asked for.")
        replaced = _put_in_force(draft, self.in_force_from, by=by, now=now)
        before = {"paytable": replaced.source} if replaced else {}
        after = {"paytable": draft.source, "in_force_from": draft.in_force_from}
        trail.record("Paytable changed", draft, by=by, now=now, before=before, after=after)


@transaction.atomic
def propose_paytable(
    terms: Terms, in_force_from: datetime | None, *, draft: PaytableVersion | None = None, by: Staff, now: datetime
) -> Approval:
    """Save a new draft, or change one, and ask for its approval."""
    by.require(Duty.DRAFT)
    if in_force_from and in_force_from < now - timedelta(minutes=1):
        raise Refused("in_the_past", "A paytable cannot be put in force from a past time.", field="in_force_from")
    paytable, _ = Paytable.objects.get_or_create(name=terms.name, defaults={"game": terms.game})
    if paytable.game != terms.game:
        raise Refused("wrong_game", f"{paytable} is the name of a paytable for {paytable.engine.title}.", field="name")
    if in_force_from and not paytable.versions.standing().exists():
        cause = (
            f"{paytable} is a new paytable, and a first version covers all earlier time, so leave this empty. "
            "It is played from when a table is set up with it."
        )
        raise Refused("first_version", cause, field="in_force_from")
    if draft:
        approvals.lapse(_subject(draft.pk), "The draft was changed.", by=by, now=now)
        draft = PaytableVersion.objects.select_for_update().get(pk=draft.pk)
        if draft.number:
            raise Conflict("already_approved", f"This draft has since been approved as {draft}, and cannot change.")
    else:
        draft = PaytableVersion()
    before = {"paytable": draft.source} if draft.source else {}
    draft.paytable = paytable
    draft.set_terms(terms)
    draft.save()
    with transaction.atomic():  # a rehearsal, so that the drafter hears of what would stop the approver
        _put_in_force(PaytableVersion.objects.get(pk=draft.pk), in_force_from, by=by, now=now)
        transaction.set_rollback(True)
    draft.drafters.add(by)
    trail.record("Paytable drafted", draft, by=by, now=now, before=before, after={"paytable": draft.source})
    drafters = draft.drafters.values_list("username", flat=True)
    change = PaytableChange(draft.pk, draft.source, in_force_from)
    return approvals.ask(change, f"New version of {paytable}", by=by, now=now, barred=drafters)


@transaction.atomic
def withdraw_version(version: PaytableVersion, reason: str, *, by: Staff, now: datetime) -> None:
    by.require(Duty.APPROVE)
    paytable = lock_paytable(version.paytable_id)
    _withdraw(version, approvals.required(reason), by=by, now=now)
    schedule_changed.send(Paytable, paytable=paytable, now=now)


def overtaken(name: str, starts: datetime, now: datetime) -> QuerySet[PaytableVersion]:
    """Those that a version approved now withdraws, as they would otherwise replace it when their time came."""
    return PaytableVersion.objects.scheduled(now).filter(paytable__name=name, in_force_from__gte=starts)


def refused_drafts() -> QuerySet[PaytableVersion]:
    """Or taken back by whoever asked. Each can still be changed and sent again."""
    return PaytableVersion.objects.filter(number=None).exclude(pk__in=[change.draft for change in _waiting()])


def is_already_asked(source: str, in_force_from: datetime | None) -> bool:
    return any((change.source, change.in_force_from) == (source, in_force_from) for change in _waiting())


def waiting_change(draft: PaytableVersion) -> PaytableChange | None:
    return next((change for change in _waiting() if change.draft == draft.pk), None)


def _waiting() -> list[PaytableChange]:
    asked = approvals.waiting().filter(kind=PaytableChange.kind)
    return [cast(PaytableChange, approvals.proposal_of(approval)) for approval in asked]


def _put_in_force(
    draft: PaytableVersion, wanted: datetime | None, *, by: Staff, now: datetime
) -> PaytableVersion | None:
    """Returns the version that it follows."""
    paytable = lock_paytable(draft.paytable_id)
    last = paytable.versions.exclude(number=None).order_by("-number").first()
    # Never backdated, as rounds already played keep their version.
    starts = max(wanted or now, now) if last else THE_BEGINNING
    draft.number = 1 + ((last and last.number) or 0)
    for older in overtaken(paytable.name, starts, now):
        _withdraw(older, f"{draft} was approved in its place.", by=by, now=now)
    while paytable.versions.filter(in_force_from=starts).exists():
        starts += timedelta(microseconds=1)
    replaced = paytable.version_at(starts)
    draft.in_force_from, draft.approved_by, draft.approved_at = starts, by, now
    draft.save()
    schedule_changed.send(Paytable, paytable=paytable, now=now)
    return replaced


def _withdraw(version: PaytableVersion, reason: str, *, by: Staff, now: datetime) -> None:
    version.withdraw(reason, by=by.username, now=now)
    before = {"in_force_from": version.in_force_from}
    trail.record("Paytable withdrawn", version, by=by, now=now, before=before, after={"reason": reason})


def lock_paytable(paytable_id: int) -> Paytable:
    """Its schedule then stands until the transaction ends."""
    return Paytable.objects.select_for_update(no_key=True).get(pk=paytable_id)


def _subject(draft: int) -> str:
    return f"paytable draft {draft}"
