"""A visit is one player's gaming day. What was recorded is exact, and is never added to what was estimated."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any

from django.contrib.postgres.aggregates import BitOr
from django.db.models import Func, IntegerField, QuerySet, Sum

from casino.money import Pence
from ledger.models import Exchange, Player, Rating
from ledger.players.ratings import standing_ratings
from reports.models import PlayerDay
from reports.rollups.players import SPELL
from reports.statistics.tally import in_pence

_EXACT = ("hands", "laid", "staked", "win", "payout_errors", "theoretical", "decisions")


@dataclass
class Visit:
    """Or the sum of several. All is from the house's side."""

    hands: int = 0
    laid: Pence = 0
    staked: Pence = 0
    win: Pence = 0
    payout_errors: Pence = 0
    fine_theoretical: int = 0
    fine_decisions: int = 0
    time: timedelta = timedelta()
    buy_ins: Pence = 0
    cash_outs: Pence = 0
    chips_out: Pence = 0
    rated_time: timedelta = timedelta()
    rated_stakes: Pence = 0
    rated_theoretical: Pence = 0
    days: set[date] = field(default_factory=set)

    def add(self, other: "Visit") -> "Visit":
        for name, value in vars(other).items():
            if name != "days":
                vars(self)[name] += value
        self.days |= other.days
        return self

    @property
    def theoretical(self) -> Pence:
        return in_pence(self.fine_theoretical)

    @property
    def decisions(self) -> Pence:
        return in_pence(self.fine_decisions)

    @property
    def luck(self) -> Pence:
        return self.win - self.theoretical - self.decisions - self.payout_errors

    @property
    def average_bet(self) -> Pence | None:
        return self.laid // self.hands if self.hands else None


@dataclass(frozen=True)
class Sources:
    """The rows that visits are made from, narrowed as the reader wants."""

    play: QuerySet[PlayerDay]
    exchanges: QuerySet[Exchange]
    ratings: QuerySet[Rating]

    @classmethod
    def within(cls, first: date = date.min, last: date = date.max) -> "Sources":
        everything = PlayerDay.objects.all(), Exchange.objects.standing(), standing_ratings()
        play, exchanges, ratings = (rows.filter(day__range=(first, last)) for rows in everything)
        return cls(play, exchanges, ratings)  # type: ignore[arg-type]

    def of(self, player: Player) -> "Sources":
        keys = player.keys
        theirs = self.ratings.filter(player__in=player.records)
        return Sources(self.play.filter(key__in=keys), self.exchanges.filter(key__in=keys), theirs)


def visits_in(sources: Sources, now: datetime) -> dict[tuple[str, date], Visit]:
    """By the key of each person's main record, and the day."""
    merged = merged_keys()
    visits: defaultdict[tuple[str, date], Visit] = defaultdict(Visit)

    def add(key: str, day: date, **figures: Any) -> None:
        if (place := (merged.get(key, key), day)) in visits:
            visits[place].add(Visit(**figures))
        else:
            visits[place] = Visit(**figures, days={day})

    spells = Func(BitOr("spells"), function="bit_count", output_field=IntegerField())
    sums = {f"all_{name}": Sum(name) for name in _EXACT}
    names = (*_EXACT[:5], "fine_theoretical", "fine_decisions")
    for key, day, *exact, played in (
        sources.play.values_list("key", "day").annotate(**sums, played=spells).iterator(5000)
    ):
        add(key, day, **dict(zip(names, map(int, exact), strict=True)), time=played * SPELL)
    ways = {"buy_in": "buy_ins", "cash_out": "cash_outs", "chips_out": "chips_out"}
    for key, day, way, amount in sources.exchanges.values_list("key", "day", "way").annotate(Sum("amount")):
        add(key, day, **{ways[way]: amount})
    for rating in sources.ratings.select_related("player"):
        estimates = {"rated_stakes": rating.staked(now), "rated_theoretical": rating.theoretical(now)}
        add(rating.player.key, rating.day, rated_time=rating.time(now), **estimates)
    return visits


def visits_of(player: Player, now: datetime) -> dict[date, Visit]:
    """From the latest."""
    visits = visits_in(Sources.within().of(player), now)
    return {day: visits[key, day] for key, day in sorted(visits, key=lambda place: place[1], reverse=True)}


def total_of(visits: Mapping[Any, Visit]) -> Visit:
    total = Visit()
    for visit in visits.values():
        total.add(visit)
    return total


def merged_keys() -> dict[str, str]:
    return dict(Player.objects.merged().values_list("key", "person"))


def biggest(day: date, most: int = 5) -> tuple[list[tuple[Player, Pence]], ...]:
    """The day's winners and its losers, by recorded play, each with how much."""
    merged, wins = merged_keys(), defaultdict[str, int](int)
    for key, win in PlayerDay.objects.filter(day=day).exclude(key="").values_list("key").annotate(Sum("win")):
        wins[merged.get(key, key)] += win
    ranked = sorted(wins, key=lambda key: (wins[key], key))
    ends = [key for key in ranked[:most] if wins[key] < 0], [key for key in ranked[: -most - 1 : -1] if wins[key] > 0]
    players = Player.objects.in_bulk([*ends[0], *ends[1]], field_name="key")
    return tuple([(players[key], abs(wins[key])) for key in keys] for keys in ends)
