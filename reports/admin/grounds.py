"""What a flag's page shows of the evidence and the people behind it, and what a person's page shows of their flags."""

from typing import Any
from urllib.parse import urlencode

import msgspec
from django.db.models import Q, QuerySet

from casino.admin.pages import PAGES, Link, url
from casino.codes import folded
from casino.models import Staff
from ledger.admin.rounds import rounds_url
from ledger.models import Player, Round, Table
from reports.admin.wheels import wheel_picture
from reports.checks.wrong_paytable import Paying
from reports.flags.models import FlagQuerySet
from reports.models import Flag
from reports.surveillance.grounds import Grounds
from reports.surveillance.records import Trials
from reports.surveillance.subjects import Role, Subject
from reports.surveillance.watches.one_way import most_often

MOST_SHOWN = 50  # sittings, or rounds
MOST_FLAGS = 20


def person_url(name: str) -> str:
    return f"{url('person')}?{urlencode({'name': name})}"


def gathered(flags: FlagQuerySet) -> dict[str, Any]:
    shown = flags.costliest_first().select_related("table").defer("grounds")
    return {"flags": list(shown[:MOST_FLAGS]), "more_flags": max(0, flags.count() - MOST_FLAGS)}


def buttons(flag: Flag) -> list[Link]:
    subject, period = msgspec.convert(flag.grounds, Grounds).subject, {"first": flag.first_day, "last": flag.last_day}
    table = None if flag.tables[1:] else flag.table
    if subject.role in (Role.BOX, Role.CREW):
        counts = urlencode({"table__id__exact": table.pk} if table else {})
        return [
            Link("The drop hold", f"{url('dealers')}?{urlencode(period | {'table': table.code} if table else period)}"),
            Link("The counts", f"{url('ledger_session_changelist')}?{counts}"),
        ]
    rounds = Link("The rounds", rounds_url(table.pk if table else None, *flag.covers.days, _searched_for(subject)))
    if subject.role is Role.WHEEL and table:
        return [rounds, Link("The wheel lately", f"{url('wheels')}?{urlencode({'table': table.code})}")]
    return [rounds]


def context(flag: Flag, reader: Staff) -> dict[str, Any]:
    people = {"Player": _players(flag, reader), "Staff": _staff(flag)}
    if flag.watch:
        return {"people": people, "beside": _beside(flag), **_of_a_watch(flag)}
    hands = msgspec.convert(flag.grounds, Paying).hands if flag.grounds else []
    return {"people": people, "beside": _beside(flag) if hands else (), **_rounds([round_id for round_id, *_ in hands])}


def _of_a_watch(flag: Flag) -> dict[str, Any]:
    grounds = msgspec.convert(flag.grounds, Grounds)
    subject, record, tables = grounds.subject, grounds.record, Table.objects.in_bulk(flag.tables)
    trials, are_counts = record.trials.get(flag.watch, Trials()), subject.role in (Role.BOX, Role.CREW)
    sittings = [
        {
            "day": each.day,
            "table": tables[each.table],
            "record": each.record,
            "trials": each.record.trials.get(flag.watch, Trials()),
            "company": most_often(each.record.company)[:3],
            "url": rounds_url(each.table, each.day, each.day, _searched_for(each.subject)),
        }
        for each in reversed(grounds.sittings[-MOST_SHOWN:])
    ]
    is_a_wheel = subject.role is Role.WHEEL
    return {
        "counts" if are_counts else "sittings": sittings,
        "earlier_sittings": len(grounds.sittings) - len(sittings),
        "has_results": subject.role in (Role.PLAYER, Role.SEAT, Role.PAIR),
        "company_is": "Players" if subject.role is Role.SEAT else "Dealers",
        "wheel": wheel_picture(int(subject.detail), trials.sums, grounds.likeliest) if is_a_wheel else None,
        **_rounds(trials.rounds),
    }


def _rounds(ids: list[int]) -> dict[str, Any]:
    ids = list(dict.fromkeys(ids))
    rounds = Round.objects.filter(pk__in=ids[-MOST_SHOWN:]).select_related("table")
    return {"rounds": rounds.order_by("-played_at"), "earlier_rounds": max(0, len(ids) - MOST_SHOWN)}


def _beside(flag: Flag) -> QuerySet[Flag]:
    """The same fault may have come before, and may show in a table's hold as well."""
    others = Flag.objects.at(flag.tables).filter(first_day__lte=flag.last_day, last_day__gte=flag.first_day, round=None)
    others |= Flag.objects.filter(Q(kind=flag.kind, cause=flag.cause) | Q(players__overlap=flag.players))
    return others.exclude(pk=flag.pk).costliest_first().select_related("table").defer("grounds")[:10]


def _players(flag: Flag, reader: Staff) -> list[Link]:
    spelt = {key: key for key in flag.players} | ({folded(flag.player): flag.player} if flag.player else {})
    records = Player.objects.in_bulk(spelt, field_name="key") if PAGES["player"].allows(reader) else {}
    return [
        Link(f"{records[key]} {records[key].name}".strip(), url("player", records[key].pk))
        if key in records
        else Link(name, "")
        for key, name in spelt.items()
    ]


def _staff(flag: Flag) -> list[Link]:
    return [Link(name, person_url(name)) for name in sorted({flag.dealer, *flag.staff} - {""})]


def _searched_for(subject: Subject) -> str:
    """The list of rounds finds a player or a dealer."""
    if subject.role.is_a_player and (player := Player.objects.filter(key=subject.name).first()):
        return player.reference
    return subject.name if subject.role is Role.DEALER else ""
