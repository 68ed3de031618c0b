"""What the rules are shown, and what they find."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

from django.db.models import Min

from casino.models import Casino
from casino.money import Pence
from ledger.models import Book, Entry, Player
from reports.players.visits import Sources, Visit, merged_keys, visits_in
from reports.rollups.sweep import books_behind


class Lead(NamedTuple):
    kind: str
    key: str  # of the person's main record, or empty for the unnamed
    day: date
    reason: str
    amount: Pence | None = None
    table_id: int | None = None
    cause: str = ""  # for the unnamed


@dataclass
class Review:
    casino: Casino
    since: date  # the first day that may have changed
    now: datetime

    @cached_property
    def sources(self) -> Sources:
        return Sources.within(self.since)

    @cached_property
    def rolled_up_to(self) -> datetime:
        """Live play before this is all in the visits. It must be asked for before they are."""
        behind = books_behind().filter(kind=Book.Kind.TABLE)
        waiting = [book.entry_id(book.length - book.behind + 1) for book in behind]  # type: ignore[attr-defined]
        return Entry.objects.filter(pk__in=waiting).aggregate(at=Min("at"))["at"] or self.now

    @cached_property
    def visits(self) -> dict[tuple[str, date], Visit]:
        """Of named players."""
        return {place: visit for place, visit in visits_in(self.sources, self.now).items() if place[0]}

    @cached_property
    def _merged(self) -> dict[str, str]:
        return merged_keys()

    @cached_property
    def newly_merged(self) -> list[str]:
        """The keys of people whose days may add up differently than they did."""
        persons = Player.objects.merged().filter(merged_on__gte=self.since).values("person")
        return list(Player.objects.filter(person__in=persons).values_list("key", flat=True))

    def person(self, key: str) -> str:
        return self._merged.get(key, key)

    def verified_on(self, persons: set[str]) -> dict[str, date]:
        checked = Player.objects.filter(person__in=persons).exclude(verified_on=None)
        return dict(checked.values_list("person").annotate(Min("verified_on")))
