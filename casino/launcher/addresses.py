"""Where PostgreSQL, Redis, the mail server, the office and the web processes' counters are to be found."""

import hmac
import os
import shutil
import ssl
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from casino import environment
from casino.folders import data_folder, secret
from casino.refusals import Refused

ENGINE = "casino.postgresql"
LOOPBACK = ("127.0.0.1", "::1")
_STARTTLS_PORTS = (25, 587, 2525, 2587)


def socket_folder() -> Path:
    """A socket's path may be only 103 bytes long, so it cannot lie in the data folder."""
    name = hmac.new(secret("database.password").encode(), bytes(data_folder()), "sha256").hexdigest()[:20]
    return Path("/tmp", f"pitbook-{name}")


def make_socket_folder() -> Path:
    folder = _make_own(socket_folder())
    # Under root, PostgreSQL's own account has to pass through to its folder inside.
    folder.chmod(0o711 if os.geteuid() == 0 else 0o700)
    return folder


def office_socket() -> Path:
    return socket_folder() / "office"


@contextmanager
def metrics_folder() -> Iterator[Path]:
    """In memory where that can be had: its files are mapped, and on a full disk a write to one kills the process."""
    memory = Path("/dev/shm")
    folder = memory / socket_folder().name if os.access(memory, os.W_OK) else data_folder() / "metrics"
    shutil.rmtree(_make_own(folder))
    try:
        yield _make_own(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _make_own(folder: Path) -> Path:
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid():
        raise Refused("bad_folder", f"{folder} belongs to another user. Run Pitbook as that user, or remove it.")
    return folder


def private_database() -> dict[str, Any]:
    return {
        "ENGINE": ENGINE,
        "NAME": "pitbook",
        "USER": "pitbook",
        "PASSWORD": secret("database.password"),
        "HOST": str(socket_folder() / "postgres"),
        "PORT": 5432,
    }


def named_database() -> dict[str, Any]:
    """Read by libpq itself, so that any URL which suits `psql` suits Pitbook."""
    try:
        options = conninfo_to_dict(environment.text("DATABASE_URL"))
    except ProgrammingError:
        options = {}
    if not options.get("dbname"):
        raise environment.bad("DATABASE_URL", "look like postgresql://user:password@host:5432/database")
    address = {name.upper(): options.pop(name, "") for name in ("user", "password", "host", "port")}
    return {"ENGINE": ENGINE, "NAME": options.pop("dbname"), **address, "OPTIONS": options}


def private_broker() -> str:
    return f"redis+socket://{socket_folder() / 'redis'}"


def named_broker() -> str:
    from kombu import Connection  # slow to import, and most commands never need it

    url = environment.text("REDIS_URL")
    with suppress(KeyError, TypeError, ValueError):
        address = urlsplit(url)
        if address.scheme in ("redis", "rediss", "redis+socket", "unix") and address.port != 0:
            url = url.replace("unix", "redis+socket", 1) if address.scheme == "unix" else url
            Connection(url, ssl=broker_tls(url))  # reads its options, and does not connect
            return url
    raise environment.bad("REDIS_URL", "look like redis://host:6379/0, with only the options that Celery knows")


def broker_tls(url: str) -> dict[str, Any] | None:
    """Left to itself, Celery takes any certificate. A URL's own `ssl_` options replace these."""
    return (
        {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True} if urlsplit(url).scheme == "rediss" else None
    )


def mail_server() -> dict[str, Any]:
    """Django's `EMAIL_` settings."""
    url = environment.text("EMAIL_URL") or "smtp://localhost:25"
    malformed = environment.bad("EMAIL_URL", "look like smtp+tls://user:password@host:587")
    try:
        server: dict[str, Any] = environ.Env.email_url_config(url)
    except (ImproperlyConfigured, ValueError):
        raise malformed from None
    if not (scheme := urlsplit(url).scheme).startswith("smtp"):
        return server
    # django-environ reads smtps as STARTTLS. That is right only on the ports which speak nothing else.
    if scheme == "smtps" and server["EMAIL_PORT"] not in _STARTTLS_PORTS:
        server |= {"EMAIL_USE_TLS": False, "EMAIL_USE_SSL": True, "EMAIL_PORT": server["EMAIL_PORT"] or 465}
    if not server["EMAIL_HOST"] or (server.get("EMAIL_USE_TLS") and server.get("EMAIL_USE_SSL")):
        raise malformed
    if not f"{server['EMAIL_HOST_USER']}{server['EMAIL_HOST_PASSWORD']}".isascii():
        raise environment.bad("EMAIL_URL", "have a user and password in ASCII, as Python can sign in with no others")
    return server | {"EMAIL_BACKEND": "casino.mail.EmailBackend"}
