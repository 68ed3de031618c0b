"""Reports on players. They hold references and no names, as filed reports outlive a record."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from django.db.models import Sum
from django.utils import timezone

from casino.money import Pence
from casino.staff.roles import Duty
from ledger.models import Player
from reports.definitions.play import totals_in
from reports.definitions.report import Column, Filters, Kind, Report, Row, codes, money, of_kind, text
from reports.models import Case, PlayerDay
from reports.players.comps import standing_comps
from reports.players.visits import Sources, Visit, visits_in
from reports.rollups.totals import holds
from reports.statistics.tally import FINE, in_pence

_GAME = "version__paytable__game"


def player_rows(filters: Filters) -> Iterator[Row]:
    whole, people = Sources.within(*filters.period.days), defaultdict[str, Visit](Visit)
    sources = Sources(filters.narrow(whole.play, game=_GAME), *map(filters.narrow, (whole.exchanges, whole.ratings)))
    for (key, _), visit in visits_in(sources, timezone.now()).items():
        people[key].add(visit)
    comps = standing_comps().filter(day__range=filters.period.days).order_by().values_list("player__person")
    given = {} if filters.is_narrowed else dict(comps.annotate(Sum("amount")))
    for key in given:
        people.setdefault(key, Visit())
    rows = [row.hold for row in holds(totals_in(filters))]
    theoretical = to_the_penny({k: v.fine_theoretical for k, v in people.items()}, sum(h.theoretical for h in rows))
    decisions = to_the_penny({k: v.fine_decisions for k, v in people.items()}, sum(h.decisions for h in rows))
    references = dict(Player.objects.values_list("key", "reference").iterator(5000)) if people else {}
    for key, its in sorted(people.items()):
        parts = theoretical[key], decisions[key]
        yield (
            *(references.get(key, key), len(its.days) if key else None, its.hands, its.staked, its.win, *parts),
            *(its.buy_ins, its.cash_outs, its.payout_errors, its.win - sum(parts) - its.payout_errors),
            *(its.rated_theoretical, given.get(key, 0)),
        )


def to_the_penny(fine: Mapping[str, int], total: Pence) -> dict[str, Pence]:
    """`hold` rounds each wager, and this each player. The odd pence go to those whom rounding did worst by."""
    pence = {key: in_pence(amount) for key, amount in fine.items()}
    odd, sharers = total - sum(pence.values()), [key for key in fine if fine[key]]
    step = 1 if odd > 0 else -1
    sharers.sort(key=lambda key: (step * (pence[key] * FINE - fine[key]), key))
    for place, key in enumerate(sharers):
        pence[key] += step * (abs(odd) // len(sharers) + (place < abs(odd) % len(sharers)))
    return pence


def player_count(filters: Filters) -> int:
    days = filters.narrow(PlayerDay.objects.filter(day__range=filters.period.days), game=_GAME)
    return days.values("key").distinct().count()


def case_rows(filters: Filters) -> Iterator[Row]:
    cases = filters.narrow(Case.objects.filter(day__range=filters.period.days)).select_related("player", "table")
    for case in cases.order_by("id").iterator():
        table = case.table.code if case.table else ""
        yield (
            *(case.kind, case.player.reference if case.player else "", case.amount, case.state, case.reason),
            *(case.day, table, case.opened_at, case.owner, case.finding, case.closed_at),
        )


PLAYERS = Report(
    "players",
    "Players",
    "Each player's recorded play, which sums to the hold report, with the money that they changed.",
    [
        Column("player"),
        *of_kind(Kind.COUNT, "visits", "hands"),
        *money("staked", "win", "theoretical", "decisions", "buy_ins", "cash_outs", "payout_errors", "luck"),
        *money("estimated_theoretical", "comps"),
    ],
    player_rows,
    player_count,
    details=("payout_errors", "luck", "estimated_theoretical", "comps"),
)
CASES = Report(
    "compliance-cases",
    "Compliance cases",
    "Each case, by the day that it is about. Nobody else sees this, and no copy or record of an export is kept.",
    [
        *codes("kind"),
        Column("player"),
        *money("amount", summed=False),
        *codes("state"),
        Column("reason"),
        Column("gaming_day", Kind.DAY),
        Column("table"),
        Column("opened_at", Kind.TIME),
        *text("owner", "finding"),
        Column("closed_at", Kind.TIME),
    ],
    case_rows,
    details=("table", "opened_at", "owner", "finding", "closed_at"),
    duty=Duty.COMPLY,
)
