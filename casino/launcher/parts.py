"""The processes of a running casino."""

import errno
import os
import socket
import sys
import time
from pathlib import Path

from casino.environment import whole_number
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


def web(listener: socket.socket, metrics: Path) -> Child:
    options = [
        f"--bind=fd://{listener.fileno()}",
        f"--workers={_processes('PITBOOK_WEB_WORKERS')}",
        "--config=python:casino.launcher.web_server",
    ]
    environment = {"PROMETHEUS_MULTIPROC_DIR": str(metrics)}
    return Child("web server", [*_PYTHON, "gunicorn", *options, "casino.wsgi"], environment, [listener.fileno()])


def workers() -> list[Child]:
    """Urgent jobs have a worker of their own, so that no export or import keeps a payout from being flagged."""
    command = [*_CELERY, "worker", "--without-mingle", "--without-gossip", "--without-heartbeat"]
    environment = {"C_FORCE_ROOT": "1", "PYTHONWARNINGS": "ignore:You're running the worker"}
    processes = _processes("PITBOOK_JOB_WORKERS")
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


def _processes(setting: str) -> int:
    return whole_number(setting, min(8, max(2, os.cpu_count() or 2)))
