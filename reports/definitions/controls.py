"""Reports on how the floor was controlled."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Max, QuerySet
from django_otp.plugins.otp_totp.models import TOTPDevice

from casino.models import Badge, Staff
from ledger.models import Stint, Table, Terminal
from reports.definitions.report import Column, Filters, Kind, Report, Row, codes, money, of_kind, text
from reports.models import Flag, Note


def flags_in(filters: Filters) -> QuerySet[Flag]:
    flags = Flag.objects.covering(filters.first, filters.last)
    return flags.at(list(filters.tables.values_list("pk", flat=True))) if filters.is_narrowed else flags


def flag_rows(filters: Filters) -> Iterator[Row]:
    notes = defaultdict(list)
    for flag_id, who, words in Note.objects.filter(flag__in=flags_in(filters)).values_list("flag", "who", "text"):
        notes[flag_id].append(f"{who}: {words}")
    code_of = dict(Table.objects.values_list("pk", "code"))
    columns = ("kind", "table__code", "round__reference", "seat", "player", "amount", "state", "reason", "dealer")
    rows = (
        flags_in(filters)
        .order_by("id")
        .values_list("id", "first_day", "last_day", "tables", *columns, "raised_at", "owner__username", "finding")
    )
    for flag_id, first_day, last_day, tables, *row in rows.iterator():
        yield (
            *row,
            " / ".join(notes[flag_id]),
            flag_id,
            first_day,
            last_day,
            ", ".join(sorted(map(code_of.__getitem__, tables))),
        )


def access_rows(filters: Filters) -> Iterator[Row]:
    if not filters.is_narrowed:
        yield from _staff_rows()
    terminals = filters.narrow(Terminal.objects.all())
    for name, table, revoked_at, seen in terminals.values_list("name", "table__code", "revoked_at", "traffic__since"):
        yield "terminal", name, "", "", table, "revoked" if revoked_at else "active", "token", seen


def _staff_rows() -> Iterator[Row]:
    at_a_table: dict[int, Any] = dict(Stint.objects.order_by().values_list("dealer").annotate(Max("began_at")))
    with_totp = set(TOTPDevice.objects.filter(confirmed=True).values_list("user", flat=True))
    with_badge = set(Badge.objects.exclude(pin_digest="").values_list("staff", flat=True))
    for staff in Staff.objects.all():
        keys = {"password": True, "authenticator": staff.pk in with_totp, "token": staff.token_digest}
        keys["badge"] = staff.pk in with_badge
        held, state = ", ".join(key for key in keys if keys[key]), "active" if staff.is_active else "inactive"
        last = max(filter(None, [staff.last_login, at_a_table.get(staff.pk)]), default=None)
        yield "staff", staff.username, staff.get_full_name(), staff.role_names, "", state, held, last


FLAGS = Report(
    "flags",
    "Flags",
    "Each flag, with its investigation.",
    [
        *codes("kind", labels=dict(Flag.Kind.choices)),
        *text("table", "round"),
        Column("seat", Kind.COUNT),
        Column("player"),
        *money("amount", summed=False),
        *codes("state"),
        *text("reason", "dealer"),
        Column("raised_at", Kind.TIME),
        *text("owner", "finding", "notes"),
        Column("number", Kind.COUNT),
        *of_kind(Kind.DAY, "first_day", "last_day"),
        Column("tables"),
    ],
    flag_rows,
    lambda filters: flags_in(filters).count(),
    details=("round", "reason", "finding", "notes", "number", "first_day", "last_day", "tables"),
)
ACCESS = Report(
    "access",
    "Access",
    "Staff, roles and terminals as they stand now, with each one's last sign-in.",
    [
        *codes("kind"),
        *text("name", "full_name", "roles", "table"),
        *codes("state", "signs_in_with"),
        *of_kind(Kind.TIME, "last_sign_in"),
    ],
    access_rows,
)
