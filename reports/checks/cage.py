"""A count of the cage that disagrees with its book, and a hand pay over the cap."""

from collections.abc import Iterable

from msgspec.structs import replace

from casino.models import Casino
from casino.money import Pence
from ledger.cage.holdings import cage_entries
from ledger.cage.window import size_of
from ledger.journal.events import CageCounted, CageMoved, Line, Reversed, read_line
from reports.flags.findings import PUT_RIGHT, Finding
from reports.models import Flag


def check(lines: Iterable[Line]) -> list[Finding]:
    """Of entries in the cage's book, as they are rolled up."""
    casino, found = Casino.get(), {}
    for line in lines:
        if isinstance(line.event, Reversed):
            if finding := _judge(read_line(bytes(line.event.corrects)), casino):
                found[finding.cause] = replace(finding, reason=f"{finding.reason} {PUT_RIGHT}")
        elif finding := _judge(line, casino) or _explained_by(line, casino):
            found[finding.cause] = finding
    return list(found.values())


def _judge(line: Line, casino: Casino) -> Finding | None:
    match event := line.event:
        case CageCounted() if event.cash_over or event.chips_over:
            gaps = {"cash": event.cash_over, "chips": event.chips_over}
            told = " and ".join(f"{casino.over_or_short(gap)} in {what}" for what, gap in gaps.items() if gap)
            when = f"{line.at.astimezone(casino.calendar.zone):%H:%M on %-d %b %Y}"
            reason = f"The cage was {told} when {event.witness} and {line.by} counted it at {when}."
            return _finding(Flag.Kind.CAGE, line, reason, sum(gaps.values()))
        case CageMoved(purpose="hand_pay") if size_of(event) > (cap := casino.cap_at(line.at)):
            paid = f"The cage made a hand pay of {casino.money(size_of(event))} for {event.reference}"
            finding = _finding(
                Flag.Kind.OVER_CAP, line, f"{paid}, over the cap of {casino.money(cap)}.", size_of(event)
            )
            return replace(finding, player=event.player)
    return None


def _explained_by(line: Line, casino: Casino) -> Finding | None:
    """The last count before it that was out in the same way."""
    if not (isinstance(move := line.event, CageMoved) and move.purpose == "explained"):
        return None
    for entry in cage_entries().filter(kind="cage_count", number__lt=line.number, reversal=None).iterator():
        count = entry.parsed
        is_alike = any(amount * count.postings.get(account, 0) < 0 for account, amount in line.postings.items())
        if is_alike and (finding := _judge(count, casino)):
            return replace(
                finding, reason=f"{finding.reason} A correction has explained {casino.money(size_of(move))}."
            )
    return None


def _finding(kind: str, line: Line, reason: str, amount: Pence) -> Finding:
    day = line.booked_on
    return Finding(
        kind=kind, cause=f"cage {line.number}", reason=reason, table_id=None, first_day=day, last_day=day, amount=amount
    )
