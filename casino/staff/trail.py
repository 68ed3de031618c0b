"""Writing the trail. Call this inside the transaction that makes the change."""

import getpass
from collections.abc import Mapping
from datetime import datetime

from casino.models import Staff, TrailEntry

PITBOOK = "Pitbook"  # who did what no person did

# The trail is for people to read. No control looks anything up in it.
SIGNED_IN = "Signed in"
DEALER_SIGNED_IN = "Dealer signed in"
DEALER_SIGNED_OUT = "Dealer signed out"
TABLE_CHANGED = "Table changed"
CASINO_CHANGED = "Casino changed"


def record(
    action: str,
    subject: object,
    *,
    by: Staff | str,
    now: datetime,
    before: Mapping[str, object] | None = None,
    after: Mapping[str, object] | None = None,
) -> None:
    TrailEntry.objects.create(
        at=now, who=name_of(by), action=action, subject=str(subject), before=before or {}, after=after or {}
    )


def record_each(action: str, made: Mapping[str, Mapping[str, object]], *, by: Staff | str, now: datetime) -> None:
    """For many new things at once, each with how it stands."""
    entries = (TrailEntry(at=now, who=name_of(by), action=action, subject=s, before={}, after=made[s]) for s in made)
    TrailEntry.objects.bulk_create(entries, batch_size=1000)


def name_of(by: Staff | str) -> str:
    return by if isinstance(by, str) else by.username


def command_line() -> str:
    """Who is at the shell. The space keeps it apart from every username."""
    try:
        return f"command line ({getpass.getuser()})"
    except (KeyError, OSError):
        return "command line"
