"""Rounds over HTTP, beside a bare view on the same server and beside pgbench."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import mean, median, quantiles

from benchmarks.bench import SEVEN_SEATS, Bench, Terminal, bench, row

TURNS, REQUESTS = 5, 300  # the two take turns, so that a noisy moment hurts both

MORE_TABLES = """
import json
from django.utils.timezone import now
from casino.models import Staff
from ledger.models import Table
from ledger.tables.set_up import add_table, issue_terminal
by, paytable = Staff.objects.get(is_superuser=True), Table.objects.get(code="TCP-1").paytable
tables = [add_table(f"B{n}", paytable, "hand", None, {"ante": (100, 50000)}, by=by, now=now()) for n in range(4)]
Table.objects.update(opened_at=now())
print(json.dumps({table.code: issue_terminal(table, "Bench", by=by, now=now())[1] for table in tables}))
"""


def load(casino: Bench, tokens: dict[str, str], path: str) -> tuple[float, list[float]]:
    def play(table: str) -> list[float]:
        terminal = Terminal(casino.port, tokens[table])
        for _ in range(REQUESTS):
            terminal.post(path.format(table), SEVEN_SEATS)
        return terminal.times

    started = time.perf_counter()
    with ThreadPoolExecutor(len(tokens)) as pool:
        times = [each for terminal in pool.map(play, tokens) for each in terminal]
    return len(times) / (time.perf_counter() - started), times


def compare(casino: Bench, tokens: dict[str, str], label: str) -> float:
    turns = [[load(casino, tokens, path) for path in ("tables/{}/rounds", "bare")] for _ in range(TURNS + 1)][1:]
    rounds, bare = (median(turn[n][0] for turn in turns) for n in (0, 1))
    p99 = quantiles([each for turn in turns for each in turn[0][1]], n=100)[98]
    row(label, f"{rounds:.0f}/s, p99 {1000 * p99:.1f} ms", f"bare view {bare:.0f}/s", f"{rounds / bare:.2f}")
    return rounds


def actions(casino: Bench) -> None:
    stepwise, whole = (Terminal(casino.port, casino.tokens[code]) for code in ("TCP-2", "TCP-1"))
    bets = {"hands": [{name: hand[name] for name in ("seat", "stake", "side_stake")} for hand in SEVEN_SEATS["hands"]]}
    for _ in range(150):
        round_id = json.loads(stepwise.post("tables/TCP-2/rounds", bets))["id"]
        stepwise.times.pop()
        for seat in range(1, 8):
            stepwise.post(f"rounds/{round_id}/actions", {"seat": seat, "action": "play"})
            whole.post("tables/TCP-1/rounds", SEVEN_SEATS)
    action, last, round = (1000 * mean(times) for times in (stepwise.times, stepwise.times[6::7], whole.times))
    row(
        "an action",
        f"{action:.2f} ms; the one that settles, {last:.2f} ms",
        f"whole round {round:.2f} ms",
        f"{action / round:.2f}",
    )


def main() -> None:
    with bench("--only=web") as casino:
        tokens = json.loads(casino.python(MORE_TABLES))
        casino.connect().execute("CREATE TABLE bare (id bigserial PRIMARY KEY, hands int)").connection.close()
        rate = compare(casino, {"B0": tokens["B0"]}, "one terminal")
        pgbench = casino.pgbench()
        row("one terminal", f"{rate:.0f}/s", f"pgbench {pgbench:.0f}/s", f"{rate / pgbench:.2f}")
        compare(casino, tokens, "four terminals")
        actions(casino)
        casino.down()
        casino.run("reconcile")
        casino.up()
        compare(casino, tokens, "four terminals, with the jobs running")
