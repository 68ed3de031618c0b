"""The processes of a running casino."""

import errno
import resource
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from casino import __version__
from casino.environment import places_for_a_sweep, processes_by
from casino.folders import make_data_folder
from casino.launcher import addresses
from casino.launcher.locks import is_held, locked, opened, try_lock
from casino.launcher.programs import redis_program
from casino.launcher.supervisor import Child
from casino.refusals import Refused

PARTS = ("web", "worker", "beat")
_PYTHON = [sys.executable, "-P", "-m", "casino.launcher.child"]
_CELERY = [*_PYTHON, "celery", "--app=casino.celery", "--quiet"]


@contextmanager
def running(part: str) -> Iterator[None]:
    """One `up` of any release may run it on a data folder. This one's also holds a lock that says which it is."""
    any_release, this_release = _locks_of(part)
    with locked(this_release, shared=True), opened(any_release) as descriptor:
        if not try_lock(descriptor):
            raise Refused("already_up", f"Pitbook is already running on {make_data_folder()}.")
        yield


def another_release_is_running() -> bool:
    return any(
        is_held(any_release) and not is_held(this_release) for any_release, this_release in map(_locks_of, PARTS)
    )


def _locks_of(part: str) -> tuple[Path, Path]:
    return make_data_folder() / f"{part}.lock", make_data_folder() / f"{part}.{__version__}.lock"


@contextmanager
def listen(host: str, port: int) -> Iterator[list[socket.socket]]:
    """Take the port first and lend it to the web server, so that it stays ours across a restart.

    There is a listener for each of its processes, and Linux deals the connections out between them.
    """
    with _take(host, port) as alone:  # or we might come to share it with another casino
        address, family = alone.getsockname(), alone.family
    with ExitStack() as stack:
        listeners = [
            stack.enter_context(socket.create_server(address, family=family, backlog=1024, reuse_port=True))
            for _ in range(processes_by("PITBOOK_WEB_WORKERS"))
        ]
        for listener in listeners:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)  # to be rid of clients that vanish
        yield listeners


def _take(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    deadline = time.monotonic() + 2  # the workers of a killed `up` take a moment to notice
    while True:
        try:
            return socket.create_server((host, port), family=family)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise Refused("bad_address", f"Cannot listen on {host}:{port}: {error.strerror}.") from None
            if time.monotonic() > deadline:
                raise Refused("port_in_use", f"Port {port} is in use. Choose another with --port.") from None
            time.sleep(0.1)


@contextmanager
def web(listeners: list[socket.socket]) -> Iterator[list[Child]]:
    """The front, which answers terminals, and the office, to which it passes all else."""
    _, most_sockets = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):  # macOS names a limit that it does not grant
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_sockets, most_sockets))
    with addresses.metrics_folder() as metrics, _office_door() as door:

        def server(name: str, app: str, at: list[socket.socket], *options: str) -> Child:
            lent = [each.fileno() for each in at]
            shared = "--config=python:casino.web.gunicorn", f"--workers={processes_by('PITBOOK_WEB_WORKERS')}"
            command = [*_PYTHON, "gunicorn", *(f"--bind=fd://{each}" for each in lent), *shared, *options, app]
            return Child(name, command, {"PROMETHEUS_MULTIPROC_DIR": str(metrics)}, lent)

        yield [
            server("web server", "casino.web.front", listeners, "--worker-class=asgi"),
            server("page server", "casino.web.office", [door], "--threads=4"),
        ]


@contextmanager
def _office_door() -> Iterator[socket.socket]:
    folder, path = addresses.make_socket_folder(), addresses.office_socket()
    path.unlink(missing_ok=True)
    try:
        with socket.socket(socket.AF_UNIX) as door:
            door.bind(str(path))
            path.chmod(0o600)
            door.listen(1024)
            yield door
    finally:
        path.unlink(missing_ok=True)
        with suppress(OSError):  # PostgreSQL may still be in it
            folder.rmdir()


def workers() -> list[Child]:
    """Urgent jobs have a worker of their own, so that no export or import keeps a payout from being flagged."""
    command = [*_CELERY, "worker", "--without-mingle", "--without-gossip", "--without-heartbeat"]
    environment = {"C_FORCE_ROOT": "1", "PYTHONWARNINGS": "ignore:You're running the worker"}
    processes = 2 * places_for_a_sweep() + 3  # one makes exports, and the last two are never long at anything
    return [
        Child("worker", [*command, "--queues=celery", f"--concurrency={processes}"], environment),
        Child("urgent worker", [*command, "--queues=urgent", "--pool=solo"], environment),
    ]


def beat() -> Child:
    return Child("scheduler", [*_CELERY, "beat"])


def redis() -> Child:
    folder = addresses.make_socket_folder()
    settings = {
        "port": "0",
        "unixsocket": str(folder / "redis"),
        "unixsocketperm": "700",
        "dir": str(folder),
        "save": "",  # it holds nothing that matters
        "logfile": str(make_data_folder() / "redis.log"),
        "loglevel": "warning",
    }
    return Child("Redis server", [str(redis_program()), *(w for k, v in settings.items() for w in (f"--{k}", v))])
