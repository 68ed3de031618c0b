"""The web process, while PostgreSQL drops its connections, is down, is read-only or has no room."""

import os
import subprocess
import sys
from contextlib import contextmanager

import psycopg
import pytest
from django.db import close_old_connections, connection

from tests.support.floor import PASSWORD
from tests.support.processes import WHOLE_ROUND


def served(request):
    """With the care of connections that a real request gets, and that Django's test client leaves out."""
    close_old_connections()
    try:
        return request().status_code
    finally:
        close_old_connections()


@pytest.fixture
def requests(live_floor, client):
    boss, terminal, wall = live_floor.browser("pit_boss"), live_floor.terminal("TCP-1"), live_floor.pool.code
    for each in (boss, terminal.client, client):
        each.raise_request_exception = False
    return {
        "admin": lambda: boss.get("/admin/"),
        "sign-in": lambda: client.post("/admin/login/", {"username": "auditor", "password": PASSWORD}),
        "round": lambda: terminal.post("rounds/", **WHOLE_ROUND),
        "wall": lambda: client.get(f"/jackpots/{wall}/"),
        "metrics": lambda: client.get("/metrics/"),
        "ready": lambda: client.get("/ready/"),
    }


WELL = {"admin": 200, "sign-in": 302, "round": 201, "wall": 200, "metrics": 200, "ready": 200}


@pytest.fixture
def server(live_floor):
    """The connection of whoever looks after PostgreSQL."""
    info = connection.connection.info
    with psycopg.connect(info.dsn, password=info.password, dbname="postgres", autocommit=True) as server:
        yield server


def drop_connections(server):
    ours = "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = %s"
    server.execute(ours, [connection.settings_dict["NAME"]])


@contextmanager
def altered(server, change, back):
    server.execute(f"ALTER DATABASE {connection.settings_dict['NAME']} {change}")
    try:
        drop_connections(server)
        yield
    finally:
        server.execute(f"ALTER DATABASE {connection.settings_dict['NAME']} {back}")


def statuses(requests, before_each=lambda: None):
    return {name: before_each() or served(request) for name, request in requests.items()}


def test_no_request_fails_after_postgresql_has_dropped_its_connections(requests, server):
    assert statuses(requests, before_each=lambda: drop_connections(server)) == WELL


def test_a_connection_that_is_well_is_kept_and_is_asked_nothing_between_requests(requests, server):
    assert served(requests["round"]) == 201
    last_heard = f"SELECT query_start FROM pg_stat_activity WHERE pid = {connection.connection.info.backend_pid}"
    (before,) = server.execute(last_heard).fetchall()
    close_old_connections()
    connection.cursor().close()
    assert server.execute(last_heard).fetchall() == [before]


def test_every_request_gets_a_503_while_postgresql_is_down(requests, server):
    with altered(server, "ALLOW_CONNECTIONS false", back="ALLOW_CONNECTIONS true"):
        assert statuses(requests) == dict.fromkeys(WELL, 503)
    assert statuses(requests) == WELL


def test_a_read_only_database_is_not_ready_until_it_can_be_written_again(requests, server):
    try:
        with altered(server, "SET default_transaction_read_only = on", back="RESET ALL"):
            assert statuses(requests) == dict.fromkeys(WELL, 503) | {"wall": 200, "metrics": 200}
        assert statuses(requests) == WELL
    finally:
        connection.close()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can set the limits of a running process.")
def test_a_database_whose_files_cannot_grow_is_not_ready_until_they_can(requests):
    def limit_files_to(size):
        limit = f"import resource as r; r.prlimit({backend}, r.RLIMIT_FSIZE, ({size}, r.RLIM_INFINITY))"
        subprocess.run([sys.executable, "-c", f"{become_its_owner}; {limit}"], check=True)

    assert served(requests["ready"]) == 200
    backend = connection.connection.info.backend_pid
    owner = os.stat(f"/proc/{backend}")
    become_its_owner = f"import os, resource; os.setgid({owner.st_gid}); os.setuid({owner.st_uid})"
    limit_files_to(0)
    try:
        assert served(requests["ready"]) == 503
    finally:
        limit_files_to("r.RLIM_INFINITY")
    assert served(requests["ready"]) == 200


def test_the_probe_leaves_no_row_and_no_file_behind(db, client):
    def traces():
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT sum(n_tup_ins + n_tup_upd), (SELECT count(*) FROM pg_ls_tmpdir()) FROM pg_stat_xact_all_tables"
            )
            return cursor.fetchone()

    rows, files = traces()
    assert ({client.get("/ready/").status_code for _ in range(20)}, traces()[0]) == ({200}, rows)
    assert traces()[1] < files + 10  # the server is shared, so another test may have a few of its own
