"""From what a check finds to flags: one cause makes one flag, which later runs update."""

from collections.abc import Iterable
from datetime import date, datetime
from math import log10

import msgspec
from django.db import transaction

from casino.money import Pence
from casino.staff import trail
from games.deals import Hand
from ledger.journal.events import RoundSettled
from reports.models import Flag, Note

NEW_EVIDENCE = 3  # a closed flag reopens when its evidence grows a thousandfold


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    kind: str
    cause: str
    reason: str
    table_id: int | None
    first_day: date
    last_day: date
    period: str = ""
    strength: float = 0
    amount: Pence | None = None
    round_id: int | None = None
    seat: int | None = None
    player: str = ""
    dealer: str = ""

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


@transaction.atomic
def raise_flags(findings: Iterable[Finding], now: datetime) -> int:
    """Returns how many causes were found, new or not."""
    strongest: dict[tuple[str, str], Finding] = {}
    for finding in findings:
        key = finding.kind, finding.cause
        if key not in strongest or finding.strength > strongest[key].strength:
            strongest[key] = finding
    causes = len(strongest)
    kinds, names = {kind for kind, _ in strongest}, [cause for _, cause in strongest]
    for flag in Flag.objects.filter(kind__in=kinds, cause__in=names).order_by("id").select_for_update(no_key=True):
        if found := strongest.pop((flag.kind, flag.cause), None):
            _update(flag, found, now)
    new = (Flag(raised_at=now, **msgspec.structs.asdict(finding)) for finding in strongest.values())
    Flag.objects.bulk_create(new, batch_size=1000, ignore_conflicts=True)  # a twin job may have got there first
    return causes


def _update(flag: Flag, finding: Finding, now: datetime) -> None:
    if flag.state == Flag.State.CLOSED:
        if finding.strength < flag.strength + NEW_EVIDENCE and not _is_of_later_play(finding, flag):
            return
        flag.state, flag.owner, flag.finding, flag.closed_on, flag.to_send = Flag.State.OPEN, None, "", None, True
        Note.objects.create(
            flag=flag, who=trail.PITBOOK, at=now, text=f"Reopened on new evidence. It had said: {flag.reason}"
        )
    elif finding.reason == flag.reason or (finding.strength < flag.strength and finding.period != flag.period):
        return
    for name, value in msgspec.structs.asdict(finding).items():
        setattr(flag, name, value)
    flag.save()


def _is_of_later_play(finding: Finding, flag: Flag) -> bool:
    return finding.strength > 0 and flag.closed_on is not None and finding.first_day > flag.closed_on
