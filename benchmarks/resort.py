"""How near one machine comes to a resort's play, with every job running, and what would limit a larger one."""

import json
import time
from statistics import median, quantiles

from benchmarks.bench import SEVEN_SEATS, Bench, Terminal, bench, row
from games.cards import DECK
from tests.support.processes import ROYAL, eventually

PLAYS = 2000
STUD_ROUND = {
    "house_cards": DECK[35:40],
    "hands": [
        {"seat": seat + 1, "stake": "10.00", "side_stake": "1.00", "cards": DECK[seat:35:7], "decisions": ["raise"]}
        for seat in range(7)
    ],
}


def video_poker(machine: Terminal) -> None:
    """Bet and draw. The next bet collects any win."""
    round = json.loads(machine.post(f"tables/{machine.table}/rounds", {"hands": [{"stake": "5.00"}]}))
    kept = round["hands"][0]["cards"][:2]
    machine.post(f"rounds/{round['id']}/actions", {"seat": 1, "action": "hold", "cards": kept})


def seconds_until_flagged(casino: Bench) -> float:
    flags = "SELECT count(*) FROM reports_flag WHERE kind = 'over_cap'"
    before, started = casino.database.execute(flags).fetchone(), time.perf_counter()
    casino.terminal("LIR-1").post("tables/LIR-1/rounds", ROYAL)
    eventually(lambda: casino.database.execute(flags).fetchone() > before)
    return time.perf_counter() - started


def main() -> None:
    with bench() as casino:
        machines = casino.add_tables("VP-1", 4)
        for machine in machines:
            casino.terminal(machine).post(f"tables/{machine}/credit", {"amount": 10 * PLAYS})
        plays = {
            "video poker": (machines, video_poker),
            "seven seats": (casino.add_tables("TCP-1", 4), lambda t: t.post(f"tables/{t.table}/rounds", SEVEN_SEATS)),
            "one pool": (casino.add_tables("STUD-1", 4), lambda t: t.post(f"tables/{t.table}/rounds", STUD_ROUND)),
        }
        for label, (tables, play) in plays.items():
            casino.load(tables, play, 50)
            before, load = casino.postgres_seconds(), casino.load(tables, play, PLAYS)
            postgres = 1000 * (casino.postgres_seconds() - before) / PLAYS / len(tables)
            p99 = 1000 * quantiles(load.times, n=100)[98]
            row(label, f"{load.rate:.0f} rounds/s", f"p99 {p99:.1f} ms", f"PostgreSQL {postgres:.2f} ms a round")
        waits = [seconds_until_flagged(casino) for _ in range(5)]
        row("a payout flagged", f"median {median(waits):.1f} s", f"slowest of {len(waits)}, {max(waits):.1f} s")
