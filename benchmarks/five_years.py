"""Closing a day, and its reports and pack, after a month of days and after five years of them."""

from benchmarks.bench import bench, row

# Four machines, as they need no opener or count. The last five days are left open, to be closed by the clock.
LIVE = """
import io, time
from datetime import timedelta
from statistics import median
from django.db import connection
from django.utils.timezone import now
from casino.models import Casino, ClosedDay, Staff
from ledger.models import Table
from ledger.rounds.play import play_whole_round
from ledger.tables.locking import lock_table
from ledger.tables.players import put_in_credit_box
from reports.closing import close_day
from reports.definitions.report import Filters
from reports.evidence.packing import write_pack
from reports.exports.jobs import make_waiting_exports
from reports.exports.making import bring_up_to_date
from reports.models import Export
from tests.support.play import deal, hand

by, calendar = Staff.objects.get(is_superuser=True), Casino.get().calendar
moments = [now() - timedelta(days=back) for back in range({days} + 5, 0, -1)]
pair = deal("", hand("JS JD 4C 8H 3S", "hold JS JD 4C 8H 3S", stake=5))
for machine in Table.objects.machines():
    for moment in moments:
        with lock_table(machine.pk, now=moment) as table:
            put_in_credit_box(table, 50_00)
            for _ in range({rounds}):
                play_whole_round(table, pair, now=moment)
bring_up_to_date(now())
days = [calendar.day_of(moment) for moment in moments]
ClosedDay.objects.bulk_create(ClosedDay(day=day, closed_by=by, closed_at=at) for day, at in zip(days[:-5], moments))
connection.cursor().execute("VACUUM ANALYZE")
steps = {{
    "closing the day": lambda day: close_day(day, by=by, now=now()),
    "the reports that it files": lambda day: make_waiting_exports(now()),
    "its pack": lambda day: write_pack(Filters(day, day), io.BytesIO(), by="", now=now(), progress=lambda *_: None),
}}
times = {{name: [] for name in steps}}
for day in days[-5:]:
    for name, step in steps.items():
        started = time.perf_counter()
        step(day)
        times[name].append(time.perf_counter() - started)
assert not Export.objects.exclude(state="ready").exists()
for name in steps:
    print(f"{{median(times[name]):.3f}} {{name}}")
"""


def main() -> None:
    times = []
    for days in (31, 1826):
        with bench("--only=web") as casino:
            casino.add_tables("VP-1", 4)
            lines = casino.python(LIVE.format(days=days, rounds=10)).splitlines()
            times.append(dict(line.split(" ", 1)[::-1] for line in lines))
    for name in times[0]:
        row(name, *(f"{each[name]} s" for each in times))
