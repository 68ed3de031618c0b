"""Queueing jobs. Each sweeps up all that is due, so one message waiting for it does as much as a thousand.

No message is given an expiry, which the worker would read off the sender's clock. The queues stay short because
a job that is already waiting is not sent again.
"""

import json
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from celery import Task, beat

from casino.celery import app


class Scheduler(beat.Scheduler):
    """Its schedule is in memory: what is due is kept in PostgreSQL."""

    def setup_schedule(self) -> None:
        super().setup_schedule()
        for entry in self.schedule.values():
            entry.schedule.nowfun, entry.last_run_at = _steady_now, _steady_now()

    def apply_async(self, entry: beat.ScheduleEntry, *args: Any, **kwargs: Any) -> Any:
        if (entry.task, "") in _waiting_in(entry.options["queue"]):
            return None
        return super().apply_async(entry, *args, **kwargs)


def queue_for_each(job: Task, ids: Iterable[int]) -> None:
    waiting = _waiting_in(app.conf.task_default_queue)
    for pk in ids:
        if (job.name, str(pk)) not in waiting:
            job.apply_async([pk], headers={"subject": str(pk)})


def _waiting_in(queue: str) -> set[tuple[str, str]]:
    """The queue itself is read, as a mark kept beside it could outlive a message that was lost."""
    with app.pool.acquire(block=True) as broker, broker.default_channel.conn_or_acquire() as redis:
        headers = [json.loads(message)["headers"] for message in redis.lrange(queue, 0, -1)]
    return {(each.get("task", ""), each.get("subject", "")) for each in headers}


def _steady_now() -> datetime:
    """Beat would otherwise send nothing for as long as its machine's clock was put back."""
    return datetime.fromtimestamp(time.monotonic(), UTC)
