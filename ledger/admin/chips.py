"""Opening and closing a table, and asking for its fills and credits."""

from functools import partial
from typing import Any, ClassVar

from django import forms
from django.http import HttpResponse

from casino.admin.approvals import shows
from casino.admin.pages import Task, page
from casino.staff.roles import Duty
from ledger.admin.counting import by_denomination, chips_in, float_fields, form_of
from ledger.admin.tables import AtATable
from ledger.chips import doubts, sessions, slips
from ledger.models import Slip, Table
from ledger.tables.access import require_may_ask


class CountingChips(AtATable, Task):
    submit = "Sign, and pass it on"
    shows_total = True

    def form(self, **bound: Any) -> forms.BaseForm:
        return form_of(float_fields([self.table.pk]), **bound)


def plays_on_field() -> forms.Field:
    return forms.BooleanField(label="Play on, with a new drop box", required=False)


def at_the_table(table_id: int) -> list[tuple[object, ...]]:
    table = Table.objects.get(pk=table_id)
    return [("Back to the stand", "stand", table.pit_id or 0), (table.code, "table", table.pk)]


@page("tables/<int:pk>/open/", "open_table")
class OpenTable(CountingChips):
    duty = Duty.RUN_TABLES
    title = "Open {}"
    explanation = (
        "Count the float. A dealer signs after you. If it differs from the last closer, it is booked as you found it."
    )

    def doubts(self, data: dict[str, Any]) -> list[str]:
        return doubts.about_opener(self.table.pk, chips_in(data))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(sessions.ask_to_open(self.table, chips_in(data), as_found=True, by=self.staff, now=self.now))


@page("tables/<int:pk>/close/", "close_table")
class CloseTable(CountingChips):
    duty = Duty.RUN_TABLES
    title = "Close {}"
    explanation = "Count the float, with no round in play. A dealer signs after you."

    def form(self, **bound: Any) -> forms.BaseForm:
        return form_of(float_fields([self.table.pk]) | {"plays_on": plays_on_field()}, **bound)

    def doubts(self, data: dict[str, Any]) -> list[str]:
        early = doubts.about_playing_on(self.table.pk, self.now) if data["plays_on"] else []
        return doubts.about_closer(self.table.pk, chips_in(data)) + early

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(
            sessions.ask_to_close(self.table, chips_in(data), plays_on=data["plays_on"], by=self.staff, now=self.now)
        )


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
        slip = self.table.pk, self.kind, chips_in(data)
        return doubts.about_slip(*slip) + doubts.about_repeat(*slip, self.now)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(slips.ask_for_slip(self.table, self.kind, chips_in(data), by=self.staff, now=self.now))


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
    its_slip = [("The slip", "slip", proposal.serial)] if isinstance(proposal, slips.ChipTransfer) else []
    return {
        "chips": by_denomination(proposal.chips),
        "signers_doubts": partial(_doubts_about, proposal),
        "leads_to": at_the_table(proposal.table) + its_slip,
    }


def _doubts_about(proposal: sessions.Opener | sessions.Closer | slips.ChipTransfer) -> list[str]:
    if isinstance(proposal, slips.ChipTransfer):
        return doubts.about_slip(proposal.table, Slip.objects.get(pk=proposal.serial).kind, proposal.chips)
    about = doubts.about_opener if isinstance(proposal, sessions.Opener) else doubts.about_closer
    return about(proposal.table, proposal.chips)


@shows("ledger/chips.html", slips.SlipVoid)
def slip_to_void(void: slips.SlipVoid) -> dict[str, Any]:
    return {"chips": by_denomination(Slip.objects.get(pk=void.serial).chips)}
