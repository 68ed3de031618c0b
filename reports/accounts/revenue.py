"""Drop and win, read back from the roll-up."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Count, F, Q, Sum, TextField, Value
from django.db.models.functions import Coalesce, NullIf

from casino.money import Pence
from reports.definitions.report import Filters
from reports.models import Takings

AT_TABLES = Q(table__cabinet__isnull=True)


class Revenue(NamedTuple):
    drop: Pence = 0
    win: Pence = 0
    tables: int = 0
    machines: int = 0
    corrections: Pence = 0  # the part of the win that puts an earlier period right
    imported: Pence = 0

    @classmethod
    def total(cls, parts: Iterable["Revenue"]) -> "Revenue":
        return cls(*map(sum, zip(*parts, strict=True)))


def revenue_by(what: str, filters: Filters) -> dict[str, Revenue]:
    """`what` is `played` for each game, or `table__code`."""
    played = Coalesce(NullIf("game", Value("")), "table__game", output_field=TextField())
    takings = filters.narrow(
        Takings.objects.filter(day__range=filters.period.days).annotate(played=played), game="played"
    )
    worked = Q(entries__gt=0, day=F("of_day"))
    sums = takings.values_list(what).annotate(
        all_drop=Sum("drop"),
        all_win=Sum("win"),
        tables=Count("table", distinct=True, filter=worked & AT_TABLES),
        machines=Count("table", distinct=True, filter=worked & ~AT_TABLES),
        corrections=Sum("win", filter=Q(of_day__lt=filters.first), default=0),
        imported=Sum("win", filter=Q(is_past=True), default=0),
    )
    return {name: Revenue(*figures) for name, *figures in sums if any(figures)}


def revenue_by_game(filters: Filters) -> dict[str, Revenue]:
    return revenue_by("played", filters)
