"""The same work at 100,000 hands and at a million: a quarter of them at each game, played carelessly."""

from collections.abc import Callable
from statistics import median

from benchmarks.bench import SEVEN_SEATS, Bench, Cost, bench, row

TABLES = {
    "A": ("three-card-poker", 7),
    "B": ("progressive-stud", 7),
    "C": ("bonus-let-it-ride", 7),
    "D": ("jacks-or-better", 1),
}
PAGES = """
import time
from statistics import median
from django.test import Client
from casino.models import Staff
from casino.staff.roles import Role
from casino.urls import site
from ledger.models import Round
from reports.definitions.catalogue import REPORTS
from reports.models import DayTotal
browser, total = Client(SERVER_NAME="localhost"), DayTotal.objects.get(table__code="C", day=None)
Staff.objects.filter(is_superuser=True).update(roles=[Role.COMPLIANCE_OFFICER])  # to open the cases too
browser.force_login(Staff.objects.get(is_superuser=True), "django.contrib.auth.backends.ModelBackend")
table, version = total.table_id, total.version_id
pages = ["", "hold/", f"hold/{table}/{version}/bet/", f"tables/{table}/", "gaming-day/"]
pages += [f"ledger/round/?{query}" for query in (f"table__id__exact={table}", "q=1-77", "q=P3", "q=P1", "q=D1")]
pages += [f"rounds/{Round.objects.filter(table=table).last().pk}/", f"paytables/{version}/", "exports/", "report/"]
pages += [f"{model._meta.app_label}/{model._meta.model_name}/" for model in site._registry]
pages += [f"report/{name}/view/" for name in REPORTS]
for page in pages:
    times = []
    for _ in range(5):
        started = time.perf_counter()
        assert browser.get(f"/admin/{page}").status_code == 200, page
        times.append(time.perf_counter() - started)
    print(median(times), page or "floor")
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


def fill(casino: Bench, hands: int) -> Cost:
    cost = casino.timed("import", write_log(casino, hands, 1, "2026-01-05"), "--add-tables")
    casino.database.execute("VACUUM ANALYZE")
    return cost


def one_more_day(casino: Bench) -> Cost:
    casino.run("import", write_log(casino, 2800, 2, "2026-09-01"))
    return casino.timed("reconcile")


def live_rounds(casinos: list[Bench]) -> list[str]:
    terminals = [casino.terminal("TCP-1") for casino in casinos]
    for _ in range(500):
        for terminal in terminals:  # in turn, so that a noisy moment hurts them alike
            terminal.post("tables/TCP-1/rounds", SEVEN_SEATS)
    return [f"{1000 * median(terminal.times):.1f} ms" for terminal in terminals]


def pages(casino: Bench) -> str:
    times = sorted((float(seconds), page) for seconds, page in map(str.split, casino.python(PAGES).splitlines()))
    slowest = ", ".join(f"`{page}` {seconds:.2f} s" for seconds, page in times[:-4:-1])
    return f"{len(times)}, median {median(seconds for seconds, _ in times):.2f} s; {slowest}"


def copy_wagers(casino: Bench) -> str:
    rows, seconds = casino.python(COPY_WAGERS).split()
    return f"{float(seconds):.1f} s for {int(rows):,}"


def export(*arguments: str) -> Callable[[Bench], Cost]:
    return lambda casino: casino.timed("export", *arguments, f"--output={casino.home / 'out'}")


def main() -> None:
    with bench("--only=web") as small, bench("--only=web") as large:
        casinos = [small, large]
        row("import", fill(small, 100_000), fill(large, 1_000_000))
        row("roll up and reconcile, from nothing", *(casino.timed("reconcile") for casino in casinos))
        row("one more day of 2,800 hands", *map(one_more_day, casinos))
        row("a live round", *live_rounds(casinos))
        row("pages", *map(pages, casinos))
        row("wagers as CSV", *map(export("wagers", "--format=csv"), casinos))
        row("COPY TO of those rows", *map(copy_wagers, casinos))
        row("wagers as XLSX", *map(export("wagers", "--format=xlsx"), casinos))
        row("export evidence", *map(export("evidence"), casinos))
        row("verify the pack", *(casino.timed("verify", casino.home / "out") for casino in casinos))
        row("verify the database", *(casino.timed("verify") for casino in casinos))
