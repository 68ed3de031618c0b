"""Reports on the tables' chips: their counts, and their slips."""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby, islice

from django.db.models import QuerySet

from casino.models import Casino
from casino.money import Pence
from casino.staff.roles import Duty
from ledger.chips.models import drop_hold
from ledger.chips.past import Count, counts_of
from ledger.chips.slips import signatures_on
from ledger.models import Slip, Table
from ledger.tables.models import title_of_game
from reports.accounts.finality import finality
from reports.definitions.report import Carry, Column, Filters, Kind, Report, Row, codes, money, of_kind, text

A_YEAR = timedelta(days=365)
_SIGNERS = (Duty.DEAL, Duty.RUN_TABLES, Duty.KEEP_CAGE, Duty.WITNESS, Duty.APPROVE)


def master_games_rows(filters: Filters) -> Iterator[Row]:
    tables = Table.objects.filter(code=filters.table) if filters.table else Table.objects.all()
    for code, counts in counts_of(tables, _year_before(filters.first), filters.last).items():
        days = [count.gaming_day for count in counts]
        within = (c for c in counts if c.gaming_day >= filters.first and filters.game in ("", c.game))
        for (_, shift, game, _), grouped in groupby(within, lambda count: _group(count, filters.by)):
            group = list(grouped)
            since, ways = group[0].gaming_day, {count.kept_as for count in group}
            opener, fills, credits, closer, over, found = _floats(group)
            past = counts[bisect_left(days, _year_before(since)) : bisect_left(days, since)]
            yield (
                *(code, group[-1].gaming_day, opener, fills, credits, sum(count.drop for count in group), closer),
                *(sum(count.counted_win for count in group), drop_hold(group), drop_hold(past), over),
                *(game, shift, since, ways.pop() if len(ways) == 1 else "mixed", found),
            )


def _year_before(day: date) -> date:
    return max(day, date.min + A_YEAR) - A_YEAR


def _group(count: Count, by: str) -> tuple[date, str, str, bool]:
    """Imported counts have rows of their own, so that every other row adds up from its opener to its win."""
    day, session = count.gaming_day, count.session
    start = {"month": day.replace(day=1), "year": day.replace(month=1, day=1)}.get(by, day)
    return start, session.shift if session and by == "shift" else "", count.game, session is None


def _floats(counts: list[Count]) -> tuple[Pence | None, ...]:
    if not (sessions := [count.session for count in counts if count.session]):
        return (None,) * 6
    fills, credits, over = (sum(getattr(each, name) for each in sessions) for name in ("fills", "credits", "over"))
    found = sum(count.found for count in counts)
    return sessions[0].opener_value, fills, credits, sessions[-1].closer_value, over, found


def slips_in(filters: Filters) -> QuerySet[Slip]:
    start, end = Casino.get().booked_within(filters.period)
    return filters.narrow(Slip.objects.filter(at__gte=start, at__lt=end))


def slip_rows(filters: Filters) -> Iterator[Row]:
    casino, slips = Casino.get(), slips_in(filters).select_related("table").order_by("serial").iterator()
    while some := list(islice(slips, 1000)):
        signatures = signatures_on(some)
        for slip in some:
            signed = signatures[slip.serial]
            state = "owed" if slip.is_owed else slip.state
            to_table = -slip.amount if slip.kind == Slip.Kind.CREDIT else slip.amount
            stacks = sorted(slip.chips.items(), key=lambda stack: int(stack[0]))
            yield (
                *(slip.serial, slip.kind, slip.table.code, slip.at, slip.amount, state),
                to_table if slip.state == Slip.State.BOOKED else 0,
                *(", ".join(each.by.username for each in signed if each.duty == duty) for duty in _SIGNERS),
                ", ".join(each.by.username for each in signed if each.by_badge),
                ", ".join(f"{number} × {casino.money(int(chip))}" for chip, number in stacks),
            )


MASTER_GAMES = Report(
    "master-games",
    "Master games report",
    "Opener, fills, credits, drop, closer and counted win, by shift, day, month or year.",
    [
        Column("table"),
        Column("gaming_day", Kind.DAY),
        *money("opener", "fills", "credits", "drop", "closer", "win"),
        *of_kind(Kind.FRACTION, "drop_hold", "past_year_drop_hold"),
        *money("over_short"),
        Column("game", Kind.CODE, wording=title_of_game),
        Column("shift"),
        Column("since", Kind.DAY),
        *codes("kept_as"),
        *money("opener_over_short"),
    ],
    master_games_rows,
    details=("past_year_drop_hold", "game", "shift", "since", "kept_as", "opener_over_short"),
    carry=Carry("table", "opener", "closer"),
    extras=("by",),
    notes=finality,
)
SLIPS = Report(
    "slips",
    "Slips",
    "Every fill, credit and payout by the cage, in order of serial number, with who signed it.",
    [
        Column("serial", Kind.COUNT),
        *codes("kind"),
        Column("table"),
        Column("at", Kind.TIME),
        *money("amount", summed=False),
        *codes("state"),
        *money("to_table"),
        *text("dealer", "pit_boss", "cashier", "witness", "shift_manager", "by_badge", "chips"),
    ],
    slip_rows,
    lambda filters: slips_in(filters).count(),
    details=("witness", "shift_manager", "by_badge", "chips"),
)
