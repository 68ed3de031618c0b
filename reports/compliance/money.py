"""The money-laundering rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

from django.db.models import Sum

from casino.days.calendar import ONE_DAY
from casino.money import Pence
from ledger.models import Attempt, Book, Exchange, Wager
from ledger.players.gate import ID_NEEDED
from reports.compliance.leads import Lead, Review
from reports.models import Case

Way = Exchange.Way
WEEK = timedelta(days=6)  # from its first day to its last
NEAR_DAYS = 3


def threshold(review: Review) -> Iterator[Lead]:
    money, limit = review.casino.money, review.casino.id_threshold
    for attempt in Attempt.objects.filter(code=ID_NEEDED, day__gte=review.since).order_by("pk"):
        reason = f"Was refused {attempt.what} of {money(attempt.amount or 0)}, until their identity is checked."
        cause = "" if attempt.key else f"{attempt.what} {attempt.amount}"
        yield Lead(Case.Kind.THRESHOLD, review.person(attempt.key), attempt.day, reason, attempt.amount, cause=cause)
    for one in review.sources.exchanges.filter(key="", amount__gte=limit).exclude(way=Way.CHIPS_OUT):
        reason = f"{one}: {money(one.amount)} in one sum, with no player named."
        yield Lead(Case.Kind.THRESHOLD, "", one.day, reason, one.amount, one.table_id, str(one.pk))
    reached = {place: amount for place, amount in _day_totals(review, review.since).items() if amount >= limit}
    verified = review.verified_on({person for person, _, _ in reached})
    for (person, day, way), amount in reached.items():
        if verified.get(person, date.max) > day + ONE_DAY:  # a gaming day runs into the next date
            reason = f"{Way(way).label}s came to {money(amount)} in the day, with no check of identity."
            yield Lead(Case.Kind.THRESHOLD, person, day, reason, amount)


def structuring(review: Review) -> Iterator[Lead]:
    money, limit = review.casino.money, review.casino.id_threshold
    near: defaultdict[str, dict[date, Pence]] = defaultdict(dict)
    for (person, day, _), amount in _day_totals(review, review.since - WEEK).items():
        if 9 * limit <= 10 * amount < 10 * limit:
            near[person][day] = max(amount, near[person].get(day, 0))
    for person, amounts in ((person, amounts) for person, amounts in near.items() if len(amounts) >= NEAR_DAYS):
        cases = Case.objects.filter(kind=Case.Kind.STRUCTURING, player__person=person)
        dealt_with = max(cases.values_list("day", flat=True), default=date.min)
        for last in sorted(amounts):
            week = sorted(day for day in amounts if last - WEEK <= day <= last and day > dealt_with)
            if len(week) >= NEAR_DAYS:
                told = ", ".join(f"{money(amounts[day])} on {day:%-d %b}" for day in week)
                reason = f"Came within a tenth of {money(limit)}, but never to it: {told}."
                yield Lead(Case.Kind.STRUCTURING, person, last, reason, sum(amounts[day] for day in week))
                dealt_with = last


def little_play(review: Review) -> Iterator[Lead]:
    """A cash-out is judged only once all the play before it has been rolled up."""
    least, judged = review.casino.little_play_from, Counter[tuple[str, date]]()
    for one in review.sources.exchanges.filter(way=Way.CASH_OUT, at__lte=review.rolled_up_to):
        if one.key:
            judged[review.person(one.key), one.day] += one.amount
        elif one.table_id and one.amount >= least and (reason := _judge(review, one.amount, *_on_the_machine(one))):
            yield Lead(
                Case.Kind.LITTLE_PLAY, "", one.day, f"{one.table}: {reason}", one.amount, one.table_id, str(one.pk)
            )
    for (person, day), cashed in judged.items():
        visit = review.visits.get((person, day)) if cashed >= least else None
        if visit and (reason := _judge(review, cashed, visit.buy_ins, visit.staked + visit.rated_stakes)):
            estimate = " The stakes are partly an estimate." if visit.rated_stakes else ""
            yield Lead(Case.Kind.LITTLE_PLAY, person, day, reason + estimate, cashed)


def _judge(review: Review, cashed: Pence, put_in: Pence, staked: Pence) -> str:
    money = review.casino.money
    told = f"Cashed out {money(cashed)}, having put in {money(put_in)} and staked {money(staked)}."
    return told if 5 * staked < put_in else ""


def _on_the_machine(cash_out: Exchange) -> tuple[Pence, Pence]:
    """With no name to go by: what was put in, and staked, since it was last emptied."""
    first = Book.objects.get(table=cash_out.table_id, kind=Book.Kind.TABLE).entry_id(0)
    before = Exchange.objects.within(first, cash_out.pk - 1)
    emptied = before.filter(way=Way.CASH_OUT).order_by("-entry_id").values_list("pk", flat=True).first() or first
    put_in = before.filter(pk__gt=emptied).aggregate(sum=Sum("amount", default=0))["sum"]
    bets = Wager.objects.filter(entry__pk__range=(emptied, cash_out.pk))
    return put_in, bets.aggregate(sum=Sum("stake", default=0))["sum"]


def _day_totals(review: Review, since: date) -> Counter[tuple[str, date, str]]:
    named = Exchange.objects.standing().filter(day__gte=since).exclude(key="").exclude(way=Way.CHIPS_OUT)
    totals: Counter[tuple[str, date, str]] = Counter()
    for key, day, way, amount in named.values_list("key", "day", "way").annotate(Sum("amount")):
        totals[review.person(key), day, way] += amount
    return totals
