"""Rounds over HTTP, beside a bare view on the same server and beside pgbench."""

import json
from collections.abc import Callable
from statistics import mean, median, quantiles

from benchmarks.bench import SEVEN_SEATS, Bench, Terminal, bench, row

TURNS = 9  # Pitbook and its baselines take turns, so that a noisy moment hurts them alike
PLAYS = 300


def posting(path: str) -> Callable[[Terminal], object]:
    return lambda terminal: terminal.post(path.format(terminal.table), SEVEN_SEATS)


def compare(casino: Bench, tables: list[str], label: str, *, with_pgbench: bool = False) -> None:
    plays = {
        "rounds": posting("tables/{}/rounds"),
        "rows": posting("tables/{}/rows"),
        "bare": posting("tables/{}/bare"),
    }
    rates, times, pgbench = {name: [] for name in plays}, [], []
    for play in plays.values():
        casino.load(tables, play, PLAYS)  # to warm up
    for _ in range(TURNS):
        for name, play in plays.items():
            load = casino.load(tables, play, PLAYS)
            rates[name].append(load.rate)
            times += load.times if name == "rounds" else []
        pgbench += [casino.pgbench(1)] if with_pgbench else []
    rounds, rows, bare = map(median, rates.values())
    p99 = 1000 * quantiles(times, n=100)[98]
    row(label, f"{rounds:.0f}/s, p99 {p99:.1f} ms", f"bare view {bare:.0f}/s", f"{rounds / bare:.2f}")
    row(f"{label}, its rows alone", f"{rows:.0f}/s", f"bare view {bare:.0f}/s", f"{rows / bare:.2f}")
    if pgbench:
        row(label, f"{rounds:.0f}/s", f"pgbench {median(pgbench):.0f}/s", f"{rounds / median(pgbench):.2f}")


def actions(casino: Bench) -> None:
    stepwise, whole = casino.terminal("TCP-2"), casino.terminal("TCP-1")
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


def keys(casino: Bench) -> None:
    """As the terminal page sends them, one at a time."""
    keyed, whole = casino.terminal("TCP-1"), casino.terminal("TCP-1")
    hands = SEVEN_SEATS["hands"]
    bets = {"hands": [{name: hand[name] for name in ("seat", "stake", "side_stake")} for hand in hands], "waits": True}
    cards = [*SEVEN_SEATS["house_cards"], *(card for hand in hands for card in hand["cards"])]
    before = casino.disk()
    for _ in range(100):
        round = f"rounds/{json.loads(keyed.post('tables/TCP-1/rounds', bets))['id']}"
        for key in ({"decision": "play", "all": True}, *({"card": card} for card in cards)):
            keyed.post(f"{round}/keys", {"keys": [key]}, "?felt")
        keyed.post(f"{round}/book", {}, "?felt")
    row("disk for a round keyed card by card", f"{(casino.disk() - before) / 100:,.0f} B")
    for _ in range(100):
        whole.post("tables/TCP-1/rounds", SEVEN_SEATS)
    key, round_time = (1000 * mean(each.times) for each in (keyed, whole))
    row("a key, with the felt", f"{key:.2f} ms", f"whole round {round_time:.2f} ms", f"{key / round_time:.2f}")


def main() -> None:
    with bench("--only=web") as casino:
        tables = casino.add_tables("TCP-1", 4)
        casino.database.execute("CREATE TABLE bare (id bigserial PRIMARY KEY, hands int)")
        compare(casino, tables[:1], "one terminal", with_pgbench=True)
        compare(casino, tables, "four terminals")
        actions(casino)
        keys(casino)
