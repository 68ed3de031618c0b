"""Reading settings from the environment. An empty one is unset, and a bad one is refused in a sentence."""

import os
import re
from pathlib import Path

from casino.refusals import Refused, quoted

_HOST = re.compile(r"\*|[a-z0-9.-]+|\[[0-9a-f:.]+\]")
# Set for some other program, these would overrule Pitbook's settings in the libraries that it runs on.
_STRAYS = ("CELERY_", "GUNICORN_", "WEB_CONCURRENCY", "PROMETHEUS_", "prometheus_")


def drop_strays() -> None:
    """For this process and all that it starts. `PG` variables may complete a DATABASE_URL, as they do for psql."""
    strays = _STRAYS if text("DATABASE_URL") else (*_STRAYS, "PG")
    for name in [name for name in os.environ if name.startswith(strays)]:
        del os.environ[name]


def text(name: str) -> str:
    return os.environ.get(name, "")


def bad(name: str, should: str) -> Refused:
    """The value is left out, as it may hold a password."""
    return Refused("bad_setting", f"{name} must {should}.")


def whole_number(name: str, default: int) -> int:
    value = text(name) or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise bad(name, "be a whole number from 1")
    return int(value)


def one_of(name: str, *choices: str) -> str:
    """The first is the default."""
    value = text(name).strip().lower() or choices[0]
    if value not in choices:
        raise bad(name, f"be one of {', '.join(choices)}")
    return value


def is_on(name: str) -> bool:
    on, off = ("1", "on", "true", "yes"), ("0", "off", "false", "no")
    return one_of(name, *off, *on) in on


def path(name: str) -> Path | None:
    try:
        return Path(text(name)).expanduser().resolve() if text(name) else None
    except RuntimeError:
        raise bad(name, "be a path that can be followed") from None


def existing_file(name: str) -> Path | None:
    if (named := path(name)) and not named.is_file():
        raise bad(name, f"name a file, and {named} is not one")
    return named


def hosts(name: str) -> list[str]:
    listed = text(name).lower().replace(",", " ").split()
    for host in listed:
        if not _HOST.fullmatch(host):
            raise bad(name, f"list host names with no scheme or port, and {quoted(host)} is not one")
    return listed


def mail_address(name: str, default: str) -> str:
    if not re.fullmatch(r"[^@\n]+@[^@\s]+", address := text(name) or default):
        raise bad(name, "be an email address")
    return address


def processes_by(setting: str) -> int:
    return whole_number(setting, min(8, max(2, os.cpu_count() or 2)))


def places_for_a_sweep() -> int:
    """Rolling up and reconciling each have half of the job workers."""
    return (processes_by("PITBOOK_JOB_WORKERS") + 1) // 2
