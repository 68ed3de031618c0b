"""An event loop waits for each request to be whole, so a client that stalls holds a socket and nothing more."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from typing import IO, Any

from django.conf import settings
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from django.http import HttpResponseBase

from casino import wsgi  # noqa: F401 - it sets Django up, and imports every view
from casino.api.problems import DISK_IS_FULL, problem, try_again
from casino.folders import is_disk_full
from casino.web.passing_on import OfficeIsAway, pass_on

THREADS = 4  # each with its own connection to PostgreSQL
LARGEST_BODY = 64 * 1024**2  # well over an upload, whose own page says what to do with one that is too large
FOR_PLAY = re.compile(r"/api/v1/(tables|rounds|approvals|jackpots)/|/health/|/ready/")


class Front(ASGIHandler):
    """Django's own handler would give each request a new thread, and so a new connection."""

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.threads = ThreadPoolExecutor(THREADS)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            return
        with suppress(RequestAborted):
            if FOR_PLAY.match(scope["path"]):
                body = BytesIO() if _is_over(scope, settings.TERMINAL_BODY_LIMIT) else await self.read_body(receive)
                response = await asyncio.get_running_loop().run_in_executor(self.threads, self.answer, scope, body)
                await self.send_response(response, send)
            elif _is_over(scope, LARGEST_BODY):
                cause = f"A body needs a Content-Length, of {LARGEST_BODY // 1024**2} MB at most."
                await self.send_response(problem(413, "body_too_large", cause), send)
            elif trouble := await self.to_the_office(scope, receive, send):
                await self.send_response(try_again(trouble, scope["path"], scope["method"]), send)

    async def to_the_office(self, scope: dict[str, Any], receive: Any, send: Any) -> str | None:
        try:
            with await self.read_body(receive) as body:
                await pass_on(scope, body, send)
        except OfficeIsAway:
            return "The server of pages and reports stopped before it could answer. Try again in a moment."
        except OSError as error:
            if not is_disk_full(error):
                raise
            return DISK_IS_FULL
        return None

    def answer(self, scope: dict[str, Any], body: IO[bytes]) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = refusal if request is None else self.get_response(request)
        assert response is not None
        response.close()
        return response


@receiver(connection_created)
def plan_once(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Left to choose, PostgreSQL plans a wide floor's statements afresh each time, which doubles its work."""
    connection.cursor().execute("SET plan_cache_mode = force_generic_plan")


def _is_over(scope: dict[str, Any], most: int) -> bool:
    """Such a body is never read. A terminal's view refuses it by its headers."""
    headers = dict(scope["headers"])
    return b"transfer-encoding" in headers or int(headers.get(b"content-length", 0)) > most


application = Front()
