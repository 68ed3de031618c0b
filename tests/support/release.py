"""Writes a release's fixtures, with an entry of every kind: `python -m tests.support.release tests/data/releases/X`.

The backup holds the keys of a casino that is thrown away at once.
"""

import sys
import tempfile
from pathlib import Path

from tests.support.play import WORKED
from tests.support.processes import Casino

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


def main(folder):
    folder.mkdir(parents=True)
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
        casino.run("spectacular", "--format=openapi-json", f"--file={folder / 'openapi.json'}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
