"""Approvals: everything about one on a page, with its two buttons."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from casino.admin.badges import TakesBadges, badge_fields
from casino.admin.filtering import gaming_days, one_of
from casino.admin.pages import Link, Listing, badge_column, links, page
from casino.admin.site import site, staff_of
from casino.approvals import procedures
from casino.approvals.procedures import Proposal
from casino.models import Approval, Staff
from casino.refusals import Forbidden, Refused
from casino.staff.roles import Duty
from casino.wording import in_words

Details = Callable[[Any], dict[str, Any]]
D = TypeVar("D", bound=Details)

_DETAILS: dict[type[Proposal], tuple[str, Details]] = {}


def shows(template: str, *proposals: type[Proposal]) -> Callable[[D], D]:
    """Register what an approver is shown of these proposals. `leads_to` holds the pages to go on to."""

    def register(details: D) -> D:
        _DETAILS.update(dict.fromkeys(proposals, (template, details)))
        return details

    return register


def visible_to(staff: Staff) -> QuerySet[Approval]:
    """Dealers and cashiers see those that they asked for, signed, or could sign."""
    if staff.may(Duty.SEE_FLOOR):
        return Approval.objects.all()
    theirs = Q(asked_by=staff) | Q(signatures__by=staff) | Q(pk__in=procedures.waiting_for(staff))
    return Approval.objects.filter(pk__in=Approval.objects.filter(theirs))


@admin.register(Approval, site=site)
class Approvals(Listing):
    duty = Duty.SEE_APPROVALS
    title = "Approvals"
    opens = "approval"
    list_display = ["title", badge_column("state"), "asked_by", "asked_at", "decided_by", "decided_at"]
    filters = {
        "state__exact": one_of("State", Approval.State.choices),
        "kind": one_of("Kind", lambda: [(kind, in_words(kind)) for kind in procedures.kinds()]),
        **gaming_days("asked_at"),
    }
    list_select_related = ["asked_by", "decided_by"]
    search_in = ["title"]
    search_hint = "A table, a slip or an amount"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Approval]:
        return visible_to(staff_of(request))


class DecisionForm(forms.Form):
    decision = forms.ChoiceField(choices=[(step, step) for step in ("sign", "refuse", "badge")])
    reason = forms.CharField(
        label="Reason, if you refuse", required=False, max_length=1000, widget=forms.Textarea({"rows": 2})
    )


@page("approvals/<int:pk>/", "approval")
class OneApproval(TakesBadges):
    duty = Duty.SEE_APPROVALS
    template = "casino/approval.html"

    def load(self, pk: int) -> None:
        self.approval = get_object_or_404(Approval, pk=pk)
        # One that was there to be signed a moment ago should say that it has gone, and not shut the door.
        could_sign = any(self.staff.may(duty) for duty in procedures.proposal_of(self.approval).signers)
        if not could_sign and not visible_to(self.staff).filter(pk=pk).exists():
            self.staff.require(Duty.SEE_FLOOR)
        self.title = self.approval.title

    @cached_property
    def details(self) -> dict[str, Any]:
        proposal = procedures.proposal_of(self.approval)
        template, details = _DETAILS[type(proposal)]
        return {"details_template": template, **details(proposal)}

    def buttons(self) -> list[Link]:
        return links(self.staff, *self.details.get("leads_to", ()))

    def form(self, **bound: Any) -> forms.BaseForm:
        form = DecisionForm(**bound)
        form.fields |= badge_fields(["Their"])
        return form

    def context(self) -> dict[str, Any]:
        approval = self.approval
        approval.refresh_from_db()
        proposal = procedures.proposal_of(approval)
        try:
            procedures.signing_duty(approval, self.staff)
            why_not = ""
        except Forbidden as refusal:
            why_not = refusal.message
        return {
            "approval": approval,
            "proposal": proposal,
            "signatures": [(procedures.SIGNS_AS[Duty(s.duty)], s) for s in approval.signatures.select_related("by")],
            "awaited": procedures.awaited(approval),
            "why_not": why_not,
            **self.details,
        }

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        if data["decision"] == "refuse":
            procedures.refuse(self.approval, data["reason"], by=self.staff, now=self.now)
            return self.done(
                "Withdrawn." if self.approval.asked_by == self.staff else "Refused.", "approval", self.approval.pk
            )
        if data["decision"] == "badge" and not self.badged:
            raise Refused("no_badge", "Give a badge number and its PIN.", field="badge1")
        if data["reason"]:
            raise Refused("has_reason", "A signature keeps no reason. Clear this to sign, or refuse.", field="reason")
        approval = procedures.sign(self.approval, by=self.signer, now=self.now, by_badge=bool(self.badged))
        return self.asked(approval) if approval.awaits else self.done("Approved, and done.", "approval", approval.pk)
