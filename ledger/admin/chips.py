"""Opening and closing tables, slips, and counts."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casino.admin.approvals import shows
from casino.admin.filtering import days, gaming_days, one_of
from casino.admin.pages import Link, Listing, Page, ReasonForm, Task, badge_column, links, money_column, page
from casino.admin.site import site
from casino.approvals.procedures import waiting
from casino.fields import PoundsField, WholeNumberField
from casino.models import Casino
from casino.money import Pence
from casino.refusals import Refused
from casino.staff.roles import Duty
from casino.templatetags.pit import money
from ledger.admin.tables import BY_TABLE, AtATable
from ledger.chips import counts, doubts, sessions, slips
from ledger.chips.models import Chips, value_of
from ledger.models import Session, Slip
from ledger.tables.access import require_may_ask


def by_denomination(chips: Chips | None) -> dict[str, Any]:
    stacks = sorted((int(denomination), number) for denomination, number in (chips or {}).items())
    return {"stacks": [(chip, number, chip * number) for chip, number in stacks], "total": value_of(chips or {})}


class CountingChips(AtATable, Task):
    submit = "Sign, and pass it on"

    def form(self, **bound: Any) -> forms.BaseForm:
        form = forms.Form(**bound)
        denominations: set[Pence] = {*Casino.get().chips, *map(int, sessions.last_closer(self.table.pk) or ())}
        for chip in sorted(denominations):
            label = f"Chips of {money(chip)}"
            form.fields[str(chip)] = WholeNumberField(label=label, min_value=0, max_value=10**6, required=False)
        return form

    def chips(self, data: dict[str, Any]) -> Chips:
        if all(number is None for number in data.values()):
            raise Refused("no_chips", "Nothing has been counted. Give the number of each chip.")
        return {denomination: number for denomination, number in data.items() if number}


@page("tables/<int:pk>/open/", "open_table")
class OpenTable(CountingChips):
    duty = Duty.RUN_TABLES
    title = "Open {}"
    explanation = "Count the float. It must agree with the last closer, and a dealer signs after you."

    def doubts(self, data: dict[str, Any]) -> list[str]:
        return doubts.about_opener(self.table.pk, self.chips(data))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(sessions.ask_to_open(self.table, self.chips(data), by=self.staff, now=self.now))


@page("tables/<int:pk>/close/", "close_table")
class CloseTable(CountingChips):
    duty = Duty.RUN_TABLES
    title = "Close {}"
    explanation = "Count the float, with no round in play. A dealer signs after you."

    def doubts(self, data: dict[str, Any]) -> list[str]:
        return doubts.about_closer(self.table.pk, self.chips(data))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(sessions.ask_to_close(self.table, self.chips(data), by=self.staff, now=self.now))


@page("tables/<int:pk>/fill/", "fill")
class AskForFill(CountingChips):
    duty = Duty.ASK
    kind: ClassVar[str] = Slip.Kind.FILL
    title = "A fill for {}"
    explanation = "Chips from the cage to the table. A dealer, a pit boss and a cashier each sign the slip."

    def load(self, pk: int) -> None:
        super().load(pk)
        require_may_ask(self.staff, self.table)

    def doubts(self, data: dict[str, Any]) -> list[str]:
        slip = self.table.pk, self.kind, self.chips(data)
        return doubts.about_slip(*slip) + doubts.about_repeat(*slip, self.now)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(slips.ask_for_slip(self.table, self.kind, self.chips(data), by=self.staff, now=self.now))


@page("tables/<int:pk>/credit/", "credit")
class AskForCredit(AskForFill):
    kind = Slip.Kind.CREDIT
    title = "A credit from {}"
    explanation = "Chips from the table back to the cage. A dealer, a pit boss and a cashier each sign the slip."


class SwitchForm(forms.Form):
    on = forms.BooleanField(required=False, widget=forms.HiddenInput)


@page("tables/<int:pk>/switch/", "switch_machine")
class SwitchMachine(AtATable, Task):
    duty = Duty.RUN_TABLES
    explanation = "A machine has no float to count. A closed one takes no bets, but still pays out its credit."

    def form(self, **bound: Any) -> forms.BaseForm:
        self.title = self.submit = f"{'Close' if self.table.is_open else 'Open'} {self.table}"
        return SwitchForm(initial={"on": not self.table.is_open}, **bound)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        sessions.switch_machine(self.table, on=data["on"], by=self.staff, now=self.now)
        return self.done(f"{self.table} is {'open' if data['on'] else 'closed'}.", "table", self.table.pk)


@shows("ledger/chips.html", sessions.Opener, sessions.Closer, slips.ChipTransfer)
def chips_to_sign_for(proposal: sessions.Opener | sessions.Closer | slips.ChipTransfer) -> dict[str, Any]:
    return {"chips": by_denomination(proposal.chips), "signers_doubts": partial(_doubts_about, proposal)}


def _doubts_about(proposal: sessions.Opener | sessions.Closer | slips.ChipTransfer) -> list[str]:
    if isinstance(proposal, slips.ChipTransfer):
        return doubts.about_slip(proposal.table, Slip.objects.get(pk=proposal.serial).kind, proposal.chips)
    about = doubts.about_opener if isinstance(proposal, sessions.Opener) else doubts.about_closer
    return about(proposal.table, proposal.chips)


@shows("ledger/chips.html", slips.SlipVoid)
def slip_to_void(void: slips.SlipVoid) -> dict[str, Any]:
    return {"chips": by_denomination(Slip.objects.get(pk=void.serial).chips)}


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
        signatures = self.slip.approval.signatures.select_related("by") if self.slip.approval else ()
        return {
            "slip": self.slip,
            "chips": by_denomination(self.slip.chips),
            "signatures": signatures,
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


def counted_column(field: str, heading: str) -> Callable[[Session], str]:
    column = money_column(field)
    return admin.display(description=heading)(lambda session: column(session) if session.counted_at else "")


@admin.register(Session, site=site)
class Sessions(Listing):
    duty = Duty.SEE_CHIPS
    title = "Counts"
    opens = "session"
    list_display = [
        "table",
        "gaming_day",
        "shift",
        badge_column("state"),
        *(counted_column(*each) for each in [("drop", "Drop"), ("counted_win", "Win"), ("over", "Over or short")]),
    ]
    filters = {**BY_TABLE, **days("gaming_day")}
    list_select_related = ["table"]
    search_in = ["table__code"]
    search_hint = "A table"


@page("counts/<int:pk>/", "session")
class OneSession(Page):
    duty = Duty.SEE_CHIPS
    template = "ledger/session.html"

    def load(self, pk: int) -> None:
        self.session = get_object_or_404(Session, pk=pk)
        self.title = str(self.session)

    def buttons(self) -> list[Link]:
        if self.session.state != "to_count":
            return []
        return links(self.staff, ("Count the drop", "count_drop", self.session.pk))

    def context(self) -> dict[str, Any]:
        session = self.session
        return {
            "session": session,
            "floats": [("Opener", by_denomination(session.opener)), ("Closer", by_denomination(session.closer))],
            "slips": session.slips.all(),
            "counts": session.counts.select_related("by"),
        }


class DropForm(forms.Form):
    amount = PoundsField(label="Cash in the box")


@page("counts/<int:pk>/drop/", "count_drop")
class CountDrop(Task):
    duty = Duty.KEEP_CAGE
    form_class = DropForm
    explanation = "Two people count the box, and neither is shown the other's figure."
    submit = "Record my count"

    def load(self, pk: int) -> None:
        self.session = get_object_or_404(Session, pk=pk)
        self.title = f"Count the drop of {self.session}"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        outcome = counts.count_drop(self.session, data["amount"], by=self.staff, now=self.now)
        return self.done(outcome, "session", self.session.pk)
