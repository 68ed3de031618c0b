"""The same work at 100,000 hands and at a million: a quarter of them at each game, played carelessly."""

from collections import defaultdict
from statistics import median

from benchmarks.bench import SEVEN_SEATS, Bench, bench, row

TABLES = {
    "A": ("three-card-poker", 7),
    "B": ("progressive-stud", 7),
    "C": ("bonus-let-it-ride", 7),
    "D": ("jacks-or-better", 1),
}
PAGES = """
import time
from django.test import Client
from casino.models import Staff
from casino.urls import site
from ledger.models import Round
from reports.definitions.catalogue import REPORTS
from reports.models import DayTotal
browser, total = Client(SERVER_NAME="localhost"), DayTotal.objects.get(table__code="C", day=None)
browser.force_login(Staff.objects.get(is_superuser=True), "django.contrib.auth.backends.ModelBackend")
table, version = total.table_id, total.version_id
pages = ["", "hold/", f"hold/{table}/{version}/bet/", f"tables/{table}/", "gaming-day/"]
pages += [f"ledger/round/?{query}" for query in (f"table__id__exact={table}", "q=1-77", "q=P3", "q=P1", "q=D1")]
pages += [f"rounds/{Round.objects.filter(table=table).last().pk}/", f"paytables/{version}/", "exports/", "report/"]
pages += [f"{model._meta.app_label}/{model._meta.model_name}/" for model in site._registry]
pages += [f"report/{name}/view/" for name in REPORTS]
for page in pages:
    for _ in range(2):
        started = time.perf_counter()
        assert browser.get(f"/admin/{page}").status_code == 200, page
    print(time.perf_counter() - started, page or "floor")
"""
COPY_WAGERS = """
import time
from django.db import connection
from reports.definitions.play import WAGERS_QUERY, wager_queries
from reports.definitions.report import Filters
connection.ensure_connection()
started, rows = time.perf_counter(), 0
for parameters in wager_queries(Filters()):
    with connection.connection.cursor().copy(f"COPY ({WAGERS_QUERY}) TO STDOUT (FORMAT csv)", parameters) as copy:
        rows += sum(1 for _ in copy)
print(rows, time.perf_counter() - started)
"""


def write_log(casino: Bench, hands: int, seed: int, first_day: str) -> str:
    parts = {table: casino.home / f"{table}.csv" for table in TABLES}
    dealing = [
        casino.spawn(
            *(
                "simulate",
                f"--paytable={paytable}",
                f"--rounds={hands // 4 // seats}",
                f"--table={table}",
                f"--seed={seed}",
            ),
            *("--players=careless", "--stakes", "1", "2", "5", f"--from={first_day}", f"--output={parts[table]}"),
        )
        for table, (paytable, seats) in TABLES.items()
    ]
    assert all(process.communicate() and process.returncode == 0 for process in dealing)
    with (casino.home / "log.csv").open("wb") as log:
        for part in parts.values():  # the reader passes over a header that comes again
            log.write(part.read_bytes())
    return log.name


def measure(hands: int) -> dict[str, object]:
    with bench("--only=web") as casino:
        out, found = casino.home / "out", {}
        found["import"] = casino.timed("import", write_log(casino, hands, 1, "2026-01-05"), "--add-tables")
        casino.database.execute("VACUUM ANALYZE")
        found["roll up and reconcile, from nothing"] = casino.timed("reconcile")
        casino.run("import", write_log(casino, 2800, 2, "2026-09-01"))
        found["one more day of 2,800 hands"] = casino.timed("reconcile")
        terminal = casino.terminal("TCP-1")
        for _ in range(300):
            terminal.post("tables/TCP-1/rounds", SEVEN_SEATS)
        found["a live round"] = f"{1000 * median(terminal.times):.1f} ms"
        pages = sorted((float(line.split()[0]), line.split()[1]) for line in casino.python(PAGES).splitlines())
        found["pages"] = f"{len(pages)}, median {median(s for s, _ in pages):.2f} s; " + ", ".join(
            f"`{p}` {s:.2f} s" for s, p in pages[:-4:-1]
        )
        found["wagers as CSV"] = casino.timed("export", "wagers", "--format=csv", f"--output={out}")
        rows, seconds = casino.python(COPY_WAGERS).split()
        found["COPY TO of those rows"] = f"{float(seconds):.1f} s for {int(rows):,}"
        found["wagers as XLSX"] = casino.timed("export", "wagers", "--format=xlsx", f"--output={out}")
        found["export evidence"] = casino.timed("export", "evidence", f"--output={out}")
        found["verify the pack"] = casino.timed("verify", out)
        found["verify the database"] = casino.timed("verify")
        return found


def main() -> None:
    columns = defaultdict(list)
    for hands in (100_000, 1_000_000):
        for work, cost in measure(hands).items():
            columns[work].append(cost)
    for work, costs in columns.items():
        row(work, *costs)
