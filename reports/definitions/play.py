"""Reports on play, which go by the day on which it was played."""

from collections.abc import Iterator

from django.db.models import QuerySet

from casino import sql
from ledger.journal.events import round_in
from ledger.models import Book, LargePayout
from reports.definitions.report import EDGE_BASIS, Column, Filters, Kind, Report, Row, codes, money, of_kind, text
from reports.models import DayTotal
from reports.rollups.positions import play_within
from reports.rollups.totals import day_totals, holds

_GAME = "version__paytable__game"

# A book at a time, along its index, and only as far as its mark, so that it agrees with the roll-ups.
WAGERS_QUERY = """
SELECT %(code)s::text, r.reference, w.seat, w.wager, w.stake, w.net, w.cards, r.house_cards, w.overpaid, r.played_at,
    r.played_on, v.name, w.player, r.dealer, CASE WHEN w.entry_id = w.round_id THEN r.source ELSE 'void' END,
    w.bet_on, r.outcome, r.shoe
FROM ledger_wager w
JOIN ledger_round r ON r.entry_id = w.round_id AND r.entry_id BETWEEN %(first_entry)s AND %(last_entry)s
JOIN (SELECT v.id, p.name, p.game FROM games_paytableversion v JOIN games_paytable p ON p.id = v.paytable_id) v
    ON v.id = r.version_id
WHERE w.entry_id BETWEEN %(first_entry)s AND %(last_entry)s
    AND (r.played_on BETWEEN %(first)s AND %(last)s) IS TRUE -- not by its index, which has every table's rounds
    AND r.table_id = %(table)s AND %(game)s IN ('', v.game)
ORDER BY w.entry_id, w.seat, w.wager, w.bet_on
"""


def totals_in(filters: Filters) -> QuerySet[DayTotal]:
    return filters.narrow(day_totals(filters.period), game=_GAME)


def hold_rows(filters: Filters) -> Iterator[Row]:
    for table, version, hold, all_bets in holds(totals_in(filters)):
        tally = hold.tally
        yield (
            *(table.code, version.terms.name, version.number, hold.wager, tally.hands, tally.staked, tally.win),
            *(hold.theoretical, hold.decisions, tally.payout_errors, hold.luck),
            *(hold.hold, hold.edge, hold.probability, hold.verdict, *hold.textbook_band, tally.unseen_folds),
            "Too little play to judge" if hold.is_thin else "",
            *(all_bets and all_bets.probability, hold.analyst.engine.edge_basis.capitalize()),
        )


def wager_queries(filters: Filters) -> Iterator[dict[str, object]]:
    books = Book.objects.filter(table__code=filters.table) if filters.table else Book.objects.all()
    chosen = {"first": filters.first, "last": filters.last, "game": filters.game}
    for table, code, (first_entry, last_entry) in play_within(filters.period, books):
        yield {"table": table, "code": code, "first_entry": first_entry, "last_entry": last_entry, **chosen}


def wager_rows(filters: Filters) -> Iterator[Row]:
    for parameters in wager_queries(filters):
        for rows in sql.stream(WAGERS_QUERY, parameters):
            yield from rows


def wager_count(filters: Filters) -> int:
    totals = totals_in(filters).values_list("wagers", flat=True)
    return sum(tally.get("hands", 0) for wagers in totals for tally in wagers.values())


def large_payout_rows(filters: Filters) -> Iterator[Row]:
    large = LargePayout.objects.over_the_cap().filter(round__played_on__range=filters.period.days)
    payouts = filters.narrow(large, "round__table__", f"round__{_GAME}")
    payouts = payouts.select_related("round__entry", "round__table", "approval__decided_by")
    for payout in payouts.prefetch_related("round__voids").order_by("round__played_at", "id").iterator(chunk_size=1000):
        round, approval = payout.round, payout.approval
        hand = next(hand for hand in round_in(round.entry.line).deal.hands if hand.seat == payout.seat)
        is_void = payout.state != "refused" and any(void.seat == payout.seat for void in round.voids.all())
        decided_by = approval.decided_by.username if approval and approval.decided_by else ""
        yield (
            *(round.table.code, round.reference, payout.seat, round.played_at, payout.player, round.dealer),
            *(" ".join(hand.cards), round.house_cards, payout.amount, payout.clipped),
            "void" if is_void else payout.state,
            *((decided_by, approval.decided_at, approval.reason) if approval else ("", None, "")),
            round.outcome,
        )


HOLD = Report(
    "hold",
    "Hold against edge",
    "Each table's win, split into its parts, and the chance that fair play gives such luck.",
    [
        *text("table", "paytable"),
        Column("version", Kind.COUNT),
        *codes("wager"),
        Column("hands", Kind.COUNT),  # no total, as a hand with a side bet is in two rows
        *money("staked", "win", "theoretical", "decisions", "payout_errors", "luck"),
        *of_kind(Kind.FRACTION, "hold", "edge"),
        Column("probability", Kind.PROBABILITY),
        *codes("verdict"),
        *of_kind(Kind.FRACTION, "textbook_low", "textbook_high"),
        Column("unseen_folds", Kind.COUNT),
        Column("note"),
        Column("all_bets_probability", Kind.PROBABILITY),
        EDGE_BASIS,
    ],
    hold_rows,
    details=(
        *("version", "theoretical", "decisions", "payout_errors", "luck"),
        *("textbook_low", "textbook_high", "unseen_folds", "note", "all_bets_probability", "edge_basis"),
    ),
)
WAGERS = Report(
    "wagers",
    "Wagers",
    "Every wager. A void is a further row with the amounts reversed.",
    [
        *text("table", "round"),
        Column("seat", Kind.COUNT),
        *codes("wager"),
        *money("stake", "net"),
        *text("cards", "house_cards"),
        *money("overpaid"),
        Column("played_at", Kind.TIME),
        Column("gaming_day", Kind.DAY),
        *text("paytable", "player", "dealer"),
        *codes("source", "bet_on"),
        *text("outcome", "shoe"),
    ],
    wager_rows,
    wager_count,
    details=("round", "gaming_day", "paytable", "player", "dealer", "source", "bet_on", "outcome", "shoe"),
)
LARGE_PAYOUTS = Report(
    "large-payouts",
    "Large payouts",
    "Each payout over the cap: its cards, what was clipped, and who released it.",
    [
        *text("table", "round"),
        Column("seat", Kind.COUNT),
        Column("played_at", Kind.TIME),
        *text("player", "dealer", "cards", "house_cards"),
        *money("amount", "clipped"),
        *codes("state"),
        Column("decided_by"),
        Column("decided_at", Kind.TIME),
        *text("reason", "outcome"),
    ],
    large_payout_rows,
    details=("round", "dealer", "house_cards", "decided_by", "decided_at", "reason", "outcome"),
)
