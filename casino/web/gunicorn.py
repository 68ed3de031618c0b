"""gunicorn's settings for both. Given none, it would run any `gunicorn.conf.py` in the working folder."""

from typing import Any

keepalive = 30
graceful_timeout = 3
preload_app = True
asgi_lifespan = "off"
control_socket_disable = True
loglevel = "warning"


def on_starting(server: Any) -> None:
    """Its sockets are lent, as systemd lends them, so it is not to remove the office's when it stops."""
    server.systemd = True


def pre_fork(server: Any, worker: Any) -> None:
    """A listener each. On one that they shared, whichever woke first would come to hold most of the terminals."""
    taken = [other.sockets[0] for other in server.WORKERS.values()]
    worker.sockets = [min(server.LISTENERS, key=taken.count)]
