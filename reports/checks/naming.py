"""Putting what a watch has found into a finding: who it is, where and when, and whom else it concerns."""

from collections import Counter
from math import exp, log

import msgspec

from casino.codes import folded
from casino.days.calendar import Period
from casino.models import Casino
from casino.wording import listed
from ledger.models import Player, Table
from reports.flags.findings import Finding
from reports.models import Flag
from reports.statistics.hold import one_in
from reports.surveillance.grounds import Grounds
from reports.surveillance.records import Record, Trials
from reports.surveillance.subjects import Role, Subject
from reports.surveillance.watch import Policy, Scene, Watch
from reports.surveillance.watches.one_way import DEALT, GAINED, STAFFS_PARTS, most_often
from reports.surveillance.weighing import strength_of

MOST_TABLES_NAMED = 3
A_LARGE_PART, NEARLY_ALL = 1 / 3, 0.9
FADED = "That is the chance of an early run: these totals include the more ordinary play that followed."


def finding_on(watch: Watch, grounds: Grounds, casino: Casino, policy: Policy) -> Finding:
    subject, record, sittings = grounds.subject, grounds.record, grounds.sittings
    trials = record.trials[watch.name]
    strength, grounds.likeliest, has_faded = strength_of(watch, sittings, policy)
    tables: Counter[int] = Counter()
    for sitting in sittings:
        tables[sitting.table] += sitting.record.trials.get(watch.name, Trials()).number
    period, player = Period(sittings[0].day, sittings[-1].day), _player(subject, trials)
    scene = Scene(
        subject=subject,
        who=_who(subject, player),
        where=_where(list(tables), period),
        record=record,
        trials=trials,
        likeliest=grounds.likeliest,
        chance=one_in(exp(-strength)),
        policy=policy,
        money=casino.money,
    )
    reason, cost = watch.tell(scene)
    table_id, is_at_a_seat = tables.most_common(1)[0][0], subject.role in (Role.PLAYER, Role.SEAT) and not subject.name
    return Finding(
        kind=watch.kind,
        cause=f"{watch.name} {msgspec.json.encode(subject).decode()}{'' if subject.name else f' at {table_id}'}",
        reason=f"{reason} {FADED}" if has_faded else reason,
        table_id=table_id,
        first_day=period.first,
        last_day=period.last,
        strength=strength / log(10),
        amount=None if cost is None else round(cost),
        seat=int(subject.detail) if is_at_a_seat else None,
        player=player,
        dealer=_dealer(subject, trials),
        watch=watch.name,
        grounds=msgspec.json.decode(msgspec.json.encode(grounds)),
        tables=sorted(tables),
        players=sorted({folded(each) for each in _players(subject, record, player)}),
        staff=sorted(_staff(watch, subject, record, trials)),
    )


def _who(subject: Subject, player: str) -> str:
    match subject:
        case Role.PLAYER, "", seat:
            return f"The player in seat {seat}"
        case Role.PLAYER, _, _:
            return f"Player {player}"
        case Role.PAIR, _, dealer:
            return f"Player {player}, with {dealer} dealing,"
        case Role.SEAT, _, seat:
            return f"Seat {seat}"
        case Role.DEALER, name, _:
            return f"Dealer {name}" if name else "The table's staff"
    return subject.name


def _where(tables: list[int], period: Period) -> str:
    codes = list(Table.objects.filter(pk__in=tables).values_list("code", flat=True))
    at = listed(codes) if len(codes) <= MOST_TABLES_NAMED else f"{len(codes)} tables"
    return f"at {at} {'on' if period.first == period.last else 'from'} {period}"


def _player(subject: Subject, trials: Trials) -> str:
    if subject.role.is_a_player:
        return Player.objects.filter(key=subject.name).values_list("reference", flat=True).first() or subject.name
    # Seats lose together, so a player is named for the staff's doings only if nobody else gained nearly as often.
    gained = trials.parts.get(GAINED, {})
    first, *others = most_often(gained, 2 / 3 * trials.number) or [""]
    return first if not others and gained.get(first, 0) >= NEARLY_ALL * trials.number else ""


def _dealer(subject: Subject, trials: Trials) -> str:
    if subject.role in (Role.DEALER, Role.CREW):
        return subject.name
    if subject.role is Role.PAIR:
        return subject.detail
    return "".join(most_often(trials.parts.get(DEALT, {}), NEARLY_ALL * trials.number)[:1])


def _players(subject: Subject, record: Record, player: str) -> set[str]:
    in_the_seat = most_often(record.company, A_LARGE_PART * record.rounds) if subject.role is Role.SEAT else []
    return {player, *in_the_seat} - {""}


def _staff(watch: Watch, subject: Subject, record: Record, trials: Trials) -> set[str]:
    names = {_dealer(subject, trials), subject.name if subject.role is Role.STAFF else ""}
    for part in STAFFS_PARTS:
        names.update(most_often(trials.parts.get(part, {}), A_LARGE_PART * trials.number))
    if watch.kind == Flag.Kind.FAVOURED and subject.role is Role.PLAYER:
        names.update(most_often(record.company, A_LARGE_PART * record.rounds))
    return names - {""}
