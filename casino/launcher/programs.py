"""Finding PostgreSQL and Redis on this machine, or fetching them from conda-forge."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from casino import environment
from casino.folders import cache_folder
from casino.launcher.locks import locked
from casino.refusals import Refused

OLDEST_POSTGRES = 15
FETCHED_POSTGRES = 17
# Debian, Red Hat and Homebrew keep the server's programs off the PATH.
_USUAL_PLACES = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql@*/bin")


def postgres_programs(major: int | None = None) -> Path:
    """The folder of `postgres` and `initdb`: of this major version, or of any that is new enough."""
    for folder in _installed_postgres():
        found = postgres_major(folder / "postgres")
        if found == major or (major is None and found >= OLDEST_POSTGRES):
            return folder
    major = major or FETCHED_POSTGRES
    return _fetch(f"postgresql-{major}", f"postgresql {major}.*", "PostgreSQL", "DATABASE_URL")


def redis_program() -> Path:
    installed = _may_use_installed() and (shutil.which("valkey-server") or shutil.which("redis-server"))
    return Path(installed) if installed else _fetch("valkey", "valkey-server", "Redis", "REDIS_URL") / "valkey-server"


def postgres_major(program: Path) -> int:
    answer = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
    found = re.search(r"\) (\d+)", answer)
    return int(found[1]) if found else 0


def _may_use_installed() -> bool:
    return environment.one_of("PITBOOK_SERVERS", "installed", "fetched") == "installed"


def _installed_postgres() -> Iterator[Path]:
    if not _may_use_installed():
        return
    folders = [Path(found).resolve().parent] if (found := shutil.which("initdb")) else []
    for pattern in _USUAL_PLACES:
        folders += sorted(Path("/").glob(pattern), reverse=True)
    for folder in folders:
        if all(os.access(folder / name, os.X_OK) for name in ("initdb", "postgres")) and _server_can_reach(folder):
            yield folder


def _server_can_reach(folder: Path) -> bool:
    """Under root, PostgreSQL runs as another account, which cannot enter /root."""
    return os.geteuid() != 0 or all(step.stat().st_mode & 0o001 for step in (folder, *folder.parents) if step.exists())


def _fetch(name: str, package: str, server: str, setting: str) -> Path:
    downloads = cache_folder() / "servers"
    if not _server_can_reach(downloads):
        downloads = Path("/var/cache/pitbook/servers")
    prefix = downloads / name
    if (prefix / "complete").exists():
        return prefix / "bin"
    umask = os.umask(0o022)
    try:
        downloads.mkdir(parents=True, exist_ok=True)
        with locked(downloads / "fetch.lock"):
            if not (prefix / "complete").exists():
                print(f"Fetching {package.split()[0]} from conda-forge into {prefix}, once.", file=sys.stderr)
                shutil.rmtree(prefix, ignore_errors=True)
                # In a process of its own: the installer leaves threads behind, and `up` goes on to fork.
                done = subprocess.run(
                    [sys.executable, "-P", __file__, package, prefix],
                    env=own_environment(),
                    capture_output=True,
                    text=True,
                )
                if done.returncode:
                    cause = done.stderr.strip().rpartition("\n")[2]
                    advice = f"Install {server}, or name one in {setting}."
                    raise Refused("no_server", f"{server} is not here and could not be fetched ({cause}). {advice}")
                (prefix / "complete").touch()
    finally:
        os.umask(umask)
    return prefix / "bin"


def own_environment() -> dict[str, str]:
    """For a Python process that is to import this very copy of Pitbook, installed or not."""
    paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}


async def _install(package: str, prefix: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    gateway = Gateway(cache_dir=prefix.parent / "index")
    records = await solve(["conda-forge"], [package], gateway=gateway, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, cache_dir=prefix.parent / "packages", show_progress=False)


if __name__ == "__main__":
    asyncio.run(_install(sys.argv[1], Path(sys.argv[2])))
    os._exit(0)  # the installer's threads can crash an orderly shutdown
