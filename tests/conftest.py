import gc
from datetime import UTC, datetime

import pytest
from django.db import connection, connections
from django.utils import timezone
from hypothesis import HealthCheck, settings

from casino.launcher.postgres import SETTINGS, PrivatePostgres
from tests.support.accounts import Clock
from tests.support.floor import Floor, report, run
from tests.support.world import World

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # as the pitbook command does


def pytest_itemcollected(item):
    if item.path.parent.name in ("system", "browser"):
        item.add_marker("processes")
    if {"db", "transactional_db"} & {*item.fixturenames} or item.get_closest_marker("django_db"):
        item.add_marker("database")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The slowest files go first, so that the workers finish together."""
    items.sort(key=lambda item: not item.get_closest_marker("processes"))
    gc.freeze()


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    SETTINGS["fsync"] = "off"  # for this server alone. The tests of power cuts start their own.
    with PrivatePostgres().running():
        yield
        connections.close_all()


@pytest.fixture
def floor(db):
    """A casino with staff and open tables, rolled back after the test."""
    return Floor()


@pytest.fixture
def clock(monkeypatch):
    """Ask for it before `floor`. Time then stands at noon on 30 March 2025, two days short of a new duty period."""
    clock = Clock(datetime(2025, 3, 30, 12, tzinfo=UTC))
    monkeypatch.setattr(timezone, "now", clock)
    return clock


@pytest.fixture
def world(floor):
    return World(floor)


@pytest.fixture
def simulate(db, tmp_path):
    def simulate(*options):
        run("simulate", f"--output={tmp_path / 'log.csv'}", *options)
        run("import", tmp_path / "log.csv", "--add-tables")
        run("reconcile")
        return report("flags")

    return simulate


@pytest.fixture
def committed(transactional_db):
    """For tests whose work must really commit. The journal's triggers refuse the flush that follows, so lift them."""
    yield
    flush = connection.ops.execute_sql_flush

    def flush_past_the_triggers(statements):
        del connection.ops.execute_sql_flush
        flush(["SET LOCAL session_replication_role = replica", *statements])

    connection.ops.execute_sql_flush = flush_past_the_triggers


@pytest.fixture
def live_floor(committed):
    return Floor()
