"""Clients that stall, and pages that are slow, on the real servers."""

import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.processes import Casino, eventually


@pytest.fixture(scope="module")
def casino(tmp_path_factory):
    casino = Casino(tmp_path_factory.mktemp("stalled") / "casino").furnish()
    try:
        yield casino.up("--only=web")
    finally:
        casino.down()


def send(casino, request):
    client = socket.create_connection(("127.0.0.1", casino.port), timeout=10)
    client.sendall(request)
    return client


def test_rounds_and_pages_are_answered_beside_a_thousand_requests_that_stop_half_way(casino):
    headers = f"HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {casino.tokens['TCP-1']}\r\nIdempotency-Key: 1\r\n"
    half_a_body = "Content-Type: application/json\r\nContent-Length: 100\r\n\r\n{"
    halves = [
        "POST /api/v1/tab",
        f"POST /api/v1/tables/TCP-1/rounds/ {headers}",
        f"POST /api/v1/tables/TCP-1/rounds/ {headers}{half_a_body}",
        f"POST /admin/login/ {headers}{half_a_body}",
    ]
    with ExitStack() as stalled:
        for half in halves * 250:
            stalled.enter_context(send(casino, half.encode()))
        assert [casino.settle().status for _ in range(20)] == [201] * 20
        assert casino.request("GET", "/admin/login/").status == 200
    assert casino.settle(key="1").status == 201  # a request that never ended took no key


def test_rounds_are_answered_while_every_thread_for_pages_is_taken(casino):
    waiting = "SELECT FROM pg_locks WHERE NOT granted"
    with ThreadPoolExecutor(20) as readers, casino.connect() as database, database.transaction():
        database.execute("LOCK games_paytable, ledger_reading, casino_pulse")
        pages = [readers.submit(casino.request, "GET", "/metrics/") for _ in range(20)]
        eventually(lambda: database.execute(waiting).rowcount >= 4)
        assert [casino.settle().status for _ in range(20)] == [201] * 20
        assert not any(page.done() for page in pages)
    assert {page.result().status for page in pages} == {200}


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_pages_give_way_to_play_and_their_server_may_stop_without_it(casino, how):
    (front,), (office,) = casino.children("web.front"), casino.children("web.office")
    assert os.getpriority(os.PRIO_PROCESS, office) > os.getpriority(os.PRIO_PROCESS, front)
    os.killpg(office, how)
    eventually(lambda: casino.children("web.office") not in ([], [office]))
    assert casino.settle().status == 201
    eventually(lambda: casino.request("GET", "/admin/login/").status == 200)


@pytest.mark.parametrize(
    ("asked", "status"),
    [
        ("GET /admin/login/?next=/caf%C3%A9 HTTP/1.1\r\nHost: localhost\r\n\r\n", 200),
        ("HEAD /admin/login/ HTTP/1.0\r\n\r\n", 200),
        ("GET /admin/login/ HTTP/1.1\r\nHost: elsewhere.test\r\n\r\n", 400),
        ("GET /admin/login/ HTTP/1.1\r\nHost: localhost\r\nSCRIPT_NAME: /elsewhere\r\n\r\n", 200),
        ("GET /metrics/ HTTP/1.1\r\nHost: localhost\r\nPitbook-Peer: 203.0.113.9\r\n\r\n", 200),
        (
            "POST /admin/login/ HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n",
            413,
        ),
        ("POST /admin/import/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999\r\n\r\n", 413),
        ("POST /api/v1/tables/TCP-1/rounds/ HTTP/1.1\r\nHost: localhost\r\n{}Content-Length: 9999999\r\n\r\n", 413),
    ],
)
def test_an_odd_request_gets_its_right_answer(casino, asked, status):
    with send(casino, asked.format(f"Authorization: Bearer {casino.tokens['TCP-1']}\r\n").encode()) as client:
        assert int(client.recv(12).split()[1]) == status
