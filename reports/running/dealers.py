"""Each dealer's work at the recorded tables, and the drop hold of the counted ones."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from casino.days.calendar import FIRST_DAY, Period
from casino.money import Pence
from ledger.chips.models import drop_hold
from ledger.chips.past import Count, counts_of, crews_of
from ledger.tables.models import TableQuerySet
from reports.models import Sitting
from reports.rollups.counts import judged
from reports.surveillance.records import Record, Trials
from reports.surveillance.subjects import Role
from reports.surveillance.watches.drop import A_PAST
from reports.surveillance.watches.one_way import ASKED, CALLED, SIGNED, Corrections, LateRounds, OneWay, Voids


class Work(NamedTuple):
    dealer: str  # empty for rounds that name none
    record: Record

    @property
    def hours(self) -> float:
        """Of dealing, without the breaks."""
        return self.record.seconds / 3600

    @property
    def voids(self) -> int:
        return self._rounds(Voids)

    @property
    def corrections(self) -> int:
        return self._rounds(Corrections)

    @property
    def late_rounds(self) -> int:
        return self._rounds(LateRounds)

    def _rounds(self, watch: type[OneWay]) -> int:
        return len(set(self.record.trials.get(watch.name, Trials()).rounds))


class Keeping(NamedTuple):
    """The counts of a table, or those at which a dealer was on duty, and the same of the year before."""

    table: str
    dealer: str
    counts: list[Count]
    earlier: list[Count]

    @property
    def drop(self) -> Pence:
        return sum(count.drop for count in self.counts)

    @property
    def win(self) -> Pence:
        return sum(count.counted_win for count in self.counts)

    @property
    def hold(self) -> float | None:
        return drop_hold(self.counts)

    @property
    def past_hold(self) -> float | None:
        return drop_hold(self.earlier)

    @property
    def gap(self) -> Pence | None:
        """How much more was won than the past drop hold would have given."""
        return None if self.past_hold is None else round(self.win - self.drop * self.past_hold)


def work_of_dealers(tables: TableQuerySet, period: Period, only: str | None = None) -> list[Work]:
    sittings = Sitting.objects.filter(role=Role.DEALER, table__in=tables.with_floats(), day__range=period.days)
    records: defaultdict[str, Record] = defaultdict(Record)
    for name, record in (
        (sittings if only is None else sittings.filter(name=only)).values_list("name", "record").iterator()
    ):
        # Without its times, so that the step from one table to the next is not taken for a round.
        records[name].add(msgspec.convert(record | {"first_at": 0, "last_at": 0}, Record))
    return [Work(*each) for each in sorted(records.items(), key=lambda each: (not each[0], each[0].casefold()))]


def has_dealt(name: str) -> bool:
    return Sitting.objects.filter(role=Role.DEALER, name=name).exclude(name="").exists()


def parts_in_voids(tables: TableQuerySet, period: Period, name: str) -> dict[str, int]:
    """How many voids and misdeals they asked for, signed, and called alone."""
    theirs = Sitting.objects.filter(
        role__in=(Role.DEALER, Role.STAFF), name=name, table__in=tables, day__range=period.days
    )
    parts = list(filter(None, theirs.values_list(f"record__trials__{Voids.name}__parts", flat=True)))
    return {part: sum(each.get(part, {}).get(name, 0) for each in parts) for part in (ASKED, SIGNED, CALLED)}


def drop_holds(tables: TableQuerySet, period: Period) -> Iterator[Keeping]:
    """Each table, and then each of its dealers."""
    for code, all_counts in counts_of(tables, max(period.first, FIRST_DAY) - A_PAST, period.last).items():
        counts = judged(all_counts)
        crews = crews_of([count.session for count in counts if count.session])
        keepings = {"": Keeping(code, "", [], [])}
        for count in counts:
            for dealer in ("", *(crews[count.session.pk] if count.session else ())):
                keeping = keepings.setdefault(dealer, Keeping(code, dealer, [], []))
                (keeping.earlier if count.gaming_day < period.first else keeping.counts).append(count)
        yield from (keepings[dealer] for dealer in sorted(keepings) if keepings[dealer].counts)
