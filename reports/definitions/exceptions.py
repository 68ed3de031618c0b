"""What was out of the ordinary, by the day on which it was booked."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import BigIntegerField, Exists, JSONField, OuterRef, QuerySet
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast

from casino.models import Approval, CapChange, Casino
from casino.wording import in_words
from games.models import PaytableVersion
from ledger.cage.first_count import FirstCountCorrection
from ledger.cage.taking_back import CageReversal
from ledger.cage.window import WriteOff
from ledger.chips import corrections
from ledger.chips.sessions import Opener
from ledger.chips.slips import SlipVoid
from ledger.history.undoing import IntakeReversal
from ledger.jackpots.changes import PoolAdjustment, PoolRetirement
from ledger.journal import events
from ledger.journal.accounts import is_won
from ledger.journal.models import booked_in
from ledger.machines.collecting import CollectionReversal
from ledger.machines.corrections import ReadingCorrection
from ledger.machines.readings import ReadingReversal
from ledger.models import Collection, Entry, Limit, PitNote, Reading, Reversal, Round, Session, Slip, Void
from ledger.rounds.leave import OutsideLimits
from reports.definitions.report import Column, Filters, Kind, Report, Row, codes, money, text

_CORRECTIONS = [
    *corrections.KINDS,
    *(each.kind for each in (CageReversal, FirstCountCorrection, WriteOff)),
    *(each.kind for each in (ReadingCorrection, ReadingReversal, CollectionReversal, IntakeReversal)),
]


def exception_rows(filters: Filters) -> list[Row]:
    casino = Casino.get()
    start, end = casino.booked_within(filters.period)
    approved = Approval.objects.filter(state=Approval.State.APPROVED, decided_at__gte=start, decided_at__lt=end)
    approved = approved.select_related("asked_by", "decided_by")
    found = [*_of_rounds(filters), *_of_approvals(filters, approved), *_of_set_up(filters, casino, start, end)]
    found += [*_of_withdrawals(filters, start, end), *_of_corrections(filters, approved), *_of_notes(filters)]
    return sorted(found, key=lambda row: row[0])


def _of_rounds(filters: Filters) -> Iterator[Row]:
    late = booked_in(filters.narrow(Round.objects.filter(source=Round.Source.LATE)), filters.period.days)
    for round in late.prefetch_related("entry"):
        if isinstance(event := (line := round.entry.parsed).event, events.RoundSettled):
            played = f"Played on {event.played_on}"
            yield line.at, "late_round", event.table, event.round, round.win, event.dealer, played
    for line in (entry.parsed for entry in _taking_back(filters, "misdeal", "void")):
        match event := line.event:
            case events.BetsReturned():
                yield line.at, "misdeal", event.table, event.round, None, line.by, event.reason
            case events.HandsVoided():
                win = -sum(amount for account, amount in line.postings.items() if is_won(account))
                seats = ", ".join(map(str, event.seats))
                yield line.at, "void", event.table, event.round, win, line.by, f"Seats {seats}: {event.reason}"


def _taking_back(filters: Filters, *kinds: str) -> QuerySet[Entry]:
    return filters.narrow(Entry.objects.filter(kind__in=kinds, booked_on__range=filters.period.days), "book__table__")


def _of_approvals(filters: Filters, approved: QuerySet[Approval]) -> Iterator[Row]:
    pools = list(filters.pools.values_list("code", flat=True))
    for approval in approved.filter(kind__in=(PoolAdjustment.kind, PoolRetirement.kind), terms__pool__in=pools):
        terms = approval.terms
        facts = "", terms["pool"], terms.get("amount"), _both(approval), terms["reason"]
        yield approval.decided_at, f"jackpot_{approval.kind}", *facts
    voided = filters.narrow(Slip.objects.filter(state=Slip.State.VOID)).select_related("table").in_bulk()
    for approval in approved.filter(kind=SlipVoid.kind):
        if slip := voided.get(approval.terms["serial"]):
            facts = slip.table.code, str(slip), slip.amount, _both(approval), approval.terms["reason"]
            yield approval.decided_at, "slip_void", *facts


def _of_corrections(filters: Filters, approved: QuerySet[Approval]) -> Iterator[Row]:
    """With openers' variances, and leave for bets outside the limits."""
    tables = dict(filters.tables.values_list("pk", "code"))
    for approval in approved.filter(kind=Opener.kind, terms__table__in=list(tables)):
        if variance := approval.terms.get("variance"):
            facts = tables[approval.terms["table"]], approval.title, variance, _both(approval), ""
            yield approval.decided_at, "opener_variance", *facts
    for approval in approved.filter(kind=OutsideLimits.kind, terms__table__in=list(tables)):
        terms = approval.terms
        yield (
            approval.decided_at,
            "leave",
            tables[terms["table"]],
            terms["round"],
            None,
            _both(approval),
            terms["reason"],
        )
    for approval in approved.filter(kind__in=_CORRECTIONS) | _corrections_of_its_days(filters):
        terms = approval.terms
        table = Void.objects.get(pk=terms["void"]).round.table_id if terms.get("void") else terms.get("table")
        if table in tables or not filters.is_narrowed:
            facts = tables.get(table, ""), approval.title, terms.get("amount"), _both(approval), terms["reason"]
            yield approval.decided_at, approval.kind, *facts


def _corrections_of_its_days(filters: Filters) -> QuerySet[Approval]:
    """Whenever they were made, since they change those days' figures."""
    days = {"gaming_day__range": filters.period.days}
    corrected = Approval.objects.filter(state=Approval.State.APPROVED, kind__in=_CORRECTIONS)
    return corrected.filter(
        Exists(Session.objects.filter(pk=_term("session"), **days))
        | Exists(Collection.objects.filter(pk=_term("collection"), **days))
        | Exists(Reading.objects.filter(pk=_term("entry"), **days))
    )


def _term(name: str) -> Cast:
    return Cast(KeyTextTransform(name, Cast(OuterRef("terms"), JSONField())), BigIntegerField())


def _of_notes(filters: Filters) -> Iterator[Row]:
    reversals = _taking_back(filters, "reversal").in_bulk()
    struck = Reversal.objects.filter(by_entry__in=reversals).values_list("entry", "by_entry")
    lines = {entry: reversals[by_entry].parsed for entry, by_entry in struck}
    for note in PitNote.objects.filter(entry__in=lines).select_related("session__table"):
        line, amount = lines[note.entry_id], None if note.what == PitNote.What.HEADCOUNT else note.amount
        if isinstance(line.event, events.Reversed):
            facts = note.session.table.code, note.get_what_display(), amount, line.by, line.event.reason
            yield line.at, "note_struck_out", *facts


def _of_set_up(filters: Filters, casino: Casino, start: datetime, end: datetime) -> Iterator[Row]:
    for limit in filters.narrow(Limit.objects.filter(set_at__gte=start, set_at__lt=end)).select_related("table"):
        starts = max(limit.starts_at, limit.set_at).astimezone(casino.calendar.zone)
        change = f"{casino.money(limit.minimum)} to {casino.money(limit.maximum)} from {starts:%Y-%m-%d %H:%M}"
        yield limit.set_at, "limits", limit.table.code, in_words(limit.wager), None, limit.set_by, change
    for version in _versions(filters).filter(approved_at__gte=start, approved_at__lt=end).select_related("approved_by"):
        if version.approved_by and version.approved_at and version.in_force_from:
            starts = max(version.in_force_from, version.approved_at).astimezone(casino.calendar.zone)
            change = f"In force from {starts:%Y-%m-%d %H:%M}"
            yield version.approved_at, "paytable", "", str(version), None, version.approved_by.username, change
    for cap in CapChange.objects.filter(at__gte=start, at__lt=end):
        yield cap.at, "cap", "", "The cap", cap.cap, cap.by, f"It was {casino.money(cap.was)}"


def _of_withdrawals(filters: Filters, start: datetime, end: datetime) -> Iterator[Row]:
    then = {"withdrawn_at__gte": start, "withdrawn_at__lt": end}
    for limit in filters.narrow(Limit.objects.filter(**then)).select_related("table"):
        facts = limit.table.code, in_words(limit.wager), None, limit.withdrawn_by, limit.withdrawn_because
        yield limit.withdrawn_at, "limits_withdrawn", *facts
    for version in _versions(filters).filter(**then):
        facts = "", str(version), None, version.withdrawn_by, version.withdrawn_because
        yield version.withdrawn_at, "paytable_withdrawn", *facts


def _versions(filters: Filters) -> QuerySet[PaytableVersion]:
    versions = PaytableVersion.objects.all()
    return versions.filter(paytable__tables__in=filters.tables).distinct() if filters.is_narrowed else versions


def _both(approval: Approval) -> str:
    return ", ".join(staff.username for staff in (approval.asked_by, approval.decided_by) if staff)


EXCEPTIONS = Report(
    "exceptions",
    "Exceptions",
    "Voids, late entries, corrections, write-offs, changes of limits, paytables and the cap, and withdrawals.",
    [
        Column("at", Kind.TIME),
        *codes("kind"),
        *text("table", "subject"),
        *money("amount", summed=False),
        *text("by", "detail"),
    ],
    exception_rows,
)
