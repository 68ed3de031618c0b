"""A table's sessions: counting the drop, and putting a count right."""

from collections.abc import Callable
from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casino.admin.approvals import shows
from casino.admin.filtering import days
from casino.admin.pages import Link, Listing, Page, ReasonForm, Task, badge_column, links, money_column, page
from casino.admin.site import site
from casino.approvals.procedures import waiting
from casino.models import Approval
from casino.staff.roles import Duty
from ledger.admin.counting import as_typed, box_in, by_denomination, chip_fields, chips_in, drop_fields, form_of
from ledger.admin.tables import BY_TABLE
from ledger.chips import corrections, counts, doubts
from ledger.chips.models import value_of
from ledger.models import KeptAs, Session
from ledger.night.estimates import estimate_of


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
        "kept_as",
        badge_column("state"),
        *(counted_column(*each) for each in [("drop", "Drop"), ("counted_win", "Win"), ("over", "Over or short")]),
    ]
    filters = {**BY_TABLE, **days("gaming_day")}
    list_select_related = ["table"]
    search_in = ["table__code"]
    search_hint = "A table"


class OfASession(Page):
    def load(self, pk: int) -> None:
        self.session = get_object_or_404(Session.objects.select_related("table"), pk=pk)
        self.title = self.title.format(self.session)


@page("counts/<int:pk>/", "session")
class OneSession(OfASession):
    duty = Duty.SEE_CHIPS
    title = "{}"
    template = "ledger/session.html"

    def buttons(self) -> list[Link]:
        session = self.session
        other_way = "Go back to recorded" if session.is_kept_by_count else "Keep it as counted"
        tasks = {
            ("Count the drop", "count_drop"): session.state == "to_count",
            ("Correct the opener", "correct_opener"): True,
            ("Correct the closer", "correct_closer"): session.closed_at,
            ("Correct the drop", "correct_drop"): session.counted_at,
            (other_way, "fall_back"): session.table.kept_as == KeptAs.RECORDED or not session.is_kept_by_count,
        }
        return links(self.staff, *((*task, session.pk) for task, is_possible in tasks.items() if is_possible))

    def context(self) -> dict[str, Any]:
        session, before = self.session, self.session.before()
        logged, late = counts.logged_win(session), counts.win_after_the_count(session)
        # Whoever is yet to count the box is not shown what should be in it.
        may_see_notes = session.counted_at or self.staff.may(Duty.SEE_FLOOR)
        about_it = Approval.objects.filter(kind__in=corrections.KINDS, terms__session=session.pk)
        return {
            "session": session,
            "floats": [("Opener", by_denomination(session.opener)), ("Closer", by_denomination(session.closer))],
            "variance": session.opener_value - before.closer_value if before else 0,
            "slips": session.slips.all(),
            "counts": (each := list(session.counts.select_related("by"))),
            "set_aside": each[:-2] if session.counted_at else each[: len(each) // 2 * 2],
            "estimate": estimate_of(session) if may_see_notes else None,
            "may_strike": self.staff.may(Duty.RUN_TABLES) and not session.counted_at,
            "logged": logged,
            "late": late,
            "unexplained": session.over + session.unrecorded - (logged or 0) - late,
            "waiting": about_it & waiting(),
            "corrections": about_it.filter(state=Approval.State.APPROVED),
        }


@page("counts/<int:pk>/drop/", "count_drop")
class CountDrop(OfASession, Task):
    duty = Duty.KEEP_CAGE
    title = "Count the drop of {}"
    explanation = "Two people count the box, and neither is shown the other's figure."
    submit = "Record my count"
    shows_total = True

    def form(self, **bound: Any) -> forms.BaseForm:
        return form_of(drop_fields(), **bound)

    def doubts(self, data: dict[str, Any]) -> list[str]:
        return doubts.about_drop(self.session, box_in(data))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        outcome = counts.count_drop(self.session, box_in(data), by=self.staff, now=self.now)
        if outcome == counts.THEY_DIFFER:
            return self.done("", "session", self.session.pk, warning=outcome)
        return self.done(outcome, "session", self.session.pk)


class Correcting(OfASession, Task):
    duty = Duty.RUN_TABLES
    submit = "Sign, and pass it on"
    shows_total = True

    def with_a_reason(self, fields: dict[str, forms.Field], **options: Any) -> forms.BaseForm:
        return form_of(fields | ReasonForm().fields, **options)


@page("counts/<int:pk>/correct-opener/", "correct_opener")
class CorrectOpener(Correcting):
    title = "Correct the opener of {}"
    explanation = (
        "Give the chips that were really there. Any count is reversed and booked again once a second pit boss signs."
    )
    which: ClassVar[str] = "opener"

    def form(self, **bound: Any) -> forms.BaseForm:
        present = getattr(self.session, self.which) or {}
        return self.with_a_reason(chip_fields(present), initial=present, **bound)

    def doubts(self, data: dict[str, Any]) -> list[str]:
        return doubts.about_correction(value_of(chips_in(data)), value_of(getattr(self.session, self.which) or {}))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        ask = corrections.ask_to_correct_opener if self.which == "opener" else corrections.ask_to_correct_closer
        return self.asked(ask(self.session, chips_in(data), data["reason"], by=self.staff, now=self.now))


@page("counts/<int:pk>/correct-closer/", "correct_closer")
class CorrectCloser(CorrectOpener):
    title = "Correct the closer of {}"
    which = "closer"


@page("counts/<int:pk>/correct-drop/", "correct_drop")
class CorrectDrop(Correcting):
    duty = Duty.CORRECT
    title = "Correct the drop of {}"
    explanation = "Give all that was really in the box. A cashier and a pit boss sign, and the count is booked again."

    def form(self, **bound: Any) -> forms.BaseForm:
        present = corrections.box_of(self.session)
        return self.with_a_reason(drop_fields(present.notes), initial=as_typed(present), **bound)

    def doubts(self, data: dict[str, Any]) -> list[str]:
        return doubts.about_correction(box_in(data).total, self.session.drop)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        box, reason = box_in(data), data["reason"]
        return self.asked(corrections.ask_to_correct_drop(self.session, box, reason, by=self.staff, now=self.now))


class KeepingForm(ReasonForm):
    kept_as = forms.ChoiceField(choices=KeptAs.choices, widget=forms.HiddenInput)


@page("counts/<int:pk>/keep-as/", "fall_back")
class FallBack(Correcting):
    shows_total = False

    def form(self, **bound: Any) -> forms.BaseForm:
        kept_as = KeptAs.RECORDED if self.session.is_kept_by_count else KeptAs.COUNTED
        self.title, self.explanation = f"Keep {self.session} as {kept_as}", _MEANS[kept_as]
        return KeepingForm(initial={"kept_as": kept_as}, **bound)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(corrections.ask_to_keep_as(self.session, **data, by=self.staff, now=self.now))


_MEANS = {
    KeptAs.COUNTED: "For when its terminal has died. Whatever the count finds beyond its rounds is then its win, "
    "and not over or short. This lasts for the one session. A round that was left open must still be voided.",
    KeptAs.RECORDED: "Whatever the count finds beyond its rounds is then over or short, and is flagged.",
}


@shows(
    "ledger/correction.html",
    *(corrections.OpenerCorrection, corrections.CloserCorrection, corrections.DropCorrection, corrections.FallBack),
)
def correction_to_sign(correction: corrections.Correction) -> dict[str, Any]:
    found: dict[str, Any] = {"leads_to": [("The count", "session", correction.session)]}
    if isinstance(correction, corrections.FallBack):
        return found | {"meaning": _MEANS[KeptAs(correction.kept_as)]}
    session = Session.objects.get(pk=correction.session)
    if isinstance(correction, corrections.DropCorrection):
        odd = doubts.about_correction(correction.box.total, session.drop)
        return found | {"box": correction.box, "signers_doubts": odd}
    chips = by_denomination(getattr(correction, "chips", {}))
    present = session.opener_value if isinstance(correction, corrections.OpenerCorrection) else session.closer_value
    return found | {"chips": chips, "signers_doubts": doubts.about_correction(chips["total"], present)}
