"""Late rounds from a time when their table was not open. No count will ever bear them out."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef

from casino.models import Casino
from ledger.models import Round
from ledger.tables.access import sessions_at
from reports.flags.findings import Finding
from reports.models import Flag


def check() -> Iterator[Finding]:
    is_covered = Exists(sessions_at(OuterRef("table"), OuterRef("played_at")))
    is_flagged = Exists(Flag.objects.filter(kind=Flag.Kind.NO_SESSION, round=OuterRef("pk")))
    casino = Casino.get()
    for round in Round.objects.filter(~is_flagged, ~is_covered, source=Round.Source.LATE).order_by("pk"):
        played = round.played_at.astimezone(casino.calendar.zone)
        yield Finding(
            kind=Flag.Kind.NO_SESSION,
            cause=str(round.pk),
            reason=(
                f"A round was entered late as played on {played:%-d %b %Y at %H:%M}, when the table was not open. "
                f"The house {'won' if round.win >= 0 else 'lost'} {casino.money(abs(round.win))} on it."
            ),
            table_id=round.table_id,
            first_day=round.played_on,
            last_day=round.played_on,
            amount=round.win,
            round_id=round.pk,
            dealer=round.dealer,
        )
