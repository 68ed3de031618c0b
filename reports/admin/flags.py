"""Flags as casework."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import admin
from django.db.models import Count, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.html import format_html

from casino.admin.filtering import DayField, containing, one_of
from casino.admin.pages import Link, Listing, Task, badge_column, links, money_column, page, url
from casino.admin.site import site
from casino.days.calendar import Period
from casino.staff.roles import Duty
from ledger.admin.rounds import rounds_url
from ledger.admin.tables import BY_TABLE
from ledger.models import Player
from ledger.rounds.finding import hand_is_void
from ledger.rounds.recall import recall_round
from reports.admin import grounds
from reports.flags import casework
from reports.flags.models import COSTLIEST_FIRST
from reports.models import Flag

MOST_NAMESAKES = 100


@admin.register(Flag, site=site)
class Flags(Listing):
    duty = Duty.SEE_FLOOR
    title = "Flags"
    opens = "flag"
    list_display = ["what", "where", badge_column("state"), "why", money_column("amount"), "owner", "covers"]
    filters = {
        "state__exact": one_of("State", Flag.State.choices),
        "kind__exact": one_of("Kind", Flag.Kind.choices),
        **BY_TABLE,
        "last_day__gte": DayField(label="From"),
        "first_day__lte": DayField(label="To"),
        "sort": one_of("Order", [("latest", "Latest first")], "Costliest first"),
    }
    ordering = COSTLIEST_FIRST
    list_select_related = ["table", "owner"]
    search_in = ["reason", "player", "dealer", "finding", "staff"]
    search_hint = "A player, a dealer, or words in it"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Flag]:
        return Flag.objects.defer("grounds")

    def narrow(self, rows: QuerySet[Flag], chosen: dict[str, Any]) -> QuerySet[Flag]:
        if table := chosen.pop("table__id__exact", None):
            rows &= Flag.objects.at([table])
        if words := chosen.pop("q", ""):
            people = Player.objects.filter(containing(words, ["name"])).values("person")[:MOST_NAMESAKES]
            found = Flag.objects.filter(containing(words, self.search_in))
            if references := list(Player.objects.filter(person__in=people).values_list("reference", flat=True)):
                found |= Flag.objects.of_player(references)
            rows &= found
        return (rows.order_by("-id") if chosen.pop("sort", None) else rows).filter(**chosen)

    @admin.display(description="Table", ordering="table")
    def where(self, flag: Flag) -> str:
        more = f" and {len(flag.tables) - 1} more" if flag.tables[1:] else ""
        return format_html('<span class="whole">{}</span>{}', flag.table or "", more)

    @admin.display(description="Kind")
    def what(self, flag: Flag) -> str:
        return flag.title

    @admin.display(description="Days", ordering="first_day")
    def covers(self, flag: Flag) -> str:
        return str(flag.covers)

    @admin.display(description="Reason")
    def why(self, flag: Flag) -> str:
        return format_html('<span class="prose">{}</span>', flag.reason)


class WorkForm(forms.Form):
    """For a flag, or a compliance case."""

    step = forms.ChoiceField(choices=[(step, step) for step in ("take", "note", "close")])
    reason = forms.CharField(
        label="A note, or your finding", required=False, max_length=4000, widget=forms.Textarea({"rows": 3})
    )


class CaseForm(WorkForm):
    """With the days that the flag covered when it was read."""

    first_day = DayField(required=False)
    last_day = DayField(required=False)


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
        if flag.kind == Flag.Kind.BOOKS:
            return []
        if flag.cause == "denominations":
            return links(self.staff, ("The casino's chips", "casino"))
        if flag.table is None:
            return [Link("The cage", url("cage"))]
        if flag.kind == Flag.Kind.MACHINE:
            return [Link("The machine", url("machine", flag.table_id))]
        if flag.watch:
            return grounds.buttons(flag)
        if flag.kind == Flag.Kind.CHIPS and not flag.cause.startswith("drop hold"):
            return [Link("The count", url("session", flag.cause.split()[-1]))]
        if flag.kind == Flag.Kind.OVER_CAP:
            return [Link("The table", url("table", flag.table_id))]
        days = urlencode({"table": flag.table.code, "first": flag.first_day, "last": flag.last_day})
        more = Link("The counts", f"{url('ledger_session_changelist')}?table__id__exact={flag.table_id}")
        return [
            Link("The rounds", rounds_url(flag.table_id, flag.first_day, flag.last_day, flag.player)),
            more if flag.kind == Flag.Kind.CHIPS else Link("The hold", f"{url('hold')}?{days}"),
        ]

    def context(self) -> dict[str, Any]:
        flag = self.flag
        is_about_them = self.staff.username in (flag.dealer, *flag.staff)
        context: dict[str, Any] = {
            "flag": flag,
            "recall": flag.round and recall_round(flag.round),
            "may_work": self.staff.may(Duty.WORK_FLAGS) and not is_about_them,
            "is_about_them": is_about_them,
            **grounds.context(flag, self.staff),
        }
        if flag.kind == Flag.Kind.PAYOUT_ERROR and flag.round_id:
            errors = (
                Flag.objects.filter(~hand_is_void(), kind=flag.kind, dealer=flag.dealer).exclude(round=None).order_by()
            )
            context["by_dealer"] = errors.aggregate(hands=Count("id"), net=Sum("amount", default=0))
            by_player = errors.values("player").annotate(hands=Count("id"), net=Sum("amount"))
            context["by_player"] = by_player.order_by("-net")[:20]
        return context

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        flag, step, words = self.flag, data["step"], data["reason"]
        if step == "close":
            shown = Period(data["first_day"] or flag.first_day, data["last_day"] or flag.last_day)
            casework.close_flag(flag, words, as_read=shown, by=self.staff, now=self.now)
            return self.done("Closed.", "flag", flag.pk)
        if step == "take":
            casework.take_flag(flag, by=self.staff, now=self.now)
        if step == "note" or words:
            casework.add_note(flag, words, by=self.staff, now=self.now)
        return self.done("It is yours." if step == "take" else "Noted.", "flag", flag.pk)
