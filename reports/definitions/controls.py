"""Reports on how the floor was controlled."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db.models import Max, QuerySet
from django_otp.plugins.otp_totp.models import TOTPDevice

from casino.models import Approval, Casino, Staff, TrailEntry
from casino.staff import trail
from casino.wording import in_words
from games.models import PaytableVersion
from ledger.journal import events
from ledger.models import Entry, Limit, Pool, Round, Slip, Terminal, Void
from reports.definitions.report import Column, Filters, Kind, Report, Row, money, of_kind, text
from reports.models import Flag, Note


def flags_in(filters: Filters) -> QuerySet[Flag]:
    return filters.narrow(Flag.objects.filter(first_day__lte=filters.last, last_day__gte=filters.first))


def flag_rows(filters: Filters) -> Iterator[Row]:
    notes = defaultdict(list)
    for flag_id, who, words in Note.objects.filter(flag__in=flags_in(filters)).values_list("flag", "who", "text"):
        notes[flag_id].append(f"{who}: {words}")
    columns = ("kind", "table__code", "round__reference", "seat", "player", "amount", "state", "reason", "dealer")
    rows = flags_in(filters).order_by("id").values_list("id", *columns, "raised_at", "owner__username", "finding")
    for flag_id, *row in rows.iterator():
        yield *row, " / ".join(notes[flag_id])


def exception_rows(filters: Filters) -> list[Row]:
    casino = Casino.get()
    start, end = filters.period.moments(casino.calendar)
    found = [*_of_rounds(filters), *_of_pools(filters), *_of_set_up(filters, casino, start, end)]
    return sorted(found, key=lambda row: row[0])


def _of_rounds(filters: Filters) -> Iterator[Row]:
    days = filters.period.days
    unusual = filters.narrow(Round.objects.filter(source__in=("late", "misdeal"), entry__booked_on__range=days))
    for round in unusual.select_related("entry"):
        line = round.entry.parsed
        match event := line.event:
            case events.BetsReturned():
                yield line.at, "misdeal", event.table, event.round, None, line.by, event.reason
            case events.RoundSettled():
                played = f"Played on {event.played_on}"
                yield line.at, "late_round", event.table, event.round, round.win, event.dealer, played
    voids = filters.narrow(Void.objects.filter(entry__booked_on__range=days), "round__table__")
    for entry in Entry.objects.filter(pk__in=voids.values("entry")):
        line = entry.parsed
        if isinstance(void := line.event, events.HandsVoided):
            win = -sum(amount for account, amount in line.postings.items() if account.startswith(("win:", "payout_")))
            seats = ", ".join(map(str, void.seats))
            yield line.at, "void", void.table, void.round, win, line.by, f"Seats {seats}: {void.reason}"


def _of_pools(filters: Filters) -> Iterator[Row]:
    pools = Pool.objects.filter(tables__in=filters.tables) if filters.is_narrowed else Pool.objects.all()
    decided = Approval.objects.filter(kind__in=("adjustment", "retirement"), state=Approval.State.APPROVED)
    decided = decided.filter(terms__pool__in=list(pools.values_list("code", flat=True)))
    for approval in _decided_in(decided, filters):
        terms = approval.terms
        facts = terms["pool"], terms.get("amount"), _both(approval), terms["reason"]
        yield approval.decided_at, f"jackpot_{approval.kind}", "", *facts


def _of_set_up(filters: Filters, casino: Casino, start: datetime, end: datetime) -> Iterator[Row]:
    voided = {slip.serial: slip for slip in filters.narrow(Slip.objects.filter(state="void")).select_related("table")}
    for approval in _decided_in(Approval.objects.filter(kind="slip_void", state=Approval.State.APPROVED), filters):
        if slip := voided.get(approval.terms["serial"]):
            facts = slip.table.code, str(slip), slip.amount, _both(approval), approval.terms["reason"]
            yield approval.decided_at, "slip_void", *facts
    for limit in filters.narrow(Limit.objects.filter(set_at__gte=start, set_at__lt=end)).select_related("table"):
        starts = max(limit.starts_at, limit.set_at).astimezone(casino.calendar.zone)
        change = f"{casino.money(limit.minimum)} to {casino.money(limit.maximum)} from {starts:%Y-%m-%d %H:%M}"
        yield limit.set_at, "limits", limit.table.code, in_words(limit.wager), None, limit.set_by, change
    versions = PaytableVersion.objects.filter(approved_at__gte=start, approved_at__lt=end).select_related("approved_by")
    for version in versions.filter(paytable__tables__in=filters.tables).distinct() if filters.is_narrowed else versions:
        if version.approved_by and version.approved_at and version.in_force_from:
            starts = max(version.in_force_from, version.approved_at).astimezone(casino.calendar.zone)
            change = f"In force from {starts:%Y-%m-%d %H:%M}"
            yield version.approved_at, "paytable", "", str(version), None, version.approved_by.username, change


def _decided_in(approvals: QuerySet[Approval], filters: Filters) -> QuerySet[Approval]:
    start, end = filters.period.moments(Casino.get().calendar)
    return approvals.filter(decided_at__gte=start, decided_at__lt=end).select_related("asked_by", "decided_by")


def _both(approval: Approval) -> str:
    return ", ".join(staff.username for staff in (approval.asked_by, approval.decided_by) if staff)


def access_rows(filters: Filters) -> Iterator[Row]:
    if not filters.is_narrowed:
        yield from _staff_rows()
    terminals = filters.narrow(Terminal.objects.all())
    for name, table, revoked_at, seen in terminals.values_list("name", "table__code", "revoked_at", "traffic__since"):
        yield "terminal", name, "", "", table, "revoked" if revoked_at else "active", "token", seen


def _staff_rows() -> Iterator[Row]:
    sign_ins = TrailEntry.objects.filter(action__in=(trail.SIGNED_IN, trail.DEALER_SIGNED_IN)).order_by()
    last: dict[str, Any] = dict(sign_ins.values_list("who").annotate(Max("at")))
    with_totp = set(TOTPDevice.objects.filter(confirmed=True).values_list("user", flat=True))
    for staff in Staff.objects.all():
        keys = {"password": True, "authenticator": staff.pk in with_totp, "token": staff.token_digest}
        held, state = ", ".join(key for key in keys if keys[key]), "active" if staff.is_active else "inactive"
        name = staff.username
        yield "staff", name, staff.get_full_name(), staff.role_names, "", state, held, last.get(name)


FLAGS = Report(
    "flags",
    "Flags",
    "Each flag, with its investigation.",
    [
        *text("kind", "table", "round"),
        Column("seat", Kind.COUNT),
        Column("player"),
        *money("amount", summed=False),
        *text("state", "reason", "dealer"),
        Column("raised_at", Kind.TIME),
        *text("owner", "finding", "notes"),
    ],
    flag_rows,
    lambda filters: flags_in(filters).count(),
)
EXCEPTIONS = Report(
    "exceptions",
    "Exceptions",
    "Voids, late entries, adjustments, and changes of limits and paytables.",
    [Column("at", Kind.TIME), *text("kind", "table", "subject"), *money("amount", summed=False), *text("by", "detail")],
    exception_rows,
)
ACCESS = Report(
    "access",
    "Access",
    "Staff, roles and terminals as they stand now, with each one's last sign-in.",
    [
        *text("kind", "name", "full_name", "roles", "table", "state", "signs_in_with"),
        *of_kind(Kind.TIME, "last_sign_in"),
    ],
    access_rows,
)
