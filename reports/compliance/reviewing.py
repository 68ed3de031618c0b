"""Opening cases. Each run looks afresh at the last few days, so one that is lost or repeated changes nothing."""

from collections.abc import Callable, Iterable
from datetime import datetime

from django.db import transaction

from casino import sql
from casino.days.calendar import ONE_DAY
from casino.models import Casino, Pulse
from ledger.models import Player
from reports.compliance.barred import barred
from reports.compliance.leads import Lead, Review
from reports.compliance.money import little_play, structuring, threshold
from reports.compliance.safer_gambling import safer_gambling
from reports.models import Case, CaseNote

RULES: list[Callable[[Review], Iterable[Lead]]] = [little_play, threshold, structuring, barred, safer_gambling]
OVERTAKEN = "As the visit now stands, this no longer holds: "


@transaction.atomic
def review_visits(now: datetime) -> None:
    sql.lock(sql.Lock.CASES)
    casino, job = Casino.get(), Pulse.Job.REVIEW_VISITS
    last_ran = Pulse.objects.filter(job=job).values_list("at", flat=True).first() or now
    review = Review(casino, casino.calendar.day_of(min(last_ran, now)) - ONE_DAY, now)
    leads = [lead for rule in RULES for lead in rule(review)]
    _open(leads, now)
    _mark_overtaken(leads, review)
    Pulse.beat(job, now)


def _open(leads: list[Lead], now: datetime) -> None:
    """One for each kind, person and day. It follows the facts while it is open, and opens again if the sum doubles."""
    players = Player.objects.in_bulk({lead.key for lead in leads}, field_name="key")
    cases = Case.objects.filter(day__in={lead.day for lead in leads}).select_related("player")
    there = {(c.kind, c.day, c.player.person if c.player else c.cause): c for c in cases.select_for_update(of=["self"])}
    largest_last = sorted(leads, key=lambda lead: lead.amount or 0)
    for place, lead in {(lead.kind, lead.day, lead.key or lead.cause): lead for lead in largest_last}.items():
        facts = {"reason": lead.reason, "amount": lead.amount, "table_id": lead.table_id}
        if (case := there.get(place)) is None:
            about = {"kind": lead.kind, "day": lead.day, "cause": place[2], "player": players.get(lead.key)}
            Case.objects.bulk_create([Case(**about, **facts, opened_at=now)], ignore_conflicts=True)
        elif case.state != Case.State.CLOSED:
            if (case.reason, case.amount) != (lead.reason, lead.amount):
                Case.objects.filter(pk=case.pk).update(**facts)
        elif (lead.amount or 0) >= 2 * (case.amount or 0) and lead.amount:
            text = f"Opened again, as the sum has doubled. It was closed on this: {case.reason}"
            CaseNote.objects.create(case=case, who="Pitbook", at=now, text=text)
            Case.objects.filter(pk=case.pk).update(state=Case.State.OPEN, finding="", closed_at=None, **facts)


def _mark_overtaken(leads: list[Lead], review: Review) -> None:
    """As when a cash-out is taken back, or a rating corrected. It is still for the officer to close."""
    found = {(lead.kind, lead.day, lead.key) for lead in leads}
    kinds = Case.Kind.LITTLE_PLAY, Case.Kind.SAFER_GAMBLING
    cases = Case.objects.filter(kind__in=kinds, day__gt=review.since, closed_at=None).select_related("player")
    for case in cases.exclude(reason__startswith=OVERTAKEN):
        if case.player and (case.kind, case.day, case.player.person) not in found:
            Case.objects.filter(pk=case.pk).update(reason=OVERTAKEN + case.reason)
