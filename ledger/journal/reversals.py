"""Taking an entry back: a further entry posts its opposite, and both stay in the book."""

from typing import Protocol

from msgspec import Raw

from casino.refusals import Conflict
from ledger.journal.events import Plain, Reversed
from ledger.models import Entry, Reversal


class Locked(Protocol):
    def enter(self, event: Plain) -> int: ...


def require_standing(*entry_ids: int) -> None:
    if Reversal.objects.filter(entry__in=entry_ids).exists():
        raise Conflict("already_reversed", "That has already been taken back.")


def reverse(locked: Locked, reason: str, *entries: Entry, witness: str = "") -> None:
    """`locked` holds their own book."""
    require_standing(*(entry.pk for entry in entries))
    events = (Reversed(corrects=Raw(entry.line.encode()), reason=reason, witness=witness) for entry in entries)
    opposites = [locked.enter(event) for event in events]
    Reversal.objects.bulk_create(
        Reversal(entry=entry, by_entry_id=opposite) for entry, opposite in zip(entries, opposites, strict=True)
    )
