"""A furnished casino to measure, on its own durable PostgreSQL."""

import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import psycopg

from casino.launcher.programs import postgres_programs
from tests.support.processes import ROOT, Casino

_CARDS = ["2S 7H KD", "3S 3H 9C", "4D 5C 6H", "AS QS 8S", "10H JC 2D", "KS KH 4C", "QD 9H 7C"]
SEVEN_SEATS = {
    "house_cards": ["QC", "8D", "5S"],
    "hands": [
        {"seat": seat, "stake": "10.00", "side_stake": "5.00", "cards": cards.split(), "decisions": ["play"]}
        for seat, cards in enumerate(_CARDS, start=1)
    ],
}
MORE_TABLES = """
import json
from django.utils.timezone import now
from casino.tokens import new_token
from games.models import THE_BEGINNING, Paytable
from ledger.models import Limit, Table, Terminal
from ledger.tables.set_up import open_books, usual_limits
from reports.simulation.demo import FLOOR
pitch = FLOOR[{like!r}]
alike = dict(paytable=Paytable.objects.get(name=pitch.paytable), dealt_by=pitch.dealt_by, opened_at=now())
tokens = {{f"{like}-{{n}}": new_token() for n in range({number})}}
open_books(tables := [Table(code=code, **alike) for code in tokens], by="Bench", now=now())
Limit.objects.bulk_create(
    Limit(table=table, wager=wager, minimum=1_00, maximum=500_00, starts_at=THE_BEGINNING, set_at=now())
    for table in tables for wager in usual_limits(table.paytable, 0, 0)
)
Terminal.objects.bulk_create(Terminal(table=t, token_digest=tokens[t.code][1], issued_at=now()) for t in tables)
print(json.dumps({{code: token for code, (token, _) in tokens.items()}}))
"""
SIGN_IN = """
from django.test import Client
from casino.models import Staff
browser, manager = Client(), Staff.objects.get(username="shift_manager")
browser.force_login(manager, "django.contrib.auth.backends.ModelBackend")
print(browser.cookies["sessionid"].value)
"""
# A child's peak memory starts from its parent's, so a small process stands between the benchmark and the command.
STOPWATCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


class Load(NamedTuple):
    rate: float
    times: list[float]  # of each request


class Bench(Casino):
    def add_tables(self, like: str, number: int) -> list[str]:
        tokens = json.loads(self.python(MORE_TABLES.format(like=like, number=number)))
        self.tokens |= tokens
        return list(tokens)

    def terminal(self, table: str) -> "Terminal":
        return Terminal(self.port, table, self.tokens[table])

    def load(self, tables: list[str], play: Callable[["Terminal"], object], times: int) -> Load:
        """A terminal at each table plays so many times, as fast as it is answered."""
        terminals, started = [self.terminal(table) for table in tables], time.perf_counter()
        with ThreadPoolExecutor(len(tables)) as pool:
            list(pool.map(lambda terminal: [play(terminal) for _ in range(times)], terminals))
        rate = times * len(tables) / (time.perf_counter() - started)
        return Load(rate, [each for terminal in terminals for each in terminal.times])

    def sign_in(self) -> str:
        """A shift manager's cookie."""
        return f"sessionid={self.python(SIGN_IN).strip()}"

    def disk(self) -> int:
        """What the ledger's tables and their indexes take."""
        self.database.execute("VACUUM")
        ours = "FROM pg_class WHERE relkind = 'r' AND relname LIKE 'ledger%'"
        return self.database.execute(f"SELECT sum(pg_total_relation_size(oid)) {ours}").fetchone()[0]

    @cached_property
    def database(self) -> psycopg.Connection[Any]:
        return self.connect()

    def timed(self, *arguments: object) -> Cost:
        """A whole command, start-up included, and the peak memory of its largest process."""
        process = self.spawn(*arguments, under=(sys.executable, "-c", STOPWATCH))
        cost, errors = process.communicate()
        assert process.returncode == 0, errors
        return Cost(*map(float, cost.split()))

    def pgbench(self, seconds: int = 6) -> float:
        """Its default transaction, from one client, on the same server."""
        access = {"PGHOST": self.database.info.host, "PGPASSWORD": self.database.info.password, "PGUSER": "pitbook"}
        for options in (["--initialize", "--quiet"], [f"--time={seconds}"]):
            command = [postgres_programs() / "pgbench", *options, "pitbook"]
            said = subprocess.run(command, env=os.environ | access, capture_output=True, text=True, check=True).stdout
        return float(re.findall(r"tps = ([\d.]+)", said)[0])


class Terminal:
    """One kept-alive connection, and how long each of its requests took."""

    def __init__(self, port: int, table: str, token: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=10)
        self.table, self.token = table, token
        self.times: list[float] = []

    def post(self, path: str, body: object, query: str = "") -> bytes:
        content = json.dumps(body).encode()
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Idempotency-Key": str(uuid.uuid4()),
            "Content-Type": "application/json",
        }
        started = time.perf_counter()
        self.connection.request("POST", f"/api/v1/{path}/{query}", content, headers)
        response = self.connection.getresponse()
        answer = response.read()
        self.times.append(time.perf_counter() - started)
        assert response.status < 300, answer
        return answer


@contextmanager
def bench(*options: str, root: Path = ROOT) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as folder:
        casino = Bench(Path(folder, "casino"), root, DJANGO_SETTINGS_MODULE="benchmarks.settings")
        try:
            yield casino.furnish().up(*options)
        finally:
            casino.down()


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
