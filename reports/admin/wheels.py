"""Each wheel, in a picture."""

from collections.abc import Sequence
from itertools import groupby
from math import exp
from typing import Any

import msgspec

from casino.admin.pages import Page, page
from casino.days.calendar import Period
from casino.models import Casino
from casino.staff.roles import Duty
from games.roulette.wheel import clockwise
from ledger.admin.rounds import rounds_url
from reports.admin import charts
from reports.admin.filters import FilterForm
from reports.models import Flag, Sitting
from reports.statistics.hold import one_in
from reports.surveillance.grounds import Grounds, Weighed
from reports.surveillance.records import Record
from reports.surveillance.subjects import Role, Subject
from reports.surveillance.watch import Policy
from reports.surveillance.watches import WATCHES
from reports.surveillance.watches.wheels import CHIP, Wheels
from reports.surveillance.weighing import strength_of

DAYS = 90
WORTH_SAYING = 0.01  # any likelier, and the part of the wheel that stands out is not pointed out


def wheel_picture(zeros: int, hits: Sequence[float], suspicion: int | None) -> dict[str, Any]:
    arc, pockets = None if suspicion is None else Wheels.arc_of(zeros, hits, suspicion), clockwise(zeros)
    picture = charts.wheel(pockets, hits[: len(pockets)], arc.pockets if arc else ())
    return {**picture, "arc": arc, "chip": CHIP, "spins": round(sum(hits))}


@page("wheels/", "wheels")
class AllWheels(Page):
    duty = Duty.SEE_FLOOR
    title = "Wheels"
    template = "reports/wheels.html"

    def context(self) -> dict[str, Any]:
        lately = Period.up_to(Casino.get().calendar.day_of(self.now), DAYS)
        form = FilterForm(self.request.GET, without=["game"], lately=lately)
        if not (filters := form.filters):
            return {"form": form}
        sittings = Sitting.objects.filter(role=Role.WHEEL, name="", table__in=filters.tables)
        sittings = sittings.filter(day__range=filters.period.days).select_related("table")
        by_wheel = groupby(sittings.order_by("table__code", "detail", "day"), lambda each: (each.table_id, each.detail))
        return {"form": form, "filters": filters, "wheels": [self.wheel([*its], filters.period) for _, its in by_wheel]}

    def wheel(self, sittings: list[Sitting], period: Period) -> dict[str, Any]:
        table, subject = sittings[0].table, Subject(Role.WHEEL, detail=sittings[0].detail)
        days = [Weighed(table.pk, each.day, subject, 1, msgspec.convert(each.record, Record)) for each in sittings]
        whole = Weighed(table.pk, days[0].day, subject, 1, Grounds(subject, days).record)
        strength, likeliest, _ = strength_of(WATCHES[Wheels.name], [whole], Policy())
        chance, hits = exp(-max(0, strength)), whole.record.trials[Wheels.name].sums
        flags = Flag.objects.filter(kind=Flag.Kind.WHEEL, table=table).defer("grounds")
        return {
            **wheel_picture(int(subject.detail), hits, likeliest if chance < WORTH_SAYING else None),
            "table": table,
            "chance": one_in(chance),
            "rounds": rounds_url(table.pk, *period.days),
            "flags": flags.covering(period.first, period.last),
        }
