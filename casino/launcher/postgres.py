"""The private PostgreSQL of a data folder.

The server inherits a locked descriptor of its own folder. The lock says whether any of its processes
is alive, whatever a crash left in `postmaster.pid`. Under root the descriptor is also its way in, as
`/proc/self/fd/N`, past parent folders that its unprivileged account may not enter.
"""

import fcntl
import os
import pwd
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg

from casino.folders import make_data_folder
from casino.launcher import addresses
from casino.launcher.locks import is_held, locked, opened, try_lock
from casino.launcher.programs import postgres_programs
from casino.refusals import Refused

PATIENCE = 120  # seconds; recovery after a power cut can be slow
SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "unix_socket_permissions": "0700",
    "fsync": "on",
    "synchronous_commit": "on",
    "shared_buffers": "256MB",
    "max_wal_size": "2GB",
    # An error's detail and statement can quote a deck whose cards are still face down.
    "log_error_verbosity": "terse",
    "log_min_error_statement": "panic",
}


class PrivatePostgres:
    def __init__(self) -> None:
        self.home = make_data_folder()
        self.folder = self.home / "postgres"
        self.log = self.home / "postgres.log"
        self.address = addresses.private_database()
        self.account = _unprivileged_account() if os.geteuid() == 0 else None
        self._server: subprocess.Popen[bytes] | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        """Share the server with any other command. The first in starts it, and the last out stops it."""
        with opened(self.home / "postgres.users") as users:
            try:
                with locked(self.home / "postgres.lock"):
                    fcntl.flock(users, fcntl.LOCK_SH)
                    self._start()
                yield
            finally:
                with locked(self.home / "postgres.lock"):
                    if try_lock(users):
                        self._stop()
                    fcntl.flock(users, fcntl.LOCK_UN)

    def revive(self) -> bool:
        """Start the server again if it has died, and say whether it had."""
        if self._is_alive():
            return False
        with locked(self.home / "postgres.lock"):
            self._start()
        return True

    def _start(self) -> None:
        if not self.folder.exists():
            self._initialise()
        deadline, launched = time.monotonic() + PATIENCE, False
        while not self._answers():
            if not self._is_alive():
                if launched:
                    raise self._failure("PostgreSQL did not start")
                self._launch()
                launched = True
            if time.monotonic() > deadline:
                raise self._failure(f"PostgreSQL did not answer in {PATIENCE} seconds")
            time.sleep(0.02)

    def _initialise(self) -> None:
        draft = self.home / "postgres.new"  # renamed when whole, so a set-up that is killed leaves no half
        if draft.exists():
            with locked(draft):  # a killed command's initdb may still be at work
                shutil.rmtree(draft)
        self._make_folder(draft)
        password, writer = os.pipe()
        os.write(writer, self.address["PASSWORD"].encode())
        os.close(writer)
        if self.account:
            os.fchown(password, self.account.pw_uid, self.account.pw_gid)
        options = ["--username=pitbook", f"--pwfile=/dev/fd/{password}", "--auth=scram-sha-256", "--data-checksums"]
        initdb = self._spawn(
            postgres_programs() / "initdb", draft, *options, "-E", "UTF8", "--no-locale", keep=password
        )
        os.close(password)
        if initdb.wait():
            raise self._failure("PostgreSQL could not be set up")
        draft.rename(self.folder)

    def _launch(self) -> None:
        sockets = addresses.make_socket_folder() / "postgres"
        shutil.rmtree(sockets, ignore_errors=True)
        self._make_folder(sockets)
        self._clear_stale_pid()
        self._take_over_folder()
        programs = postgres_programs(int((self.folder / "PG_VERSION").read_text()))
        settings = {**SETTINGS, "unix_socket_directories": sockets}
        options = (f"--{name}={value}" for name, value in settings.items())
        self._server = self._spawn(programs / "postgres", self.folder, *options)

    def _spawn(self, program: Path, folder: Path, *options: str, keep: int | None = None) -> subprocess.Popen[bytes]:
        identity: dict[str, Any] = {}
        if self.account:
            identity = {"user": self.account.pw_uid, "group": self.account.pw_gid, "extra_groups": []}
        self.log.touch(0o600)
        with opened(folder) as descriptor, self.log.open("ab") as log:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            path = f"/proc/self/fd/{descriptor}" if self.account and Path("/proc/self/fd").is_dir() else str(folder)
            return subprocess.Popen(
                [str(program), "-D", path, *options],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                env={"PATH": os.defpath, "LC_ALL": "C"},
                pass_fds=[descriptor] if keep is None else [descriptor, keep],
                start_new_session=True,  # Ctrl-C is for the command, which stops things in order
                **identity,
            )

    def _answers(self) -> bool:
        address = {key.lower(): self.address[key] for key in ("HOST", "PORT", "USER", "PASSWORD")}
        try:
            with psycopg.connect(dbname="postgres", autocommit=True, connect_timeout=5, **address) as server:
                if not server.execute("SELECT FROM pg_database WHERE datname = 'pitbook'").rowcount:
                    server.execute("CREATE DATABASE pitbook")
        except psycopg.OperationalError as error:
            if "password authentication failed" in str(error):
                raise self._failure("PostgreSQL does not accept database.password") from None
            return False
        return True

    def _is_alive(self) -> bool:
        if self._server:
            self._server.poll()
        return self.folder.exists() and is_held(self.folder)

    def _stop(self) -> None:
        if self._is_alive() and (pid := self._pid()):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGINT)  # PostgreSQL's fast shutdown
            deadline = time.monotonic() + PATIENCE
            while self._is_alive() and time.monotonic() < deadline:
                time.sleep(0.01)
        with suppress(OSError):
            (addresses.socket_folder() / "postgres").rmdir()
            addresses.socket_folder().rmdir()

    def _pid(self) -> int | None:
        try:
            return int((self.folder / "postmaster.pid").read_text().split()[0])
        except (OSError, ValueError, IndexError):
            return None

    def _clear_stale_pid(self) -> None:
        """After a power cut its number may belong to a stranger, and PostgreSQL would not start."""
        if not Path("/proc/self").exists():
            return
        with suppress(OSError):
            if self.folder.samefile(f"/proc/{self._pid()}/cwd"):
                raise Refused("database_in_use", f"A PostgreSQL that Pitbook did not start is using {self.folder}.")
        (self.folder / "postmaster.pid").unlink(missing_ok=True)

    def _make_folder(self, folder: Path) -> None:
        folder.mkdir(mode=0o700)
        if self.account:
            os.chown(folder, self.account.pw_uid, self.account.pw_gid)

    def _take_over_folder(self) -> None:
        """A data folder that root has copied belongs to root, and PostgreSQL would refuse it."""
        if self.account and self.folder.stat().st_uid != self.account.pw_uid:
            if self.home.stat().st_uid != 0 and self.folder.stat().st_uid == self.home.stat().st_uid:
                raise Refused("bad_data_folder", f"{self.home} is another user's casino. Run Pitbook as that user.")
            for path in (*self.folder.rglob("*"), self.folder):
                os.lchown(path, self.account.pw_uid, self.account.pw_gid)
        self.folder.chmod(0o700)

    def _failure(self, what: str) -> Refused:
        lines = self.log.read_text(errors="replace").splitlines()[-20:]
        causes = [line for line in lines if any(word in line for word in ("FATAL", "PANIC", "error"))] or lines
        cause = causes[-1] if causes else "its log is empty, so the disk may be full"
        return Refused("no_database", f"{what}: {cause}. See {self.log}.")


def _unprivileged_account() -> pwd.struct_passwd:
    for name in ("pitbook", "postgres", "nobody"):
        with suppress(KeyError):
            return pwd.getpwnam(name)
    raise Refused("no_account", "PostgreSQL will not run as root. Add an account named pitbook for it.")
