"""The compliance officer's cases."""

from typing import Any

from django.contrib import admin
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.html import format_html

from casino.admin.filtering import days, one_of
from casino.admin.pages import Link, Listing, Task, badge_column, links, money_column, page
from casino.admin.site import site
from casino.staff.roles import Duty
from ledger.models import Exchange, Talk
from reports.admin.flags import WorkForm
from reports.compliance import casework
from reports.compliance.money import WEEK
from reports.models import Case


@admin.register(Case, site=site)
class Cases(Listing):
    duty = Duty.COMPLY
    title = "Cases"
    opens = "case"
    list_display = ["what", "player", badge_column("state"), "why", money_column("amount"), "owner", "day"]
    filters = {
        "state__exact": one_of("State", Case.State.choices),
        "kind__exact": one_of("Kind", Case.Kind.choices),
        **days("day"),
    }
    list_select_related = ["player"]
    search_in = ["player__reference", "reason"]
    search_hint = "A player's number, or words in it"

    @admin.display(description="Kind")
    def what(self, case: Case) -> str:
        return case.get_kind_display()

    @admin.display(description="Reason")
    def why(self, case: Case) -> str:
        return format_html('<span class="prose">{}</span>', case.reason)


@page("cases/<int:pk>/", "case")
class OneCase(Task):
    duty = Duty.COMPLY
    template = "reports/players/case.html"
    form_class = WorkForm

    def load(self, pk: int) -> None:
        self.case = get_object_or_404(Case, pk=pk)
        self.title = str(self.case)

    def buttons(self) -> list[Link]:
        case = self.case
        wanted = ("The player", "player", case.player_id), ("The table", "table", case.table_id)
        return links(self.staff, *(link for link in wanted if link[2]))

    def context(self) -> dict[str, Any]:
        case, changed = self.case, Exchange.objects.standing().select_related("table").order_by("-at")
        if case.player is None:
            there = changed.filter(key="", day=case.day, table=case.table) if case.table else ()
            return {"case": case, "money": there[:50]}
        return {
            "case": case,
            "money": changed.filter(key__in=case.player.keys, day__range=(case.day - WEEK, case.day))[:50],
            "talks": Talk.objects.filter(player__in=case.player.records)[:10],
        }

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        case, step, words = self.case, data["step"], data["reason"]
        if step == "close":
            casework.close_case(case, words, by=self.staff, now=self.now)
            return self.done("Closed.", "case", case.pk)
        if step == "take":
            casework.take_case(case, by=self.staff, now=self.now)
        if step == "note" or words:
            casework.note_case(case, words, by=self.staff, now=self.now)
        return self.done("It is yours." if step == "take" else "Noted.", "case", case.pk)
