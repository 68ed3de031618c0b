"""Changing a paytable: one person drafts, and another approves."""

from datetime import datetime, timedelta

from django.db import transaction

from casino.approvals import procedures as approvals
from casino.models import Approval, Staff
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from games.models import THE_BEGINNING, Paytable, PaytableVersion
from games.paytables.terms import Terms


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
        paytable = Paytable.objects.select_for_update(no_key=True).get(pk=draft.paytable_id)
        last = paytable.versions.exclude(number=None).order_by("-number").first()
        # Never backdated, as rounds already played keep their version.
        starts = max(self.in_force_from or now, now) if last else THE_BEGINNING
        while paytable.versions.filter(in_force_from=starts).exists():
            starts += timedelta(microseconds=1)
        replaced = paytable.version_at(starts)
        draft.number = 1 + ((last and last.number) or 0)
        draft.in_force_from, draft.approved_by, draft.approved_at = starts, by, now
        draft.save()
        before = {"paytable": replaced.source} if replaced else {}
        after = {"paytable": draft.source, "in_force_from": starts}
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
    draft.drafters.add(by)
    trail.record("Paytable drafted", draft, by=by, now=now, before=before, after={"paytable": draft.source})
    drafters = draft.drafters.values_list("username", flat=True)
    change = PaytableChange(draft.pk, draft.source, in_force_from)
    return approvals.ask(change, f"New version of {paytable}", by=by, now=now, barred=drafters)


def _subject(draft: int) -> str:
    return f"paytable draft {draft}"
