"""A furnished casino to measure, on its own durable PostgreSQL."""

import http.client
import json
import os
import re
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import psycopg

from casino.launcher.programs import postgres_programs
from tests.support.processes import Casino

_CARDS = ["2S 7H KD", "3S 3H 9C", "4D 5C 6H", "AS QS 8S", "10H JC 2D", "KS KH 4C", "QD 9H 7C"]
SEVEN_SEATS = {
    "house_cards": ["QC", "8D", "5S"],
    "hands": [
        {"seat": seat, "stake": "10.00", "side_stake": "5.00", "cards": cards.split(), "decisions": ["play"]}
        for seat, cards in enumerate(_CARDS, start=1)
    ],
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


class Bench(Casino):
    def timed(self, *arguments: object) -> Cost:
        """A whole command, start-up included, and the peak memory of its largest process."""
        started, process = time.perf_counter(), self.spawn(*arguments, stdout=subprocess.DEVNULL)
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        assert status == 0, errors
        return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)

    def connect(self) -> psycopg.Connection[Any]:
        host, password, _ = self.services()
        return psycopg.connect(host=host, password=password, user="pitbook", dbname="pitbook", autocommit=True)

    def pgbench(self, seconds: int = 6) -> float:
        """Its default transaction, from one client, on the same server."""
        with self.connect() as database:
            access = {"PGHOST": database.info.host, "PGPASSWORD": database.info.password, "PGUSER": "pitbook"}
        for options in (["--initialize", "--quiet"], [f"--time={seconds}"]):
            command = [postgres_programs() / "pgbench", *options, "pitbook"]
            said = subprocess.run(command, env=os.environ | access, capture_output=True, text=True, check=True).stdout
        return float(re.findall(r"tps = ([\d.]+)", said)[0])


class Terminal:
    """One kept-alive connection, and how long each of its requests took."""

    def __init__(self, port: int, token: str) -> None:
        self.connection, self.token = http.client.HTTPConnection("127.0.0.1", port, timeout=10), token
        self.times: list[float] = []

    def post(self, path: str, body: object) -> bytes:
        content = json.dumps(body).encode()
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Idempotency-Key": uuid.uuid4().hex,
            "Content-Type": "application/json",
        }
        started = time.perf_counter()
        self.connection.request("POST", f"/api/v1/{path}/", content, headers)
        response = self.connection.getresponse()
        answer = response.read()
        self.times.append(time.perf_counter() - started)
        assert response.status < 300, answer
        return answer


@contextmanager
def bench(*options: str) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as folder:
        casino = Bench(Path(folder, "casino"), DJANGO_SETTINGS_MODULE="benchmarks.settings")
        try:
            yield casino.furnish().up(*options)
        finally:
            casino.down()


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
