"""Blackjack's edge under changed rules, beside a C program that plays out every hand.

PITBOOK_BLACKJACK_BASELINE names that program's source. Without it, only Pitbook's times are given.
"""

import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.bench import bench, row
from games.paytables.files import write_paytable
from tests.support.play import blackjack_with
from tests.support.processes import ROOT

BASELINE = Path(os.environ.get("PITBOOK_BLACKJACK_BASELINE") or ROOT.parent / "shared/baseline/blackjack.c")
# Decks, hits soft 17, hole card, double on, double after split, split to, surrender, and blackjack's pay.
RULES = [
    (6, 0, 0, "9-11", 1, 4, 0, "3 to 2"),
    (6, 1, 1, "any", 0, 3, 1, "6 to 5"),
    (8, 1, 1, "any", 1, 4, 1, "3 to 2"),
    (4, 0, 0, "10-11", 0, 4, 0, "3 to 2"),
    (2, 1, 1, "9-11", 1, 2, 0, "3 to 2"),
    (1, 1, 1, "10-11", 0, 2, 0, "6 to 5"),
]
# The first page warms the process up, and the second prices rules that it has not seen, from counts on the disk.
IN_THE_EDITOR = """
import time
from django.test import Client
from casino.models import Staff
from games.models import PaytableVersion
from games.paytables.files import stored_paytable
from ledger.admin.paytables.editor import PaytableForm
browser, version = Client(SERVER_NAME="localhost"), PaytableVersion.objects.get(paytable__name="blackjack")
browser.force_login(Staff.objects.get(username="pit_boss"), "django.contrib.auth.backends.ModelBackend")
for terms in (version.terms, stored_paytable({source!r})):
    typed = {{field.name: field.value() for field in PaytableForm(terms) if field.value()}}
    started = time.perf_counter()
    page = browser.post(f"/admin/paytables/{{version.pk}}/change/", typed)
    assert b"What each rule adds" in page.content, page
print(time.perf_counter() - started)
"""


def baseline(program: Path, rules: tuple) -> tuple[float, float]:
    """Its edge, and its seconds."""
    decks, hits_soft_17, hole_card, double_on, *rest, pays = rules
    wins, per = map(int, pays.split(" to "))
    arguments = [decks, hits_soft_17, hole_card, {"any": 0, "9-11": 9, "10-11": 10}[double_on], *rest, wins / per]
    started = time.perf_counter()
    said = subprocess.run([program, *map(str, arguments)], capture_output=True, check=True).stdout
    return json.loads(said)["house_edge"], time.perf_counter() - started


def main() -> None:
    with bench("--only=web") as casino, tempfile.TemporaryDirectory() as scratch:
        cache, program, file = Path(scratch, "cache"), Path(scratch, "baseline"), Path(scratch, "new.toml")
        casino.environment["PITBOOK_CACHE"] = str(cache)
        if BASELINE.exists():
            subprocess.run(["cc", "-O2", BASELINE, "-o", program], check=True)
        for rules in RULES:
            file.write_text(source := write_paytable(blackjack_with(*rules)))
            shutil.rmtree(cache, ignore_errors=True)
            first, command = (
                casino.timed("odds", file).seconds,
                median(casino.timed("odds", file).seconds for _ in range(5)),
            )
            editor = median(float(casino.python(IN_THE_EDITOR.format(source=source))) for _ in range(3))
            edge = json.loads(casino.run("odds", file, "--format=json").out)["wagers"]["bet"]["house_edge"]
            times = {"editor": editor, "command": command, "first": first}
            if not program.exists():
                row(rules, f"{edge:.12f}", *(f"{name} {ours:.2f} s" for name, ours in times.items()))
                continue
            their_edge, theirs = baseline(program, rules)
            ratios = (f"{name} {ours:.2f} s, {theirs / ours:.1f}×" for name, ours in times.items())
            row(rules, f"{edge:.12f}, off by {abs(edge - their_edge):.0e}", f"C {theirs:.1f} s", *ratios)
