"""The accountant's pages, with two months of past counts and meters and with five years of them."""

import csv
import random
from datetime import UTC, date, datetime, timedelta

from benchmarks.bench import Bench, bench, row
from benchmarks.scale import write_log

TABLES, MACHINES, HANDS = 25, 100, 250_000
TIMINGS = """
import time
from statistics import median
from django.test import Client
from casino.models import Staff
browser = Client(SERVER_NAME="localhost")
browser.force_login(Staff.objects.get(is_superuser=True), "django.contrib.auth.backends.ModelBackend")
reports = [f"report/{name}/view/?period=last-month" for name in ("revenue", "duty", "master-games")]
for page in ["month-end/", "morning/", *reports, "report/sample/view/"]:
    times = []
    for _ in range(5):
        started = time.perf_counter()
        assert browser.get(f"/admin/{page}").status_code == 200, page
        times.append(time.perf_counter() - started)
    print(page, f"{median(times):.2f} s")
"""


def fill(casino: Bench, number_of_days: int) -> None:
    chance, today = random.Random(1), datetime.now(UTC).date()
    days: list[date] = [today - timedelta(days=back) for back in range(number_of_days + 1, 1, -1)]
    counts = ((day, f"T-{n}", "craps", 9000, chance.randint(-2000, 5000)) for day in days for n in range(TABLES))
    meters = (
        (f"{day} 23:00", f"M-{n}", 5000 * age, 4600 * age, 0, 400 * age, 0, 0)
        for n in range(MACHINES)
        for age, day in enumerate(days)
    )
    for kind, header, rows in [
        ("counts", "gaming_day table game drop win", counts),
        ("meters", "read_at machine staked won hand_pays cash_in tickets_in tickets_out", meters),
    ]:
        with (casino.home / "past.csv").open("w", newline="") as file:
            csv.writer(file).writerows([header.split(), *rows])
        casino.run("import", file.name, f"--kind={kind}", "--add-tables")
    casino.run("import", write_log(casino, HANDS, 1, "2026-01-05"), "--add-tables")
    casino.run("export", "revenue")  # which rolls it all up
    casino.database.execute("VACUUM ANALYZE")


def main() -> None:
    with bench("--only=web") as short, bench("--only=web") as long:
        fill(short, 62), fill(long, 1826)
        times = [dict(line.split(" ", 1) for line in each.python(TIMINGS).splitlines()) for each in (short, long)]
        for page in times[0]:
            row(f"`{page}`", *(each[page] for each in times))
