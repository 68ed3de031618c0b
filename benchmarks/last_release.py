"""The poker games' live rounds and imports, beside release 1.0.0 itself. It needs this repository's history."""

import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path
from statistics import median

from benchmarks.bench import bench, row
from benchmarks.live import PLAYS, posting
from tests.support.processes import ROOT

RELEASE = "a1f0af7"
LIVE_TURNS, IMPORT_TURNS = 15, 5  # the two take turns, so that a noisy moment hurts them alike
HANDS = 35_000
LOGS = [("three-card-poker", 7), ("progressive-stud", 7), ("bonus-let-it-ride", 1), ("jacks-or-better", 1)]


def tell(work: str, turns: list[list[float]]) -> None:
    today, then = map(median, zip(*turns, strict=True))
    row(work, f"{today:,.0f}/s", f"1.0.0 {then:,.0f}/s", f"{median(ours / theirs for ours, theirs in turns):.2f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        # That release's servers import from the working folder.
        with chdir(folder), bench("--only=web") as today, bench("--only=web", root=Path(folder)) as then:
            casinos, play = (today, then), posting("tables/{}/rounds")
            turns = [[each.load(["TCP-1"], play, PLAYS).rate for each in casinos] for _ in range(1 + LIVE_TURNS)]
            tell("a live round", turns[1:])
            for number, (paytable, seats) in enumerate(LOGS):
                log, turns = Path(folder, "log.csv"), []
                for turn in range(IMPORT_TURNS):
                    options = f"--paytable={paytable}", f"--seats={seats}", f"--rounds={HANDS // seats}"
                    then.run("simulate", *options, f"--table=SIM-{number}-{turn}", f"--output={log}")
                    turns.append([HANDS / each.timed("import", log, "--add-tables").seconds for each in casinos])
                tell(f"hands of {paytable} imported", turns)
