"""The same work at 20 tables and at 2,000, and rounds beside clients that stall and people who read."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from itertools import cycle
from statistics import median
from threading import Event

from benchmarks.bench import SEVEN_SEATS, Bench, bench, row

PACKED, STALLED, READERS = 532, 1000, 8
READ = ("", "hold/", "yield/", "ledger/round/", "report/hold/view/", "report/trial-balance/view/")


def work(casino: Bench, tables: int) -> dict[str, float]:
    hand, now = "three-card-poker,5,5,7H 7D 3S,JS 9D 4C,play", f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    lines = ["round,played_at,table,paytable,stake,side_stake,cards,house_cards,decisions"]
    lines += [f"{n},2026-03-14 20:00,T-{n % 4},{hand}" for n in range(PACKED)]
    lines += [f"today,{now},T-{n},{hand}" for n in range(tables)]
    (log := casino.home / "log.csv").write_text("\n".join(lines))
    pack = "export", "evidence", "--from=2026-03-14", "--to=2026-03-14", f"--output={casino.home / 'pack.zip'}"
    times = {"importing the new tables": casino.timed("import", log, "--add-tables").seconds}
    times["the first `reconcile`"] = casino.timed("reconcile").seconds
    casino.database.execute("VACUUM ANALYZE")
    times["`reconcile` with nothing new"] = median(casino.timed("reconcile").seconds for _ in range(3))
    times[f"a pack of {PACKED} entries"] = median(casino.timed(*pack).seconds for _ in range(3))
    cookie = casino.sign_in()
    for name, page in (("the floor page", ""), ("the hold page", "hold/")):
        times[name] = median(read(casino, page, cookie) for _ in range(15))
    return times


def read(casino: Bench, page: str, cookie: str) -> float:
    started = time.perf_counter()
    assert casino.request("GET", f"/admin/{page}", headers={"Cookie": cookie}).status == 200
    return time.perf_counter() - started


def tell_of_rounds(casino: Bench, label: str) -> None:
    times = casino.load(["TCP-1"], lambda terminal: terminal.post("tables/TCP-1/rounds", SEVEN_SEATS), 1500).times
    row(label, f"median {1000 * median(times):.1f} ms", f"slowest {1000 * max(times):.0f} ms")


def beside_stalled_clients(casino: Bench) -> None:
    headers = f"HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {casino.tokens['TCP-1']}\r\nContent-Length: 99\r\n"
    with ExitStack() as stalled:
        for number in range(STALLED):
            client = stalled.enter_context(socket.create_connection(("127.0.0.1", casino.port)))
            client.sendall(f"POST /api/v1/tables/TCP-1/rounds/ {headers}".encode() + b"\r\n{" * (number % 2))
        tell_of_rounds(casino, f"beside {STALLED:,} half-sent requests")


def beside_readers(casino: Bench) -> None:
    cookie, done = casino.sign_in(), Event()

    def keep_reading() -> None:
        pages = cycle(READ)
        while not done.is_set():
            read(casino, next(pages), cookie)

    with ThreadPoolExecutor(READERS) as pool:
        readers = [pool.submit(keep_reading) for _ in range(READERS)]
        try:
            tell_of_rounds(casino, f"beside {READERS} readers who never pause")
        finally:
            done.set()
    for reader in readers:
        reader.result()


def main() -> None:
    with bench("--only=web") as narrow, bench("--only=web") as wide:
        few, many = work(narrow, 20), work(wide, 2000)
        for name in few:
            row(name, f"{few[name]:.2f} s", f"{many[name]:.2f} s")
        for label in ("rounds, while warming up", "rounds alone"):
            tell_of_rounds(wide, label)
        beside_stalled_clients(wide), beside_readers(wide)
