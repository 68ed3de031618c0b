"""The poker games' live rounds and imports, beside release 1.0.0 itself. It needs this repository's history."""

import json
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from statistics import median

from benchmarks.bench import Bench, Terminal, bench, row
from benchmarks.live import PLAYS, posting
from tests.support.processes import ROOT

RELEASE = "a1f0af7"
LIVE_TURNS, IMPORT_TURNS = 15, 5  # the two take turns, so that a noisy moment hurts them alike
HANDS, STORED = 35_000, 3000
A_MACHINE = """
from django.utils.timezone import now
from casino.models import Staff
from games.models import Paytable
from ledger.models import Table
from ledger.tables.set_up import add_table, issue_terminal
who = dict(by=Staff.objects.get(is_superuser=True), now=now())
machine = add_table("VP-1-0", Paytable.objects.get(name="jacks-or-better"), "server", None, {}, **who)
Table.objects.update(opened_at=now())
print(issue_terminal(machine, "Bench", **who)[1])
"""
LOGS = [("three-card-poker", 7), ("progressive-stud", 7), ("bonus-let-it-ride", 1), ("jacks-or-better", 1)]


def tell(work: str, turns: list[list[float]]) -> None:
    today, then = map(median, zip(*turns, strict=True))
    row(work, f"{today:,.0f}/s", f"1.0.0 {then:,.0f}/s", f"{median(ours / theirs for ours, theirs in turns):.2f}")


def video_poker(machine: Terminal) -> None:
    """Bet and draw. The next bet collects any win."""
    round = json.loads(machine.post(f"tables/{machine.table}/rounds", {"hands": [{"stake": "5.00"}]}))
    machine.post(
        f"rounds/{round['id']}/actions", {"seat": 1, "action": "hold", "cards": round["hands"][0]["cards"][:2]}
    )


def bytes_a_round(casino: Bench, code: str, play: Callable[[Terminal], object]) -> str:
    if code not in casino.tokens:
        casino.tokens[code] = casino.python(A_MACHINE).strip()
        casino.terminal(code).post(f"tables/{code}/credit", {"amount": 10 * STORED})
    casino.load([code], play, 100)
    before, _ = casino.disk(), casino.load([code], play, STORED)
    return f"{(casino.disk() - before) / STORED:,.0f} B"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        # That release's servers import from the working folder.
        with chdir(folder), bench("--only=web") as today, bench("--only=web", root=Path(folder)) as then:
            casinos, play = (today, then), posting("tables/{}/rounds")
            # The smaller rows first, or they would fill the gaps that the larger leave in each page.
            for name, code, each_round in (("a machine", "VP-1-0", video_poker), ("seven seats", "TCP-1", play)):
                row(f"disk for a round of {name}", *(bytes_a_round(each, code, each_round) for each in casinos))
            turns = [[each.load(["TCP-1"], play, PLAYS).rate for each in casinos] for _ in range(1 + LIVE_TURNS)]
            tell("a live round", turns[1:])
            for number, (paytable, seats) in enumerate(LOGS):
                log, turns = Path(folder, "log.csv"), []
                for turn in range(IMPORT_TURNS):
                    options = f"--paytable={paytable}", f"--seats={seats}", f"--rounds={HANDS // seats}"
                    then.run("simulate", *options, f"--table=SIM-{number}-{turn}", f"--output={log}")
                    turns.append([HANDS / each.timed("import", log, "--add-tables").seconds for each in casinos])
                tell(f"hands of {paytable} imported", turns)
