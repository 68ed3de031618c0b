"""The list in which a round is found."""

from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from unfold.paginator import InfinitePaginator

from casino.admin.filtering import days, one_of
from casino.admin.pages import Listing, moment_field, money_column
from casino.admin.site import site
from casino.days.calendar import ONE_DAY
from casino.staff.roles import Duty
from casino.templatetags.pit import badge, cards
from ledger.admin.tables import BY_TABLE
from ledger.models import Round, Void
from ledger.rounds.finding import is_a_player, naming, with_standing_win

VOIDED = "voided"


@admin.register(Round, site=site)
class Rounds(Listing):
    duty = Duty.SEE_FLOOR
    title = "Rounds"
    opens = "round"
    list_display = [
        *("reference", "table", "played_at", "house", "dealer", "state"),
        money_column("standing_win", "House win"),
    ]
    filters = {
        **BY_TABLE,
        "source__exact": one_of("State", [*Round.Source.choices, (VOIDED, "Voided")]),
        "sort": one_of("Order", [("house", "House won most"), ("players", "Players won most")], "Latest first"),
        **days("played_on"),
        "played_at__gte": moment_field("From the time", help_text=""),
        "played_at__lte": moment_field("To the time", help_text=""),
    }
    search_hint = "A round, dealer or player"
    list_select_related = ()  # a join would be made for every round before the page is cut from them
    ordering = ["-played_on", "-played_at", "-pk"]
    sortable_by = ()
    paginator = InfinitePaginator  # a count would read every row

    def get_queryset(self, request: HttpRequest) -> QuerySet[Round]:
        return with_standing_win(Round.objects.prefetch_related("table"))

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        columns = super().get_list_display(request)
        if is_a_player(name := self.list_form(request).chosen.get("q", "")):
            return [*columns[:-1], money_column("their_win", format_html("House win from {}", name))]
        return columns

    def narrow(self, rows: QuerySet[Round], chosen: dict[str, Any]) -> QuerySet[Round]:
        if name := chosen.pop("q", ""):
            rows = naming(rows, name)
        if chosen.get("source__exact") == VOIDED:
            del chosen["source__exact"]
            rows = rows.filter(pk__in=Void.objects.values("round"))
        # The index is by gaming day first, so each time brings the days within which it must fall.
        if start := chosen.get("played_at__gte"):
            rows = rows.filter(played_on__gte=start.date() - 2 * ONE_DAY)
        if end := chosen.pop("played_at__lte", None):
            that_minute = Q(played_at__lt=end.replace(second=0) + timedelta(minutes=1))
            rows = rows.filter(that_minute, played_on__lte=end.date() + 2 * ONE_DAY)
        if most_for := chosen.pop("sort", None):
            win = F("their_win" if is_a_player(name) else "standing_win")
            rows = rows.order_by((win.desc if most_for == "house" else win.asc)(nulls_last=True), *self.ordering)
        return rows.filter(**chosen)

    def house(self, round: Round) -> str:
        return round.outcome or cards(round.house_cards)

    def state(self, round: Any) -> str:
        if round.has_voids:
            return badge("void" if round.standing_win is None else "part_void")
        return badge(round.source)
