"""Keeping how each count of a counted table ranks among its earlier ones, for the table and for its dealers."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from casino.days.calendar import Period
from ledger.chips.past import Count, counts_of, crews_of
from ledger.models import KeptAs, Table
from reports.models import Sitting
from reports.rollups.sittings import save_sittings
from reports.surveillance.records import Record
from reports.surveillance.subjects import Role, Subject
from reports.surveillance.watches import WATCHES
from reports.surveillance.watches.drop import A_PAST, DropHold, ranked


def rank_counts(table_id: int, changed: Period, entry_id: int) -> None:
    """A count can be corrected or undone, and is the past of those after it. So they are all ranked again."""
    last = changed.last + A_PAST
    counts = judged(*counts_of(Table.objects.filter(pk=table_id), changed.first - A_PAST, last).values())
    first = sum(count.gaming_day < changed.first for count in counts)
    crews = crews_of([count.session for count in counts[first:] if count.session])
    kept = Sitting.objects.filter(table=table_id, day__range=(changed.first, last), role__in=(Role.BOX, Role.CREW))
    numbers = {
        (day, Subject(Role(role), name)): number
        for number, (day, role, name) in enumerate(kept.values_list("day", "role", "name"))
    }
    trials = []
    for place, facts in ranked([(count.gaming_day, count.drop, count.counted_win) for count in counts], first):
        count = counts[place]
        crew = (Subject(Role.CREW, name) for name in (crews[count.session.pk] if count.session else ()))
        for subject in (Subject(Role.BOX), *crew):
            trials.append((numbers.setdefault((count.gaming_day, subject), len(numbers)), place, *facts))
    records: dict[tuple[date, Subject], Record] = {place: Record() for place in numbers}
    if trials:
        rows, in_order = np.array(trials), list(records.values())
        for number, summed in WATCHES[DropHold.name].try_out(rows[:, 0].astype(int), rows[:, 1], rows[:, 2:]):
            in_order[number].trials[DropHold.name] = summed
    save_sittings(table_id, records, entry_id, replace=True)


def judged(counts: Sequence[Count] = ()) -> list[Count]:
    """A recorded table's win is judged by its rounds, and a count with no drop has no drop hold."""
    return [count for count in counts if count.kept_as != KeptAs.RECORDED and count.drop > 0]
