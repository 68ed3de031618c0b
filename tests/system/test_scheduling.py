"""Beat and the queues, on a real Redis."""

import time
from datetime import timedelta
from unittest import mock

import pytest
from celery.contrib.testing.worker import start_worker
from django.db import connection
from kombu.utils.imports import symbol_by_name

from casino.celery import app
from casino.launcher import addresses, parts, supervisor
from casino.models import Pulse
from reports.models import Flag
from tests.support.play import ROYAL_RIDE
from tests.support.processes import eventually

FLAG_LARGE_PAYOUTS = "reports.tasks.flag_large_payouts"


@pytest.fixture(scope="module")
def redis():
    (server := parts.redis()).keep_alive()
    eventually((addresses.socket_folder() / "redis").exists)
    with app.connection_for_write() as broker:
        yield broker.default_channel.client
    supervisor.stop([server])


@pytest.fixture
def beat(redis):
    redis.delete("urgent", "celery")
    return symbol_by_name(app.conf.beat_scheduler)(app)


def clock_out_by(**amount):
    return mock.patch.object(app, "now", return_value=app.now() + timedelta(**amount))


def send(beat, *jobs):
    for job in jobs or beat.schedule:
        beat.apply_entry(beat.schedule[job])


def test_a_slow_beat_has_a_payout_flagged_and_a_dropped_connection_fails_no_job(live_floor, beat):
    def tick():
        Pulse.objects.all().delete()
        with clock_out_by(seconds=-10):
            send(beat, FLAG_LARGE_PAYOUTS)
        eventually(Pulse.objects.exists, seconds=20)

    with start_worker(app, queues=["urgent"], perform_ping_check=False, shutdown_timeout=30):
        tick()
        connection.cursor().execute(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        live_floor.settle("LIR-1", ROYAL_RIDE)
        tick()
    assert Flag.objects.get().kind == "over_cap"


def test_each_job_waits_once_however_long_the_workers_are_away(beat, redis):
    for _ in range(20):
        send(beat)
    assert (redis.llen("urgent"), redis.llen("celery")) == (2, len(beat.schedule) - 2)
    assert all(b'"expires": null' in message for message in redis.lrange("celery", 0, -1))


def test_a_job_whose_message_is_lost_is_sent_again_at_its_next_tick(beat, redis):
    send(beat, FLAG_LARGE_PAYOUTS)
    assert redis.rpop("urgent")
    send(beat, FLAG_LARGE_PAYOUTS)
    assert redis.llen("urgent") == 1


def test_beat_keeps_time_when_its_clock_is_put_back(beat):
    with clock_out_by(hours=-1), mock.patch("time.monotonic", return_value=time.monotonic() + 2):
        assert beat.schedule[FLAG_LARGE_PAYOUTS].is_due().is_due
