"""The money-laundering rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

from django.db.models import Q, Sum

from casino.days.calendar import ONE_DAY
from casino.money import Pence
from casino.sql import total
from ledger.models import Attempt, Book, Exchange, Wager
from ledger.players.gate import ID_NEEDED
from ledger.players.meeting import player_for
from reports.compliance.leads import Lead, Review
from reports.models import Case
from reports.players.visits import Visit

Way = Exchange.Way
WEEK = timedelta(days=6)  # from its first day to its last
NEAR_DAYS = 3


def threshold(review: Review) -> Iterator[Lead]:
    money, limit = review.casino.money, review.casino.id_threshold
    for attempt in Attempt.objects.filter(code=ID_NEEDED, day__gte=review.since).order_by("pk"):
        reason = f"Was refused {money(attempt.amount or 0)} as {attempt.what}, until their identity is checked."
        cause = "" if attempt.key else f"{attempt.what} {attempt.amount}"
        yield Lead(Case.Kind.THRESHOLD, review.person(attempt.key), attempt.day, reason, attempt.amount, cause=cause)
    for one in review.sources.exchanges.filter(key="", amount__gte=limit).exclude(way=Way.CHIPS_OUT):
        reason = f"{one}: {money(one.amount)} in one sum, with no player named."
        yield Lead(Case.Kind.THRESHOLD, "", one.day, reason, one.amount, one.table_id, str(one.pk))
    reached = {place: amount for place, amount in _day_totals(review, review.since).items() if amount >= limit}
    verified = review.verified_on({person for person, _, _ in reached})
    for (person, day, way), amount in reached.items():
        if verified.get(person, date.max) > day + ONE_DAY:  # a gaming day runs into the next date
            reason = f"{Way(way).label}s came to {money(amount)} in the day, and no check of identity stands for it."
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
    least, judged = review.casino.little_play_from, defaultdict[tuple[str, date], list[Exchange]](list)
    for one in review.sources.exchanges.filter(way=Way.CASH_OUT, at__lte=review.rolled_up_to).order_by("at"):
        if one.key:
            judged[review.person(one.key), one.day].append(one)
        if one.table_id and one.amount >= least:
            yield from _on_the_machine(review, one)
    for (person, day), cash_outs in judged.items():
        if (cashed := sum(one.amount for one in cash_outs)) >= least and (person, day) in review.visits:
            yield from _in_the_visit(review, person, cash_outs[-1], cashed)


def _in_the_visit(review: Review, person: str, last: Exchange, cashed: Pence) -> Iterator[Lead]:
    """What they bought in since cashing out has yet to be played. With no buy-in, they came before the day began."""
    visit = Visit().add(review.visits[person, last.day])
    since = review.sources.of(player_for(person)).exchanges.filter(way=Way.BUY_IN, day=last.day, at__gt=last.at)
    visit.buy_ins -= total(since)
    if not visit.buy_ins and (before := review.visits.get((person, last.day - ONE_DAY))):
        visit.add(before)
    if reason := _judge(review, cashed, visit.buy_ins, visit.staked + visit.rated_stakes):
        estimate = " The stakes are partly an estimate." if visit.rated_stakes else ""
        yield Lead(Case.Kind.LITTLE_PLAY, person, last.day, reason + estimate, cashed)


def _judge(review: Review, cashed: Pence, put_in: Pence, staked: Pence) -> str:
    money = review.casino.money
    told = f"Cashed out {money(cashed)}, having put in {money(put_in)} and staked {money(staked)}."
    return told if 5 * staked < put_in else ""


def _on_the_machine(review: Review, cash_out: Exchange) -> Iterator[Lead]:
    """Where the money is not all one named player's: what was put in, and staked, since it was last emptied."""
    first = Book.objects.get(table=cash_out.table_id, kind=Book.Kind.TABLE).entry_id(0)
    before, person = Exchange.objects.within(first, cash_out.pk - 1), review.person(cash_out.key)
    emptied = before.filter(way=Way.CASH_OUT).order_by("-entry_id").values_list("pk", flat=True).first() or first
    put_in = dict(before.filter(pk__gt=emptied).values_list("key").annotate(Sum("amount")))
    if person and all(review.person(key) == person for key in put_in):
        return
    staked = total(Wager.objects.filter(entry__pk__range=(emptied, cash_out.pk)), "stake")
    if reason := _judge(review, cash_out.amount, sum(put_in.values()), staked):
        reason = f"{cash_out.table}: {reason}{' It was not all put in under their number.' * bool(person)}"
        about = cash_out.amount, cash_out.table_id, str(cash_out.pk)
        yield Lead(Case.Kind.LITTLE_PLAY, person, cash_out.day, reason, *about)


def _day_totals(review: Review, since: date) -> Counter[tuple[str, date, str]]:
    lately = Exchange.objects.standing().filter(Q(day__gte=since) | Q(key__in=review.newly_merged))
    named = lately.exclude(key="").exclude(way=Way.CHIPS_OUT)
    totals: Counter[tuple[str, date, str]] = Counter()
    for key, day, way, amount in named.values_list("key", "day", "way").annotate(Sum("amount")):
        totals[review.person(key), day, way] += amount
    return totals
