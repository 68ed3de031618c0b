"""The report on machines: by their meters, or for Pitbook's own by their rounds."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import F, Sum

from ledger.journal.events import Meters
from ledger.machines.readings import runs_by_machine
from ledger.models import Book, Collection, Reading, Wager
from ledger.tables.models import title_of_game
from reports.accounts.finality import finality
from reports.checks.machines import chance_of
from reports.definitions.report import Column, Filters, Kind, Report, Row, codes, money, of_kind, text
from reports.rollups.positions import play_within
from reports.rollups.totals import Play, day_totals, play_by_table


def machine_rows(filters: Filters) -> Iterator[Row]:
    machines, days = filters.tables.filter(cabinet__isnull=False), filters.period.days
    runs = runs_by_machine(Reading.objects.standing().filter(table__in=machines, gaming_day__range=days))
    play = _without_hand_logs(play_by_table(day_totals(filters.period).filter(table__in=machines)), filters)
    collected, over = Counter[int](), Counter[int]()
    for box in Collection.objects.standing().filter(table__in=machines, gaming_day__range=days).exclude(entry=None):
        collected[box.table_id] += box.counted
        over[box.table_id] += box.over
    for machine in machines.select_related("cabinet"):
        cabinet, boxes = machine.cabinet, (collected[machine.pk], over[machine.pk])
        about = machine.game, machine.kept_as, cabinet.category
        if own := play.get(machine.pk):
            figures = own.staked, own.staked - own.win, None, own.win, own.hold, own.edge, None
            yield machine.code, *figures, None, None, None, *boxes, *about
        elif machine.pk in runs or machine.pk in collected:
            run = runs.get(machine.pk, Meters())
            yield (
                *(machine.code, run.staked, run.won, run.hand_pays, run.win),
                run.win / run.staked if run.staked else None,
                None if cabinet.stated_return is None else float(1 - cabinet.stated_return),
                *(chance_of(run, cabinet), run.cash_in, run.tickets_in, run.tickets_out, *boxes, *about),
            )


def _without_hand_logs(play: dict[int, Play], filters: Filters) -> dict[int, Play]:
    """The roll-ups hold imported hands too, which are evidence and no part of a machine's win."""
    for table, _, ids in play_within(filters.period, Book.objects.filter(table__in=list(play), kind=Book.Kind.HISTORY)):
        logged = Wager.objects.filter(entry__pk__range=ids, round__played_on__range=filters.period.days)
        sums = {"staked": Sum("stake", default=0), "win": -Sum(F("net") + F("overpaid"), default=0)}
        in_hold, own = logged.exclude(wager="playoff").aggregate(**sums), play.pop(table)
        if staked := own.staked - in_hold["staked"]:
            hold = (own.hold * own.staked - in_hold["win"]) / staked
            play[table] = Play(staked, own.win - logged.aggregate(**sums)["win"], hold, own.edge)
    return play


MACHINES = Report(
    "machines",
    "Machines",
    "Each machine's win, its hold against what its stated return gives, and its collections against its books.",
    [
        Column("machine"),
        *money("staked", "won", "hand_pays", "win"),
        *of_kind(Kind.FRACTION, "hold", "expected_hold"),
        Column("probability", Kind.PROBABILITY),
        *money("cash_in", "tickets_in", "tickets_out", "collected", "over_short"),
        Column("game", Kind.CODE, wording=title_of_game),
        *codes("kept_as"),
        *text("category"),
    ],
    machine_rows,
    details=("probability", "cash_in", "tickets_in", "tickets_out", "game", "kept_as", "category"),
    notes=finality,
)
