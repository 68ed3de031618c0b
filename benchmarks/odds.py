"""Pricing a paytable never seen before, beside a C program that enumerates it.

PITBOOK_ODDS_BASELINE names that program's source. Without it, only Pitbook's times are given.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.bench import bench, row
from tests.support.play import DEUCES, DOUBLE_BONUS, LET_IT_RIDE, STUD, VIDEO_POKER, source
from tests.support.processes import ROOT

BASELINE = Path(os.environ.get("PITBOOK_ODDS_BASELINE") or ROOT.parent / "shared/baseline/odds.c")
GAMES = [
    (VIDEO_POKER, '"25 for 1"', "pays.bet.four_of_a_kind", "vp 1 1 2 3 4 5 8 {} 50 800"),
    (DOUBLE_BONUS, '"50 for 1"', "pays.bet.four_of_a_kind", ""),
    (DEUCES, '"16 for 1"', "pays.bet.five_of_a_kind", ""),
    (LET_IT_RIDE, '"50 to 1"', "pays.bet.four_of_a_kind", "lir 1 0 1 2 3 5 8 11 {} 200 1000"),
    (STUD, '"20 to 1"', "pays.raise.four_of_a_kind", "stud 1 1 1 1 2 3 4 5 7 {} 50 200"),
]
IN_THE_ADMIN = """
import statistics, time
from django.test import Client
from django.test.utils import setup_test_environment
from casino.models import Staff
from ledger.admin.paytables.editor import PaytableForm
from games.models import PaytableVersion
browser, version = Client(SERVER_NAME="localhost"), PaytableVersion.objects.get(paytable__name={name!r})
browser.force_login(Staff.objects.get(username="pit_boss"), "django.contrib.auth.backends.ModelBackend")
typed, times = {{field.name: field.value() for field in PaytableForm(version.terms) if field.value() is not None}}, []
for pay in range(30, 38):
    started = time.perf_counter()
    page = browser.post(f"/admin/paytables/{{version.pk}}/change/", typed | {{{field!r}: {pay!r}.format(pay)}})
    times.append(time.perf_counter() - started)
    assert b"Exact house edge" in page.content
print(statistics.median(times[1:]))
"""


def seconds(run: Callable[[], object]) -> float:
    started = time.perf_counter()
    run()
    return time.perf_counter() - started


def main() -> None:
    with bench("--only=web") as casino, tempfile.TemporaryDirectory() as scratch:
        casino.environment["PITBOOK_CACHE"] = scratch
        program, file = Path(scratch, "baseline"), Path(scratch, "new.toml")
        if BASELINE.exists():
            subprocess.run(["cc", "-O2", BASELINE, "-lm", "-o", program], check=True)
        for paytable, pay, field, arguments in GAMES:
            changed = "{} " + pay.strip('"').split(" ", 1)[1]
            first, ours, theirs = casino.timed("odds", paytable.name).seconds, [], []
            for quads in range(21, 26):
                file.write_text(source(paytable, (pay, f'"{changed.format(quads)}"')))
                ours.append(casino.timed("odds", file).seconds)
                if arguments and program.exists():
                    command = [program, *arguments.format(quads).split()]
                    theirs.append(seconds(partial(subprocess.run, command, capture_output=True, check=True)))
            page = float(casino.python(IN_THE_ADMIN.format(name=paytable.name, field=field, pay=changed)))
            baseline = f"C {median(theirs):.2f} s" if theirs else "no baseline"
            row(paytable.name, f"first {first:.1f} s", f"command {median(ours):.2f} s", f"admin {page:.3f} s", baseline)
