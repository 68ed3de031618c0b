"""Signs that a visit is doing harm. The pit is told of these, and of nothing else that is here."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from statistics import median_low

from casino.money import Pence
from ledger.models import Alert, Exchange, KeptAs
from ledger.players.meeting import player_for
from ledger.players.talks import unanswered
from reports.compliance.leads import Lead, Review
from reports.models import Case, PlayerDay
from reports.players.visits import Visit
from reports.rollups.players import BETS_KEPT

STEEP = 4  # times the first bets
LOSING = 4  # from this part of a large loss


def safer_gambling(review: Review) -> Iterator[Lead]:
    plays: defaultdict[tuple[str, date], list[PlayerDay]] = defaultdict(list)
    for play in review.sources.play.exclude(key="").defer("spells").order_by("first_at"):
        plays[review.person(play.key), play.day].append(play)
    _withdraw_wrong_times(review)
    at_counted = _left_at_counted_tables(review)
    for place, visit in review.visits.items():
        if signs := dict(_signs(review, visit, plays[place], max(0, at_counted[place]))):
            table_id = _last_table(review, *place, plays[place])
            about = {"player": player_for(place[0]), "day": place[1], "table_id": table_id, "at": review.now}
            told = set(Alert.objects.filter(player__person=place[0], day=place[1]).values_list("cause", flat=True))
            Alert.objects.bulk_create(
                Alert(**about, cause=cause, reason=signs[cause]) for cause in signs if cause not in told
            )
            loss = visit.win + max(0, at_counted[place])
            yield Lead(Case.Kind.SAFER_GAMBLING, *place, " ".join(signs.values()), max(0, loss) or None, table_id)


def _signs(review: Review, visit: Visit, plays: list[PlayerDay], unseen: Pence) -> Iterator[tuple[str, str]]:
    casino, money = review.casino, review.casino.money
    if (time := visit.time + visit.rated_time) >= timedelta(hours=casino.long_visit):
        yield "time", f"Has played for {time // timedelta(hours=1)} hours or more."
    if (loss := visit.win + unseen) >= casino.large_loss:
        yield "loss", f"May have lost {money(loss)}, going by their buy-ins." if unseen else f"Has lost {money(loss)}."
    if visit.hands >= 2 * BETS_KEPT and LOSING * visit.win >= casino.large_loss:
        latest_first = sorted(plays, key=lambda play: play.last_at, reverse=True)
        first = median_low([bet for play in plays for bet in play.first_bets][:BETS_KEPT] or [0])
        last = median_low([bet for play in latest_first for bet in play.last_bets][:BETS_KEPT] or [0])
        if last >= STEEP * first > 0:
            yield "stakes", f"Their bets have climbed from {money(first)} to {money(last)}, while losing."


def _withdraw_wrong_times(review: Review) -> None:
    """A loss that is won back still happened. Time falls only when a rating that was left running is corrected."""
    for alert in unanswered().filter(cause="time", day__gte=review.since):
        visit = review.visits.get((alert.player.person, alert.day), Visit())
        if visit.time + visit.rated_time < timedelta(hours=review.casino.long_visit):
            alert.delete()


def _left_at_counted_tables(review: Review) -> Counter[tuple[str, date]]:
    """Nothing else says what a player has lost there."""
    left: Counter[tuple[str, date]] = Counter()
    for one in review.sources.exchanges.exclude(key="").filter(table__kept_as=KeptAs.COUNTED):
        left[review.person(one.key), one.day] += one.amount if one.way == Exchange.Way.BUY_IN else -one.amount
    return left


def _last_table(review: Review, person: str, day: date, plays: list[PlayerDay]) -> int | None:
    theirs = review.sources.of(player_for(person))
    seen = [(play.last_at, play.table_id) for play in plays]
    seen += theirs.exchanges.filter(day=day).exclude(table=None).values_list("at", "table")
    seen += ((each.ended_at or review.now, each.table_id) for each in theirs.ratings.filter(day=day))
    return max(seen)[1] if seen else None
