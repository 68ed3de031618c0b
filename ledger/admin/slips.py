"""Slips: finding one, printing it, and voiding it."""

from typing import Any

from django.contrib import admin
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casino.admin.filtering import gaming_days, one_of
from casino.admin.pages import Link, Listing, Page, ReasonForm, Task, badge_column, links, money_column, page
from casino.admin.site import site
from casino.approvals.procedures import SIGNS_AS, waiting
from casino.models import Casino
from casino.staff.roles import Duty
from ledger.admin.counting import by_denomination
from ledger.admin.tables import BY_TABLE
from ledger.chips import slips
from ledger.models import Slip
from ledger.tables.access import require_may_ask


@admin.register(Slip, site=site)
class Slips(Listing):
    duty = Duty.SEE_CHIPS
    title = "Slips"
    opens = "slip"
    list_display = ["serial", "kind", "table", money_column("amount"), badge_column("state"), "at"]
    filters = {
        **BY_TABLE,
        "kind__exact": one_of("Kind", Slip.Kind.choices),
        "state__exact": one_of("State", Slip.State.choices),
        **gaming_days("at"),
    }
    list_select_related = ["table"]
    search_in = ["serial", "table__code"]
    search_hint = "A serial number or a table"


@page("slips/<int:pk>/", "slip")
class OneSlip(Page):
    duty = Duty.SEE_CHIPS
    template = "ledger/slip.html"

    def load(self, pk: int) -> None:
        self.slip = get_object_or_404(Slip, pk=pk)
        self.title = str(self.slip)

    def buttons(self) -> list[Link]:
        is_voidable = self.slip.state == Slip.State.BOOKED and self.slip.kind != Slip.Kind.PAYOUT
        return links(self.staff, ("Void this slip", "void_slip", self.slip.pk)) if is_voidable else []

    def context(self) -> dict[str, Any]:
        approval, signatures = self.slip.approval, slips.signatures_on([self.slip])[self.slip.pk]
        to_sign = approval.awaits if approval and self.slip.state == Slip.State.WAITING else []
        return {
            "slip": self.slip,
            "chips": by_denomination(self.slip.chips),
            "casino": Casino.get(),
            "signatures": [(SIGNS_AS[Duty(each.duty)], each) for each in signatures],
            "to_sign": [SIGNS_AS[Duty(duty)] for duty in to_sign],
            "waiting": waiting().filter(terms__serial=self.slip.pk),
        }


@page("slips/<int:pk>/void/", "void_slip")
class VoidSlip(Task):
    duty = Duty.ASK
    form_class = ReasonForm
    explanation = "The slip keeps its number, and a further entry reverses it once a pit boss has signed."
    submit = "Ask for the void"

    def load(self, pk: int) -> None:
        self.slip = get_object_or_404(Slip, pk=pk)
        require_may_ask(self.staff, self.slip.table)
        self.title = f"Void {str(self.slip).lower()}"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(slips.ask_to_void_slip(self.slip, data["reason"], by=self.staff, now=self.now))
