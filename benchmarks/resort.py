"""100 tables and 2,000 machines, paced as players are, with every job running and ten floor pages open."""

import asyncio
import gc
import json
import math
import random
import time
import uuid
from statistics import median, quantiles

import uvloop

from benchmarks.bench import SEVEN_SEATS, Bench, bench, row
from tests.support.processes import ROYAL, eventually

TABLES, MACHINES, FLOOR_PAGES = 100, 2000, 10
TABLES_SHARE = 1 / 200  # of all rounds: one a minute at each, when a machine plays one in six seconds
RATES = (30, 45, 60, 90, 120, 150, 180, 220, 270, 330, 400)  # rounds a second
SECONDS = 30
KEPT_ALIVE = 25  # seconds, a little less than the server allows
MOST_P99 = 0.05
ALL_RECONCILED = """INSERT INTO reports_run (table_id, started_at, seconds, covered, findings, failure)
SELECT id, now(), 0, '', 0, '' FROM ledger_table"""


class Device:
    """One kept-alive connection. A thread for each would take more of the cores than the casino does."""

    def __init__(self, port: int, header: str, table: str = "") -> None:
        self.port, self.header, self.table, self.streams = port, header, table, None
        self.last_used = -math.inf

    async def ask(self, method: str, path: str, body: object = None) -> bytes:
        content = json.dumps(body) if body else ""
        request = (
            f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n{self.header}\r\nIdempotency-Key: {uuid.uuid4()}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n{content}"
        ).encode()
        if time.monotonic() > self.last_used + KEPT_ALIVE:
            if self.streams:
                self.streams[1].close()
            self.streams = await asyncio.open_connection("127.0.0.1", self.port)
        (reader, writer), self.last_used = self.streams, time.monotonic()
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(head.lower().partition(b"content-length:")[2].split()[0]))
        assert head.startswith(b"HTTP/1.1 20"), answer
        return answer


class Spell:
    """A request's time runs from when it was due, so a server that falls behind cannot slow the players down."""

    def __init__(self) -> None:
        self.ends, self.rounds, self.times, self.pages = time.monotonic() + SECONDS, 0, [], []

    async def send(self, device: Device, due: float, path: str, body: object) -> bytes:
        await asyncio.sleep(due - time.monotonic())
        answer = await device.ask("POST", f"/api/v1/{path}/", body)
        self.times.append(time.monotonic() - due)
        return answer

    async def play(self, device: Device, pace: float, is_machine: bool) -> None:
        due, rounds = time.monotonic() + random.uniform(0, pace), f"tables/{device.table}/rounds"
        while due < self.ends:
            if is_machine:  # the next bet collects any win
                dealt = json.loads(await self.send(device, due, rounds, {"hands": [{"stake": "5.00"}]}))
                hold = {"seat": 1, "action": "hold", "cards": dealt["hands"][0]["cards"][:2]}
                await self.send(device, due + 2, f"rounds/{dealt['id']}/actions", hold)
            else:
                await self.send(device, due, rounds, SEVEN_SEATS)
            self.rounds += 1
            due += pace * random.uniform(0.7, 1.3)

    async def watch(self, browser: Device) -> None:
        await asyncio.sleep(random.uniform(0, 5))
        while (started := time.monotonic()) < self.ends:
            await browser.ask("GET", "/admin/")
            self.pages.append(time.monotonic() - started)
            await asyncio.sleep(5)


async def climb(casino: Bench, tables: list[str], machines: list[str], rates: tuple[int, ...]) -> None:
    devices = {
        code: Device(casino.port, f"Authorization: Bearer {casino.tokens[code]}", code) for code in casino.tokens
    }
    cookie = casino.sign_in()
    browsers = [Device(casino.port, f"Cookie: {cookie}") for _ in range(FLOOR_PAGES)]
    for code in machines:
        await devices[code].ask("POST", f"/api/v1/tables/{code}/credit/", {"amount": 1000})
    misses = 0
    for rate in rates:
        gc.collect(), gc.disable()  # or the players' own pauses would be put down to the casino
        spell = Spell()
        await asyncio.gather(
            *(spell.play(devices[code], TABLES / (rate * TABLES_SHARE), False) for code in tables),
            *(spell.play(devices[code], MACHINES / (rate * (1 - TABLES_SHARE)), True) for code in machines),
            *map(spell.watch, browsers),
        )
        p99, lag = quantiles(spell.times, n=100)[98], "SELECT max(extract(epoch FROM now() - at)) FROM casino_pulse"
        row(
            f"{spell.rounds / SECONDS:.0f} rounds/s",
            f"median {1000 * median(spell.times):.1f} ms, p99 {1000 * p99:.1f} ms",
            f"floor page {median(spell.pages):.2f} s",
            f"longest since a job's pulse {casino.database.execute(lag).fetchone()[0]:.0f} s",
        )
        if (misses := misses + (p99 > MOST_P99)) == 2:
            break
    gc.enable()


def seconds_until_flagged(casino: Bench) -> float:
    flags = "SELECT count(*) FROM reports_flag WHERE kind = 'over_cap'"
    before, started = casino.database.execute(flags).fetchone(), time.perf_counter()
    casino.terminal("LIR-1").post("tables/LIR-1/rounds", ROYAL)
    eventually(lambda: casino.database.execute(flags).fetchone() > before)
    return time.perf_counter() - started


def main() -> None:
    with bench() as casino:
        floor = casino.add_tables("TCP-1", TABLES), casino.add_tables("VP-1", MACHINES)
        casino.database.execute(ALL_RECONCILED)
        row("while no table is due")
        uvloop.run(climb(casino, *floor, RATES[1:]))
        casino.database.execute("DELETE FROM reports_run")
        row("while every table is")
        uvloop.run(climb(casino, *floor, RATES))
        waits = [seconds_until_flagged(casino) for _ in range(5)]
        row("a payout flagged", f"median {median(waits):.1f} s", f"slowest of {len(waits)}, {max(waits):.1f} s")
