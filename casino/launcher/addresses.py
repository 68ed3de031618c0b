"""Where PostgreSQL and Redis are to be found."""

import hmac
import os
import stat
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from casino.folders import data_folder, secret
from casino.refusals import Refused


def socket_folder() -> Path:
    """A socket's path may be only 103 bytes long, so it cannot lie in the data folder."""
    name = hmac.new(secret("database.password").encode(), bytes(data_folder()), "sha256").hexdigest()[:20]
    return Path("/tmp", f"pitbook-{name}")


def make_socket_folder() -> Path:
    folder = socket_folder()
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid():
        raise Refused("bad_socket_folder", f"{folder} belongs to another user. Run Pitbook as that user, or remove it.")
    # Under root, PostgreSQL's own account has to pass through to its folder inside.
    folder.chmod(0o711 if os.geteuid() == 0 else 0o700)
    return folder


def private_database() -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": "pitbook",
        "USER": "pitbook",
        "PASSWORD": secret("database.password"),
        "HOST": str(socket_folder() / "postgres"),
        "PORT": 5432,
    }


def named_database(url: str) -> dict[str, Any]:
    """Read by libpq itself, so that any URL which suits `psql` suits Pitbook."""
    try:
        options = conninfo_to_dict(url)
    except ProgrammingError:
        options = {}
    if not options.get("dbname"):
        raise Refused("bad_setting", "DATABASE_URL must look like postgresql://user:password@host:5432/database.")
    address = {name.upper(): options.pop(name, "") for name in ("user", "password", "host", "port")}
    return {"ENGINE": "django.db.backends.postgresql", "NAME": options.pop("dbname"), **address, "OPTIONS": options}


def private_broker() -> str:
    return f"redis+socket://{socket_folder() / 'redis'}"


def named_broker(url: str) -> str:
    scheme = urlsplit(url).scheme
    if scheme not in ("redis", "rediss", "redis+socket", "unix"):
        raise Refused("bad_setting", "REDIS_URL must look like redis://host:6379/0.")
    return url.replace("unix", "redis+socket", 1) if scheme == "unix" else url
