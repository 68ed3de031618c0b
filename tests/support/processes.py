"""Pitbook as its users run it: real commands, real servers, and HTTP on loopback."""

import http.client
import json
import os
import re
import subprocess
import sys
import time
import uuid
from functools import cached_property
from pathlib import Path

import psycopg

ROOT = Path(__file__).parents[2]

WHOLE_ROUND = {
    "house_cards": ["JS", "9D", "4C"],
    "hands": [{"seat": 2, "stake": "10.00", "side_stake": "10.00", "cards": ["7H", "7D", "3S"], "decisions": ["play"]}],
}
ROYAL = {
    "house_cards": ["KS", "AS"],
    "hands": [{"stake": 25, "cards": ["10S", "JS", "QS"], "decisions": ["ride", "ride"]}],
}
FURNISH = """
import json
from django.conf import settings
from tests.support.floor import Floor
settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
floor = Floor()
print(json.dumps({code: floor[code] and floor.tokens[code] for code in ("TCP-1", "LIR-1", "TCP-2", "STUD-1")}))
"""


SERVICES = """
from django.conf import settings
print(settings.DATABASES["default"]["HOST"], settings.DATABASES["default"]["PASSWORD"], settings.CELERY_BROKER_URL)
"""


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return outcome


class Casino:
    def __init__(self, home, root=ROOT, **settings):
        self.home, self.root = Path(home), root
        self.environment = {
            **os.environ,
            "PITBOOK_HOME": str(home),
            "DJANGO_SETTINGS_MODULE": "casino.settings",
            **settings,
        }
        self.environment.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)
        self.server = self.port = None

    def spawn(self, *arguments, under=(), **options):
        command = [*under, sys.executable, self.root / "manage.py", *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen(command, env=self.environment, text=True, stdin=subprocess.DEVNULL, **options)

    def run(self, *arguments, status=0):
        process = self.spawn(*arguments)
        process.out, process.errors = process.communicate(timeout=300)
        assert process.returncode == status, process.out + process.errors
        assert "Traceback" not in process.errors
        return process

    def python(self, code):
        return self.run("shell", "--verbosity=0", "-c", code).out

    def furnish(self):
        self.tokens = json.loads(self.python(FURNISH))
        return self

    @cached_property
    def services(self):
        """Its PostgreSQL's socket folder and password, and its Redis."""
        return self.python(SERVICES).split()

    def connect(self):
        host, password, _ = self.services
        return psycopg.connect(host=host, password=password, user="pitbook", autocommit=True)

    def rows(self, report):
        return json.loads(self.run("export", report, "--format=json").out)["rows"]

    def up(self, *options):
        self.log = self.home.with_name(f"{self.home.name}.log")
        with self.log.open("a") as log:
            self.server = self.spawn("up", "--port", self.port or 0, *options, stderr=log)
        self.greeting = self.server.stdout.readline()
        assert self.greeting, self.log.read_text()
        if found := re.fullmatch(r"Pitbook is ready at http://127\.0\.0\.1:(\d+)/\n", self.greeting):
            self.port = int(found[1])
        return self

    def down(self):
        if self.server:
            self.server.terminate()
            self.server.communicate(timeout=60)
            return self.server.returncode
        return None

    def request(self, method, path, body=None, headers=None):
        client = http.client.HTTPConnection("127.0.0.1", self.port, timeout=10)
        try:
            content = body if isinstance(body, str) else body and json.dumps(body)
            client.request(method, path, content, {"Content-Type": "application/json", **(headers or {})})
            response = client.getresponse()
            response.text = response.read().decode()
            return response
        finally:
            client.close()

    def post(self, table, path, body, key=None):
        headers = {"Authorization": f"Bearer {self.tokens[table]}", "Idempotency-Key": key or uuid.uuid4().hex}
        return self.request("POST", f"/api/v1/{path}", body, headers)

    def settle(self, body=WHOLE_ROUND, table="TCP-1", key=None):
        return self.post(table, f"tables/{table}/rounds/", body, key)

    def children(self, named=""):
        """The processes that this `up` started."""
        listing = subprocess.run(
            ["ps", "-ww", "-A", "-o", "pid=,ppid=,args="], capture_output=True, text=True, check=True
        )
        rows = [line.split(None, 2) for line in listing.stdout.splitlines()]
        return [int(pid) for pid, parent, args in rows if int(parent) == self.server.pid and re.search(named, args)]

    @property
    def postmaster(self):
        return int((self.home / "postgres/postmaster.pid").read_text().split()[0])
