"""Hold against edge: every wager at a glance, and one in pictures."""

from itertools import groupby
from typing import Any

from django.contrib import admin
from django.http import Http404
from django.shortcuts import get_object_or_404

from casino.admin.pages import Link, Listing, Page, page, url
from casino.admin.site import site
from casino.days.calendar import Period
from casino.staff.roles import Duty
from casino.wording import in_words
from games.catalogue import analyst_for
from games.models import PaytableVersion
from ledger.admin.rounds import rounds_url
from ledger.admin.tables import BY_TABLE
from ledger.models import Table
from reports.admin import charts
from reports.admin.filters import FilterForm
from reports.definitions.play import totals_in
from reports.models import DayTotal, Run
from reports.rollups.totals import holds, tables_in
from reports.statistics.hold import ALL_BETS, one_in
from reports.statistics.totals import Totals

MOST_POINTS = 16
TABLES_TO_A_PAGE = 25
_PLACE = ("table", "game")


@page("hold/", "hold")
class AllHold(Page):
    duty = Duty.SEE_FLOOR
    title = "Hold against edge"
    template = "reports/hold.html"

    def buttons(self) -> list[Link]:
        return [Link("Reconciliation runs", url("reports_run_changelist"))]

    def context(self) -> dict[str, Any]:
        form = FilterForm(self.request.GET, besides=["p"])
        if (filters := form.filters) is None:
            return {"form": form}
        totals = totals_in(filters)
        paged = self.paged(tables_in(totals), TABLES_TO_A_PAGE)
        found, rows = holds(totals, list(paged)), []
        for (table, version, all_bets), its_holds in groupby(
            found, lambda each: (each.table, each.version, each.all_bets)
        ):
            shown = [*filter(None, [all_bets]), *(each.hold for each in its_holds)]
            rows += [(table, version, hold, one_in(hold.probability)) for hold in shown]
        bases = {hold.analyst.engine.title: hold.analyst.engine.edge_basis for _, _, hold, _ in rows}
        return {"form": form, "filters": filters, "paged": paged, "rows": rows, "bases": bases}


@page("hold/<int:table>/<int:version>/<slug:wager>/", "one_hold")
class OneHold(Page):
    duty = Duty.SEE_FLOOR
    template = "reports/one_hold.html"

    def load(self, table: int, version: int, wager: str) -> None:
        self.table, self.version = get_object_or_404(Table, pk=table), get_object_or_404(PaytableVersion, pk=version)
        self.analyst = analyst_for(self.version.terms)
        if not (wager in self.analyst.engine.wagers or (wager == ALL_BETS and self.analyst.has_one_result)):
            raise Http404
        # The list of wagers sends its table and game too, but this address has already chosen them.
        self.wager, self.form = wager, FilterForm(self.request.GET, without=_PLACE, besides=_PLACE)
        self.title = f"{in_words(wager)} at {self.table}, {self.version}"

    def buttons(self) -> list[Link]:
        filters = self.form.filters
        return [Link("The rounds", rounds_url(self.table.pk, *filters.period.days))] if filters else []

    def context(self) -> dict[str, Any]:
        return {"form": self.form, **(self.pictures(self.form.filters.period) if self.form.filters else {})}

    def pictures(self, period: Period) -> dict[str, Any]:
        analyst, so_far, points = self.analyst, Totals(), []
        totals = DayTotal.objects.filter(table=self.table, version=self.version, day__range=period.days)
        days = list(totals.order_by("day"))
        every = -(-len(days) // MOST_POINTS)
        for left, row in zip(range(len(days) - 1, -1, -1), days, strict=True):
            so_far = Totals.sum([so_far, Totals.of(row)])
            if row.day and left % every == 0 and (hold := so_far.hold_of(analyst, self.wager)):
                points.append((row.day, hold))
        if not points:
            return {}
        hold, running = points[-1][1], charts.running_hold(points)
        rounds = [rounds_url(self.table.pk, period.first, day) for day, _ in points]
        return {
            "hold": hold,
            "period": period,
            "chance": one_in(hold.probability),
            "running": running,
            "links": list(zip(running["dots"], running["strips"], rounds, strict=True)),
            "waterfall": charts.waterfall(hold.theoretical, hold.decisions, hold.tally.payout_errors, hold.luck),
            "classes": charts.hand_classes(so_far.seen, analyst.lookout),
        }


@admin.register(Run, site=site)
class Runs(Listing):
    duty = Duty.SEE_FLOOR
    title = "Reconciliation runs"
    list_display = ["table", "started_at", "covered", "findings", "took", "failure"]
    filters = BY_TABLE
    list_select_related = ["table"]

    def took(self, run: Run) -> str:
        return f"{run.seconds:.1f} s"
