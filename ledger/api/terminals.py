"""Which terminal is calling, and whether it is calling too often."""

from typing import NamedTuple

from django.conf import settings
from rest_framework.exceptions import AuthenticationFailed, Throttled
from rest_framework.request import Request

from casino import sql
from casino.api.bearer import BearerAuthentication

# Counted in PostgreSQL, so the limit holds across web servers and while Redis is down.
_FIND_AND_COUNT = """
WITH caller AS (
    SELECT terminal.id, table_id, code FROM ledger_terminal terminal JOIN ledger_table t ON t.id = table_id
    WHERE token_digest = %s AND revoked_at IS NULL
), counted AS (
    INSERT INTO ledger_traffic AS so_far (terminal_id, since, requests)
    SELECT id, date_bin('10 seconds', now(), '2000-01-01'), 1 FROM caller
    ON CONFLICT (terminal_id) DO UPDATE SET since = greatest(so_far.since, excluded.since),
        requests = CASE WHEN excluded.since > so_far.since THEN 1 ELSE so_far.requests + 1 END
    RETURNING requests, 10 - extract(epoch FROM now() - since)::float AS seconds_left
)
SELECT table_id, code, requests, seconds_left FROM caller, counted
"""


class Caller(NamedTuple):
    table_id: int
    table: str


class TerminalAuthentication(BearerAuthentication):
    scheme_name = "terminalToken"

    def authenticate(self, request: Request) -> tuple[None, Caller]:
        found = sql.execute(_FIND_AND_COUNT, [self.digest_in(request)]).fetchone()
        if found is None:
            raise AuthenticationFailed("This token is unknown, or has been revoked.", code="bad_token")
        table_id, table, requests, seconds_left = found
        if requests > (most := settings.TERMINAL_REQUESTS_IN_TEN_SECONDS):
            raise Throttled(
                max(1, seconds_left), f"A token may make {most:,} requests in ten seconds.", "too_many_requests"
            )
        return None, Caller(table_id, table)
