"""Keeping `up`'s child processes alive, and stopping them in order."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from casino.launcher.programs import own_environment

logger = logging.getLogger(__name__)

GRACE = 8  # seconds for a child to finish what it is doing
NICENESS = 10  # a tenth of the share that play has
_PR_SET_PDEATHSIG = 1


@dataclass
class Child:
    name: str
    command: Sequence[str]
    environment: dict[str, str] = field(default_factory=dict)
    descriptors: Sequence[int] = ()
    deaths: int = 0
    _process: subprocess.Popen[bytes] | None = None
    _started: float = 0

    def keep_alive(self) -> None:
        if self._process is not None:
            if self._process.poll() is None or time.monotonic() < self._started + 1:
                return
            self.deaths += 1
            logger.warning(
                "The %s stopped with status %s, and is being restarted.", self.name, self._process.returncode
            )
            self._signal_group(signal.SIGKILL)  # its own children, now orphans
        self._started = time.monotonic()
        self._process = subprocess.Popen(
            self.command,
            env=own_environment() | self.environment,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            pass_fds=self.descriptors,
            start_new_session=True,
            preexec_fn=die_with_parent,
        )

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def stop_by(self, deadline: float) -> None:
        if self._process:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(max(0, deadline - time.monotonic()))
            self._signal_group(signal.SIGKILL)
            self._process.wait()

    def _signal_group(self, number: int) -> None:
        if self._process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, number)


def stop(children: Sequence[Child]) -> None:
    for child in children:
        child.ask_to_stop()
    deadline = time.monotonic() + GRACE
    for child in children:
        child.stop_by(deadline)


def give_way() -> None:
    """To play, when there are not cores enough. It is for a process that has started up, and for all that it forks."""
    os.nice(NICENESS)
    with suppress(OSError):  # where Linux shares the cores between sessions first
        Path("/proc/self/autogroup").write_text(str(NICENESS))


def die_with_parent() -> None:
    """Even if `up` is killed outright, no child stays behind to hold the port."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
