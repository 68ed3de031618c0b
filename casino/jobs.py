"""Queueing jobs. Each sweeps up all that is due, so one message waiting for it does as much as a thousand.

No message is given an expiry, which the worker would read off the sender's clock. The queues stay short because
a job that is already waiting is not sent again. And they keep moving because a job that can be long takes only so
many of a worker's processes.
"""

import json
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from celery import beat

from casino import sql
from casino.celery import app
from casino.environment import places_for_a_sweep
from casino.folders import data_folder


class Scheduler(beat.Scheduler):
    """Its schedule is in memory: what is due is kept in PostgreSQL."""

    def setup_schedule(self) -> None:
        super().setup_schedule()
        for entry in self.schedule.values():
            entry.schedule.nowfun, entry.last_run_at = _steady_now, _steady_now()

    def apply_async(self, entry: beat.ScheduleEntry, *args: Any, **kwargs: Any) -> Any:
        if entry.task in _waiting_in(entry.options["queue"]):
            return None
        return super().apply_async(entry, *args, **kwargs)


@contextmanager
def a_place_for(job: str) -> Iterator[bool]:
    """Whether this machine has one free. If not, the job is already under way here, and this tick can be dropped."""
    for place in range(places_for_a_sweep()):
        name = f"{socket.gethostname()} {data_folder()} {job} {place}"
        with sql.claimed(sql.Lock.JOB, sql.number_for(name)) as is_ours:
            if is_ours:
                yield True
                return
    yield False


def _waiting_in(queue: str) -> set[str]:
    """The queue itself is read, as a mark kept beside it could outlive a message that was lost."""
    with app.pool.acquire(block=True) as broker, broker.default_channel.conn_or_acquire() as redis:
        return {json.loads(message)["headers"].get("task", "") for message in redis.lrange(queue, 0, -1)}


def _steady_now() -> datetime:
    """Beat would otherwise send nothing for as long as its machine's clock was put back."""
    return datetime.fromtimestamp(time.monotonic(), UTC)
