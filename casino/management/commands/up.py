import signal
import socket
import threading
import time
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import datetime
from http.client import HTTPConnection, HTTPException
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection

from casino.commands import PitbookCommand, option
from casino.launcher import parts
from casino.launcher.database import database
from casino.launcher.postgres import PrivatePostgres
from casino.launcher.supervisor import Child, stop
from casino.models import Casino, Pulse, Staff
from casino.refusals import Refused, quoted

PATIENCE = 90  # seconds for everything to come up


@option
def port_number(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise Refused("bad_port", f"{quoted(text)} is not a port from 0 to 65535.")
    return int(text)


class Command(PitbookCommand):
    help = "Start the casino: PostgreSQL, Redis, the web server, a worker and the scheduler."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="fill an empty casino with a floor and its play")
        parser.add_argument("--port", type=port_number, default=8000, help="default 8000; 0 takes any free port")
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on; default 127.0.0.1")
        parser.add_argument(
            "--only", choices=parts.PARTS, action="append", help="start this part alone; may be repeated"
        )

    def handle(self, *, demo: bool, port: int, host: str, only: list[str] | None, **_: Any) -> None:
        wanted = set(only or parts.PARTS)
        self.stopping = threading.Event()
        with ExitStack() as stack, suppress(KeyboardInterrupt):
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(number, self.interrupt)
            runs_redis = settings.PRIVATE_REDIS and "worker" in wanted
            for part in sorted(wanted):
                stack.enter_context(parts.running(part))
            listeners = stack.enter_context(parts.listen(host, port)) if "web" in wanted else []
            url = url_of(listeners[0]) if listeners else ""
            postgres = stack.enter_context(database())

            brokers = [parts.redis()] if runs_redis else []
            children = stack.enter_context(parts.web(listeners)) if listeners else []
            children += parts.workers() if "worker" in wanted else []
            children += [parts.beat()] if "beat" in wanted else []
            stack.callback(stop, brokers)
            stack.callback(stop, children)
            for child in (*brokers, *children):
                child.keep_alive()
            if demo or Casino.get().is_demo:  # while they start; a demo that is already furnished notes its address
                call_command("demo", url=url)

            self.wait_until_ready([*brokers, *children], url, with_jobs={"worker", "beat"} <= wanted)
            self.welcome(url, wanted)
            self.supervise([*brokers, *children], postgres)

    def interrupt(self, *_: object) -> None:
        if not self.stopping.is_set():  # a second Ctrl-C must not cut the clean-up short
            self.stopping.set()
            raise KeyboardInterrupt

    def wait_until_ready(self, children: list[Child], url: str, *, with_jobs: bool) -> None:
        before, deadline = pulses(), time.monotonic() + PATIENCE
        waits: dict[str, Callable[[], bool]] = {}
        if url:
            waits["The web server did not answer"] = lambda: answers(url)
        if with_jobs:
            waits["No job ran, so Redis may be out of reach,"] = lambda: pulses() != before
        for failure, is_ready in waits.items():
            while not is_ready():
                for child in children:
                    child.keep_alive()
                    if child.deaths > 2:
                        raise Refused("did_not_start", f"The {child.name} keeps stopping: the cause is above.")
                if time.monotonic() > deadline:
                    raise Refused("did_not_start", f"{failure} in {PATIENCE} seconds.")
                time.sleep(0.1)

    def welcome(self, url: str, wanted: set[str]) -> None:
        if not Staff.objects.exists():
            self.say("This casino has no staff yet. Make its first administrator, in another terminal:")
            self.say("    bin/pitbook createsuperuser    (installed: pitbook createsuperuser)")
        if url:
            self.say(f"Sign in at {url}admin/. The API is described at {url}api/v1/docs/. Ctrl-C stops everything.")
        self.stdout.write(
            f"Pitbook is ready at {url}" if url else f"Pitbook is running its {' and '.join(sorted(wanted))}"
        )
        self.stdout.flush()
        connection.close()

    def supervise(self, children: list[Child], postgres: PrivatePostgres | None) -> None:
        while True:
            time.sleep(0.25)
            for child in children:
                child.keep_alive()
            try:
                if postgres and postgres.revive():
                    self.say("PostgreSQL stopped, and has been restarted.")
            except (Refused, DatabaseError, OSError) as error:
                self.say(str(error))
                time.sleep(5)


def pulses() -> set[tuple[str, datetime]]:
    """Only a change in them tells, as they may be by another machine's clock."""
    return set(Pulse.objects.values_list("job", "at"))


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def answers(url: str) -> bool:
    client = HTTPConnection(url.split("/")[2], timeout=1)
    try:
        client.request("GET", "/static/casino/icon.svg")  # which takes both servers
        return client.getresponse().status < 500
    except (OSError, HTTPException):
        return False
    finally:
        client.close()
