"""The pages to run a floor by: yield, the dealers, and one person of the staff."""

from calendar import day_name
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from typing import Any, ClassVar
from urllib.parse import urlencode

import msgspec

from casino.admin.pages import PAGES, Link, Page, page, url
from casino.days.calendar import Period
from casino.models import Casino, Staff
from casino.money import Pence
from casino.staff.roles import Duty
from ledger.admin.rounds import rounds_url
from reports.admin import charts
from reports.admin.filters import FilterForm
from reports.admin.grounds import gathered, person_url
from reports.definitions.catalogue import REPORTS
from reports.definitions.report import Filters
from reports.models import Flag
from reports.running.dealers import drop_holds, has_dealt, parts_in_voids, work_of_dealers
from reports.running.figures import FULL, IDLE, Slot, Yield
from reports.running.hours import yields_of

DAYS = 28  # so that each hour of the week comes as often as any other
MOST_STRETCHES = 12
ROWS_TO_A_PAGE = 100


def _briefly(amount: float) -> str:
    """To fit a cell of the week."""
    return f"{amount / 1000_00:.1f}k" if abs(amount) >= 999_50 else f"{amount / 100:z.0f}"


_MAPS: list[tuple[str, Callable[[Yield], float | None], Callable[[float], str]]] = [
    ("Seats taken", lambda each: each.seats_taken, "{:.1f}".format),
    ("Theoretical win for each open hour, in {}", lambda each: each.theoretical_an_hour, _briefly),
    ("Rounds an hour", lambda each: each.rounds_an_hour, "{:.0f}".format),
    ("Average stake, in {}", lambda each: each.average_stake, _briefly),
]


class _OfAPeriod(Page):
    duty = Duty.SEE_FLOOR
    reports: ClassVar[tuple[str, ...]] = ()
    besides: ClassVar[tuple[str, ...]] = ()

    def load(self) -> None:
        self.casino = Casino.get()
        lately = Period.up_to(self.casino.calendar.day_of(self.now), DAYS)
        self.form = FilterForm(self.request.GET, besides=self.besides, lately=lately)

    def buttons(self) -> list[Link]:
        if not ((filters := self.form.filters) and PAGES["report"].allows(self.staff)):
            return []
        query = urlencode(msgspec.to_builtins(filters))
        return [Link(f"{REPORTS[name].title} report", f"{url('report', name)}?{query}") for name in self.reports]

    def context(self) -> dict[str, Any]:
        filters = self.form.filters
        return {"form": self.form, "filters": filters, **(self.figures(filters) if filters else {})}

    def figures(self, filters: Filters) -> dict[str, Any]:
        raise NotImplementedError


@page("yield/", "yield")
class YieldByTheHour(_OfAPeriod):
    title = "Yield"
    template = "reports/yield.html"
    reports = ("yield",)
    besides = ("p",)

    def figures(self, filters: Filters) -> dict[str, Any]:
        week: defaultdict[Slot, Yield] = defaultdict(Yield)
        rows, stretches = [], []
        for table, yields in yields_of(filters.tables, filters.period, self.casino.calendar, self.now):
            hours: defaultdict[Slot, Yield] = defaultdict(Yield)
            minimums: defaultdict[Pence | None, Yield] = defaultdict(Yield)
            for (slot, minimum), each in yields.items():
                for total in (week[slot], hours[slot], minimums[minimum]):
                    total.add(each)
            link = f"?{urlencode(self.request.GET.dict() | {'table': table.code, 'p': 1})}"
            rows += [(table, link, minimum, minimums[minimum]) for minimum in sorted(minimums, key=lambda m: m or 0)]
            stretches += [{"table": table, "link": link, **stretch} for stretch in _stretches(hours)]
        stretches.sort(key=lambda stretch: -stretch["figures"].counted_hours)
        standings = {name: [each for each in stretches if each["standing"] == name] for name in ("full", "idle")}
        return {
            "whole": Yield.sum(week.values()),
            "weeks": [self.week(week, *each) for each in (_MAPS if filters.is_narrowed else _MAPS[:2]) if week],
            "rows": self.paged(rows, ROWS_TO_A_PAGE),
            "best": max((each.theoretical_an_hour or 0 for *_, each in rows), default=0),
            "standings": [
                (name, found[:MOST_STRETCHES], len(found[MOST_STRETCHES:])) for name, found in standings.items()
            ],
            "full": FULL,
            "idle": IDLE,
        }

    def week(
        self,
        week: Mapping[Slot, Yield],
        title: str,
        figure: Callable[[Yield], float | None],
        words: Callable[[float], str],
    ) -> dict[str, Any]:
        figures = {slot: figure(each) for slot, each in week.items()}
        cells = {
            slot: (each, "?" if each is None else words(each), week[slot].standing) for slot, each in figures.items()
        }
        return charts.week(title.format(self.casino.symbol), cells)


def _stretches(hours: Mapping[Slot, Yield]) -> Iterator[dict[str, Any]]:
    """The hours in a row, on one day of the week, at which a table stands full or idle."""
    in_order = enumerate(sorted(hours))
    runs = groupby(in_order, lambda each: (each[1].weekday, each[1].place - each[0], hours[each[1]].standing))
    for (weekday, _, standing), run in runs:
        slots = [slot for _, slot in run]
        if standing:
            night = " night" * (slots[0].hour < slots[0].place)  # it is past midnight
            when = f"{day_name[weekday]}{night}s, {slots[0].hour:02}:00 to {(slots[-1].hour + 1) % 24:02}:00"
            yield {"standing": standing, "when": when, "figures": Yield.sum(hours[slot] for slot in slots)}


@page("dealers/", "dealers")
class Dealers(_OfAPeriod):
    title = "Dealers"
    template = "reports/dealers.html"
    reports: ClassVar[tuple[str, ...]] = ("dealers", "drop-hold")

    def figures(self, filters: Filters, only: str | None = None) -> dict[str, Any]:
        works = work_of_dealers(filters.tables, filters.period, only)
        keepings = [each for each in drop_holds(filters.tables, filters.period) if only in (None, each.dealer)]
        return {
            "works": [(work, work.dealer and person_url(work.dealer)) for work in works],
            "fastest": max((work.record.rounds_an_hour or 0 for work in works), default=0),
            "keepings": [(each, each.dealer and person_url(each.dealer)) for each in keepings],
        }


@page("dealers/one/", "person")
class OnePerson(Dealers):
    """Known by name alone, as a hand log's dealers need not be on the staff."""

    reports = ()
    besides = ("name",)

    def load(self) -> None:
        super().load()
        self.title = self.name = self.request.GET.get("name", "").replace("\0", "") or self.staff.username

    def buttons(self) -> list[Link]:
        filters = self.form.filters
        return [Link("Their rounds", rounds_url(None, *filters.period.days, self.name))] if filters else []

    def context(self) -> dict[str, Any]:
        is_known = Staff.objects.filter(username=self.name).exists() or has_dealt(self.name)
        flags = gathered(Flag.objects.of_staff(self.name))
        return {**super().context(), **flags, "name": self.name, "is_unknown": not is_known}

    def figures(self, filters: Filters, only: str | None = None) -> dict[str, Any]:
        return {
            **super().figures(filters, self.name),
            "parts": parts_in_voids(filters.tables, filters.period, self.name),
        }
