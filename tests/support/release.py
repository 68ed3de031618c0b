"""Writes a release's fixtures: `python -m tests.support.release tests/data/releases/X`.

The backups hold the keys of casinos that are thrown away at once.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

from django.utils import timezone

from casino.launcher.programs import postgres_programs
from tests.support.play import WORKED
from tests.support.processes import Casino
from tests.support.promises import names_in
from tests.support.settlements import write_settlements

PLAY = """
from django.conf import settings
from django.utils.timezone import now
from casino.approvals.procedures import sign
from ledger.rounds.voids import ask_to_void, void_open_round
from reports.closing import close_day, next_day_to_close
from tests.support.floor import Floor, stacked
from tests.support.play import PAIR_OF_SEVENS, STUD_DEALER, STUD_ROYAL, deal

settings.ALLOWED_HOSTS.append("testserver")
floor = Floor()
void = ask_to_void(floor.settle("TCP-1", PAIR_OF_SEVENS), "Wrong seat", by=floor.dealer, now=now())
payout = floor.settle("STUD-1", deal(STUD_DEALER, STUD_ROYAL)).large_payouts.get().approval
for approval in (void, payout):
    sign(approval, by=floor.shift_manager, now=now())
misdeal = floor.terminal("STUD-1").bet({"stake": 5, "side_stake": 1})["id"]
void_open_round(floor["STUD-1"].pk, misdeal, "Misdeal", by=floor.pit_boss, now=now())
machine = floor.terminal("VP-1")
machine.ok("credit/", amount=20)
with stacked("2H 5H 8H JH QH", "7S KD", "JS JD 4C 8H 3S"):
    machine.bet({"stake": 5}), machine.act("hold", cards="2H 5H 8H JH QH")
    machine.act("half"), machine.act("pick", position=1)
    machine.bet({"stake": 5})
floor.count(floor.close("TCP-1"), 0), floor.count(floor.close("STUD-1"), 20_00)
close_day(next_day_to_close(now()), by=floor.shift_manager, now=now())
"""


def surface():
    """Each command's options, and each report's columns."""
    from django.core.management import get_commands, load_command_class

    from reports.definitions.catalogue import REPORTS

    ours = {name: app for name, app in get_commands().items() if app in ("casino", "games", "ledger", "reports")}
    parsers = {name: load_command_class(app, name).create_parser("pitbook", name) for name, app in sorted(ours.items())}
    return {
        "commands": {
            name: {
                "/".join(action.option_strings) or action.dest: list(action.choices or ())
                for action in parser._actions
                if action.help != argparse.SUPPRESS
            }
            for name, parser in parsers.items()
            if name not in ("changepassword", "createsuperuser", "demo")
        },
        "reports": {name: [column.name for column in report.columns] for name, report in REPORTS.items()},
    }


def every_report(moment):
    """As of one moment, since some go on to the present."""
    from reports.definitions.catalogue import REPORTS
    from tests.support.floor import report

    with mock.patch.object(timezone, "now", return_value=moment):
        return {name: report(name) for name in REPORTS}


def dump_database(path):
    """As plain SQL, so that loading it takes no Pitbook at all."""
    from django.conf import settings

    database = settings.DATABASES["default"]
    address = {f"PG{name}": database[name] for name in ("HOST", "USER", "PASSWORD")}
    command = [postgres_programs() / "pg_dump", "--rows-per-insert=500", "--no-owner", "--no-privileges", "pitbook"]
    dump = subprocess.run(command, env=os.environ | address, check=True, stdout=subprocess.PIPE).stdout
    path.write_bytes(gzip.compress(re.sub(rb"(?m)^\\(un)?restrict .*$", b"", dump), mtime=0))


def write_busy_night(folder):
    """Called inside a new casino."""
    from tests.support.busy_night import Night
    from tests.support.floor import run

    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        kept, ended = Night(Path(scratch)).work(), timezone.now()
    (folder / "kept.json").write_text(json.dumps(kept | {"ended": ended.isoformat()}, indent=1))
    (folder / "reports.json.gz").write_bytes(gzip.compress(json.dumps(every_report(ended)).encode(), mtime=0))
    run("export", "evidence", f"--output={folder / 'pack.zip'}")
    run("export", "public-key", f"--output={folder / 'casino.pub'}")
    run("backup", folder / "casino.backup")
    dump_database(folder / "database.sql.gz")


def write_games(folder):
    write_settlements(folder / "settlements.json.gz")
    names = (f" {json.dumps(name)}: {json.dumps(parameters)}" for name, parameters in names_in("games").items())
    (folder / "games.json").write_text("{\n" + ",\n".join(names) + "\n}\n")


def write_second_set(folder):
    with tempfile.TemporaryDirectory() as scratch:
        Casino(Path(scratch, "casino")).python(
            f"import tests.support.release as r; folder = r.Path({str(folder.resolve())!r})\n"
            "r.write_games(folder); r.write_busy_night(folder / 'busy-night')"
        )


def main(folder):
    folder.mkdir(parents=True)
    write_second_set(folder)
    with tempfile.TemporaryDirectory() as scratch:
        casino = Casino(Path(scratch, "casino"))
        casino.python(PLAY)
        casino.run("import", WORKED, "--add-tables")
        casino.run("reconcile")
        for report, name in [
            ("evidence", "pack.zip"),
            ("public-key", "casino.pub"),
            ("trial-balance", "trial-balance.json"),
        ]:
            casino.run("export", report, f"--output={folder / name}")
        casino.run("backup", folder / "casino.backup")
        surveyed = "import json, tests.support.release as r; print(json.dumps(r.surface(), indent=1))"
        (folder / "surface.json").write_text(casino.python(surveyed))
        casino.run("spectacular", "--format=openapi-json", f"--file={folder / 'openapi.json'}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
