"""Flags as casework."""

from datetime import date
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import admin
from django.db.models import Count, Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.html import format_html

from casino.admin.pages import Link, Listing, Task, badge_column, money_column, page, url
from casino.admin.site import site
from casino.staff.roles import Duty
from ledger.admin.rounds import rounds_url
from ledger.rounds.recall import recall_round
from reports.flags import casework
from reports.models import Flag


@admin.register(Flag, site=site)
class Flags(Listing):
    duty = Duty.SEE_FLOOR
    title = "Flags"
    opens = "flag"
    list_display = ["what", "table", badge_column("state"), "why", money_column("amount"), "owner", "raised_at"]
    list_filter = ["state", "kind", "table"]
    list_select_related = ["table", "owner"]
    search_fields = ["reason", "player", "dealer"]

    @admin.display(description="Kind")
    def what(self, flag: Flag) -> str:
        return flag.get_kind_display()

    @admin.display(description="Reason")
    def why(self, flag: Flag) -> str:
        return format_html('<span class="prose">{}</span>', flag.reason)


class CaseForm(forms.Form):
    step = forms.ChoiceField(choices=[(step, step) for step in ("take", "note", "close")])
    reason = forms.CharField(
        label="A note, or your finding", required=False, max_length=4000, widget=forms.Textarea({"rows": 3})
    )


@page("flags/<int:pk>/", "flag")
class OneFlag(Task):
    duty = Duty.SEE_FLOOR
    template = "reports/flag.html"
    form_class = CaseForm

    def load(self, pk: int) -> None:
        self.flag = get_object_or_404(Flag, pk=pk)
        self.title = str(self.flag)

    def buttons(self) -> list[Link]:
        flag = self.flag
        if flag.round_id:
            return [Link("The round", url("round", flag.round_id))]
        if flag.table is None or flag.kind == Flag.Kind.BOOKS:
            return []
        first = date.min if flag.kind == Flag.Kind.ADVANTAGE_PLAY else flag.first_day
        days = urlencode({"table": flag.table.code, "first": flag.first_day, "last": flag.last_day})
        more = Link("The counts", f"{url('ledger_session_changelist')}?table__id__exact={flag.table_id}")
        return [
            Link("The rounds", rounds_url(flag.table_id, first, flag.last_day, flag.player)),
            more if flag.kind == Flag.Kind.CHIPS else Link("The hold", f"{url('hold')}?{days}"),
        ]

    def context(self) -> dict[str, Any]:
        flag = self.flag
        context: dict[str, Any] = {
            "flag": flag,
            "recall": flag.round and recall_round(flag.round),
            "may_work": self.staff.may(Duty.WORK_FLAGS),
        }
        if flag.kind == Flag.Kind.PAYOUT_ERROR:
            errors = Flag.objects.filter(kind=flag.kind, dealer=flag.dealer).order_by()
            context["by_dealer"] = errors.aggregate(hands=Count("id"), net=Sum("amount"))
            by_player = errors.values("player").annotate(hands=Count("id"), net=Sum("amount"))
            context["by_player"] = by_player.order_by("-net")[:20]
        return context

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        if data["step"] == "take":
            casework.take_flag(self.flag, by=self.staff, now=self.now)
        else:
            step = casework.close_flag if data["step"] == "close" else casework.add_note
            step(self.flag, data["reason"], by=self.staff, now=self.now)
        return self.done(
            {"take": "It is yours.", "note": "Noted.", "close": "Closed."}[data["step"]], "flag", self.flag.pk
        )
