"""From what a check finds to flags: one incident makes one flag, which later runs update until it is closed."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime
from math import log10
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from casino.money import Pence
from games.deals import Hand
from ledger.journal.events import RoundSettled
from reports.models import Flag

NEW_EVIDENCE = 3  # a day of a closed flag is a new incident once its evidence has grown a thousandfold
PUT_RIGHT = "That has since been corrected or explained."


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    kind: str
    cause: str
    reason: str
    table_id: int | None
    first_day: date
    last_day: date
    incident: int = 1
    period: str = ""
    strength: float = 0
    days: dict[str, float] = {}
    signs: list[str] = []
    amount: Pence | None = None
    round_id: int | None = None
    seat: int | None = None
    player: str = ""
    dealer: str = ""
    watch: str = ""
    grounds: dict[str, Any] = {}
    tables: list[int] = []
    players: list[str] = []
    staff: list[str] = []

    @classmethod
    def held_by(cls, flag: Flag) -> "Finding":
        return cls(**{name: getattr(flag, name) for name in cls.__struct_fields__})

    @classmethod
    def of_hand(
        cls, kind: str, reason: str, amount: Pence, table_id: int, round_id: int, event: RoundSettled, hand: Hand
    ) -> "Finding":
        return cls(
            kind=kind,
            cause=f"{round_id} {hand.seat}",
            reason=reason,
            table_id=table_id,
            first_day=event.played_on,
            last_day=event.played_on,
            amount=amount,
            round_id=round_id,
            seat=hand.seat,
            player=hand.player,
            dealer=event.dealer,
        )


def strength_of(probability: float) -> float:
    return -log10(probability)


def as_they_stand(findings: Iterable[Finding], flags: QuerySet[Flag]) -> Iterator[Finding]:
    """For figures that can be corrected. `flags` are those of every cause that was looked at, found now or not."""
    latest = {flag.cause: flag for flag in flags.order_by("incident")}
    for finding in findings:
        flag = latest.pop(finding.cause, None)
        is_another = flag is not None and flag.is_closed and flag.amount != finding.amount
        yield msgspec.structs.replace(finding, incident=flag.incident + is_another if flag else 1)
    for flag in latest.values():
        if not (flag.is_closed or flag.reason.endswith(PUT_RIGHT)):
            yield msgspec.structs.replace(Finding.held_by(flag), reason=f"{flag.reason} {PUT_RIGHT}")


@transaction.atomic
def raise_flags(findings: Iterable[Finding], now: datetime) -> int:
    """Returns how many incidents were found, new or not."""
    strongest: dict[tuple[str, str, int], Finding] = {}
    for finding in findings:
        key = finding.kind, finding.cause, finding.incident
        if key not in strongest or finding.strength > strongest[key].strength:
            strongest[key] = finding
    incidents = len(strongest)
    kinds, causes = {key[0] for key in strongest}, [key[1] for key in strongest]
    for flag in Flag.objects.filter(kind__in=kinds, cause__in=causes).order_by("id").select_for_update(no_key=True):
        if (found := strongest.pop((flag.kind, flag.cause, flag.incident), None)) and not flag.is_closed:
            _update(flag, found)
    new = (Flag(raised_at=now, **msgspec.structs.asdict(finding)) for finding in strongest.values())
    Flag.objects.bulk_create(new, batch_size=1000, ignore_conflicts=True)  # a twin job may have got there first
    return incidents


def _update(flag: Flag, finding: Finding) -> None:
    """A flag never leaves a day on whose report it has stood."""
    facts = msgspec.structs.asdict(finding)
    facts |= {"first_day": min(flag.first_day, finding.first_day), "last_day": max(flag.last_day, finding.last_day)}
    if changed := [name for name, value in facts.items() if value != getattr(flag, name)]:
        for name in changed:
            setattr(flag, name, facts[name])
        flag.save(update_fields=changed)
