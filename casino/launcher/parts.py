"""The processes of a running casino."""

import errno
import resource
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from casino.environment import places_for_a_sweep, processes_by
from casino.folders import make_data_folder
from casino.launcher import addresses
from casino.launcher.programs import redis_program
from casino.launcher.supervisor import Child
from casino.refusals import Refused

_PYTHON = [sys.executable, "-P", "-m", "casino.launcher.child"]
_CELERY = [*_PYTHON, "celery", "--app=casino.celery", "--quiet"]


def listen(host: str, port: int) -> socket.socket:
    """Take the port first and lend it to the web server, so that it stays ours across a restart."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    deadline = time.monotonic() + 2  # the workers of a killed `up` take a moment to notice
    while True:
        try:
            return socket.create_server((host, port), family=family, backlog=1024)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise Refused("bad_address", f"Cannot listen on {host}:{port}: {error.strerror}.") from None
            if time.monotonic() > deadline:
                raise Refused("port_in_use", f"Port {port} is in use. Choose another with --port.") from None
            time.sleep(0.1)


@contextmanager
def web(listener: socket.socket) -> Iterator[list[Child]]:
    """The front, which answers terminals, and the office, to which it passes all else."""
    _, most_sockets = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):  # macOS names a limit that it does not grant
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_sockets, most_sockets))
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)  # to be rid of clients that have vanished
    with addresses.metrics_folder() as metrics, _office_door() as door:

        def server(name: str, app: str, at: socket.socket, *options: str, gives_way: bool = False) -> Child:
            shared = "--config=python:casino.web.gunicorn", f"--workers={processes_by('PITBOOK_WEB_WORKERS')}"
            command = [*_PYTHON, "gunicorn", f"--bind=fd://{at.fileno()}", *shared, *options, app]
            return Child(name, command, {"PROMETHEUS_MULTIPROC_DIR": str(metrics)}, [at.fileno()], gives_way)

        yield [
            server("web server", "casino.web.front", listener, "--worker-class=asgi"),
            server("page server", "casino.web.office", door, "--threads=4", gives_way=True),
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
        Child("worker", [*command, "--queues=celery", f"--concurrency={processes}"], environment, gives_way=True),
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
