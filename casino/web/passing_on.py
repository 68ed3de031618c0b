"""Handing a whole request from the front to the office, and its answer back."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from typing import IO, Any

import httpcore

from casino.launcher.addresses import office_socket

PATIENCE = 60  # seconds for a client to take the next piece, while it keeps a thread of the office waiting
_OF_ONE_HOP = {b"connection", b"keep-alive", b"transfer-encoding", b"upgrade", b"expect"}
_NOT_PASSED_IN = {*_OF_ONE_HOP, b"content-length", b"pitbook-peer"}
_NOT_PASSED_OUT = {*_OF_ONE_HOP, b"date", b"server"}

_office = httpcore.AsyncConnectionPool(uds=str(office_socket()), max_connections=None, max_keepalive_connections=0)


class OfficeIsAway(Exception):
    """It stopped before it began to answer."""


async def pass_on(scope: dict[str, Any], body: IO[bytes], send: Any) -> None:
    """A failure once the answer has begun is not an OfficeIsAway, and leaves the server to cut the client off."""
    target = scope["raw_path"] + (b"?" + scope["query_string"] if scope["query_string"] else b"")
    url = httpcore.URL(scheme="http", host="localhost", target=target)
    # With an underscore, a header could pass for one of the server's own variables.
    headers = [(name, value) for name, value in scope["headers"] if name not in _NOT_PASSED_IN and b"_" not in name]
    headers += [(b"content-length", b"%d" % body.seek(0, os.SEEK_END)), (b"pitbook-peer", scope["client"][0].encode())]
    async with AsyncExitStack() as until_sent:
        try:
            asking = _office.stream(scope["method"], url, headers=headers, content=_pieces_of(body))
            answer = await until_sent.enter_async_context(asking)
        except (httpcore.NetworkError, httpcore.ProtocolError) as error:
            raise OfficeIsAway from error
        headers = [(name, value) for name, value in answer.headers if name.lower() not in _NOT_PASSED_OUT]
        await send({"type": "http.response.start", "status": answer.status, "headers": headers})
        async for piece in answer.aiter_stream():
            await asyncio.wait_for(send({"type": "http.response.body", "body": piece, "more_body": True}), PATIENCE)
        await send({"type": "http.response.body"})


async def _pieces_of(body: IO[bytes]) -> AsyncIterator[bytes]:
    body.seek(0)
    while piece := body.read(1 << 16):
        yield piece
