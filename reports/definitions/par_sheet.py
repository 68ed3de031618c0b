"""Each paytable version's pays, probabilities and returns."""

from collections.abc import Iterator
from itertools import groupby

from casino.models import Casino
from games.catalogue import analyst_for
from games.models import PaytableVersion
from games.paytables.review import edges
from reports.definitions.report import EDGE_BASIS, Column, Filters, Kind, Report, Row, codes, money, of_kind, text


def par_sheet_rows(filters: Filters) -> Iterator[Row]:
    for version in _in_force_during(filters):
        analyst = analyst_for(version.terms)
        for edge in edges(version.terms):
            odds = analyst.odds(edge.wager, edge.stake)
            for label, net, ways in odds.best_first:
                chance = ways / odds.ways
                yield (
                    *(version.terms.name, version.number, edge.wager, edge.stake, label, net),
                    *(chance, chance * net / edge.stake, float(edge.edge), edge.standard_deviation),
                    edge.basis.capitalize(),
                )


def rule_effect_rows(filters: Filters) -> Iterator[Row]:
    for version in _in_force_during(filters):
        analyst = analyst_for(version.terms)
        for effect in analyst.rule_effects():
            yield (
                *(version.terms.name, version.number, effect.rule, *effect.settings_in_words, effect.adds),
                analyst.engine.edge_basis.capitalize(),
            )


def best_play_rows(filters: Filters) -> Iterator[Row]:
    for version in _in_force_during(filters):
        if (chart := analyst_for(version.terms).chart()) is None:
            continue
        for hand, plays in chart.rows.items():
            for play, run in groupby(zip(chart.columns, plays, strict=True), key=lambda pair: pair[1]):
                against = " ".join(column for column, _ in run)
                note = "Some cards that make this total play otherwise" * play.endswith("*")
                yield version.terms.name, version.number, hand, against, chart.key[play.rstrip("*")].capitalize(), note


def _in_force_during(filters: Filters) -> Iterator[PaytableVersion]:
    start, end = filters.period.moments(Casino.get().calendar)
    versions = (
        PaytableVersion.objects.standing().filter(in_force_from__lt=end).order_by("paytable__name", "in_force_from")
    )
    for _, grouped in groupby(
        filters.narrow(versions, "paytable__tables__", "paytable__game"), lambda v: v.paytable_id
    ):
        its_versions = list(grouped)
        begun = sum(version.in_force_from <= start for version in its_versions)
        yield from its_versions[max(0, begun - 1) :]


PAR_SHEET = Report(
    "par-sheet",
    "Par sheet",
    "Each line's pay, probability and return under best play. A wager's returns add up to minus its edge.",
    [
        Column("paytable"),
        Column("version", Kind.COUNT),
        *codes("wager"),
        *money("stake", summed=False),
        Column("line"),
        *money("pay", summed=False),
        Column("probability", Kind.PROBABILITY),
        *of_kind(Kind.FRACTION, "return", "edge"),
        Column("standard_deviation", Kind.NUMBER),
        EDGE_BASIS,
    ],
    par_sheet_rows,
    details=("edge_basis",),
)
RULE_EFFECTS = Report(
    "rule-effects",
    "Par sheet: rules",
    "What each of blackjack's rules adds to the edge of the standard game, taken in order.",
    [
        Column("paytable"),
        Column("version", Kind.COUNT),
        *codes("rule"),
        *text("setting", "standard"),
        Column("adds", Kind.FRACTION),
        EDGE_BASIS,
    ],
    rule_effect_rows,
    is_filed=False,
)
BEST_PLAY = Report(
    "best-play",
    "Par sheet: best play",
    "The best move with each first two cards in blackjack, against each up card.",
    [Column("paytable"), Column("version", Kind.COUNT), *text("hand", "against", "play", "note")],
    best_play_rows,
    is_filed=False,
)
