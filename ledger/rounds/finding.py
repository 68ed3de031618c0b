"""Finding rounds, and what each has won now that voids are taken off."""

from datetime import date

from django.db.models import Case, Exists, Expression, F, Max, OuterRef, Q, QuerySet, Subquery, Sum, Value, When
from django.db.models.functions import Coalesce, Lower

from casino.fields import PenceField
from casino.wording import spellings
from ledger.models import Round, Void, Wager


def with_standing_win(rounds: QuerySet[Round]) -> QuerySet[Round]:
    """`standing_win` is null where every hand has been voided."""
    has_voids = Exists(Void.objects.filter(round=OuterRef("pk")))
    return rounds.annotate(
        has_voids=has_voids, standing_win=Case(When(has_voids, then=_won_on(Wager.objects.all())), default=F("win"))
    )


def naming(rounds: QuerySet[Round], name: str) -> QuerySet[Round]:
    """Those with this reference, dealer or player, in any case. `their_win` is what the house won from that player."""
    theirs, named = wagers_of(name), Round.objects.alias(name=Lower("dealer"))
    is_its, played = Q(reference__in=spellings(name)), Q(pk__in=theirs.values("round"))
    dealt = [Q(name=spelling) & ~Q(dealer="") for spelling in _lowered(name)]
    # Asked only for the kinds that match, and told their last day, PostgreSQL does not walk back through every round.
    matches = {
        is_its: max(named.filter(is_its).values_list("played_on", flat=True), default=None),
        played: _last_day(named.filter(played)) if is_a_player(name) else None,
        **{match: _last_day(named.filter(match)) for match in dealt},
    }
    last_days = {match: day for match, day in matches.items() if day}
    if not last_days:
        return rounds.none().annotate(their_win=Value(0))
    found = rounds.alias(name=Lower("dealer")).filter(Q(*last_days, _connector=Q.OR))
    won = Coalesce(_won_on(theirs), 0, output_field=PenceField())
    their_win = Case(When(Exists(theirs.filter(entry=OuterRef("pk"))), then=won))
    return found.filter(played_on__lte=max(last_days.values())).annotate(their_win=their_win)


def wagers_of(player: str) -> QuerySet[Wager]:
    return Wager.objects.exclude(player="").alias(name=Lower("player")).filter(name__in=_lowered(player))


def is_a_player(name: str) -> bool:
    """Asked for any one row, PostgreSQL would read the table in the hope of meeting it soon."""
    return bool(name) and wagers_of(name).aggregate(last=Max("round"))["last"] is not None


def hand_is_void() -> Exists:
    """For any row that has a `round` and a `seat`."""
    return Exists(Void.objects.filter(round=OuterRef("round"), seat=OuterRef("seat")))


def _lowered(name: str) -> list[Expression]:
    return [Lower(Value(spelling)) for spelling in ([name] if name.isascii() else sorted(spellings(name)))]


def _last_day(rounds: QuerySet[Round]) -> date | None:
    last: date | None = rounds.aggregate(last=Max("played_on"))["last"]
    return last


def _won_on(wagers: QuerySet[Wager]) -> Subquery:
    standing = wagers.filter(~hand_is_void(), entry=OuterRef("pk")).order_by().values("entry")
    return Subquery(standing.annotate(win=-Sum(F("net") + F("overpaid"))).values("win"), output_field=PenceField())
