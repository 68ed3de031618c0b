"""Reports to run the floor by."""

from calendar import day_name
from collections.abc import Iterator

from django.utils import timezone

from casino.models import Casino
from reports.definitions.report import Column, Filters, Kind, Report, Row, codes, money, of_kind, text
from reports.running.dealers import drop_holds, work_of_dealers
from reports.running.hours import yields_of


def yield_rows(filters: Filters) -> Iterator[Row]:
    for table, yields in yields_of(filters.tables, filters.period, Casino.get().calendar, timezone.now()):
        for (slot, minimum), each in yields.items():
            yield (
                *(table.code, day_name[slot.weekday].lower(), f"{slot.hour:02}:00", minimum),
                *map(_to_a_tenth, (each.open_hours, each.seats_taken, each.rounds_an_hour)),
                *(each.average_stake, each.theoretical_an_hour, each.standing, each.basis),
            )


def dealer_rows(filters: Filters) -> Iterator[Row]:
    for work in work_of_dealers(filters.tables, filters.period):
        record = work.record
        yield (
            *(work.dealer, record.rounds, _to_a_tenth(work.hours), _to_a_tenth(record.rounds_an_hour)),
            *(work.voids, work.corrections, work.late_rounds, record.mispaid, record.overpaid),
        )


def drop_hold_rows(filters: Filters) -> Iterator[Row]:
    for each in drop_holds(filters.tables, filters.period):
        yield (
            *(each.table, each.dealer, len(each.counts), each.drop, each.win, each.hold),
            *(len(each.earlier), each.past_hold, each.gap),
        )


def _to_a_tenth(figure: float | None) -> float | None:
    return None if figure is None else round(float(figure), 1)


YIELD = Report(
    "yield",
    "Yield",
    "Each table by hour of the week and minimum: seats, pace, stakes, and theoretical win for each open hour.",
    [
        Column("table"),
        *codes("weekday"),
        Column("hour"),
        *money("minimum", summed=False),
        *of_kind(Kind.TENTHS, "open_hours", "seats_taken", "rounds_an_hour"),
        *money("average_stake", "theoretical_an_hour", summed=False),
        *codes("standing", "basis"),
    ],
    yield_rows,
    is_filed=False,
)
DEALERS = Report(
    "dealers",
    "Dealers",
    "Each dealer's pace, voids, corrections, late rounds and payout errors.",
    [
        Column("dealer"),
        Column("rounds", Kind.COUNT),
        *of_kind(Kind.TENTHS, "hours", "rounds_an_hour"),
        *of_kind(Kind.COUNT, "voids", "corrections", "late_rounds", "payout_errors"),
        *money("overpaid"),
    ],
    dealer_rows,
    is_filed=False,
)
DROP_HOLD = Report(
    "drop-hold",
    "Drop hold",
    "Each counted table, and each of its dealers, against their own year before.",
    [
        *text("table", "dealer"),
        Column("counts", Kind.COUNT),
        *money("drop", "win", summed=False),
        Column("drop_hold", Kind.FRACTION),
        Column("past_counts", Kind.COUNT),
        Column("past_drop_hold", Kind.FRACTION),
        *money("won_above_past", summed=False),
    ],
    drop_hold_rows,
    is_filed=False,
)
