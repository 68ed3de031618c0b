"""Which terminal is calling, whether it is calling too often, and how its table stands."""

from django.conf import settings
from django.utils import timezone
from rest_framework.exceptions import AuthenticationFailed, Throttled
from rest_framework.request import Request

from casino import sql
from casino.api.bearer import BearerAuthentication
from ledger.journal.batch import LockedBook
from ledger.tables.seen import Sight
from ledger.tables.state import STATE, read_state

# Counted in PostgreSQL, so the limit holds across web servers and while Redis is down.
_FIND_AND_COUNT = f"""
WITH caller AS (
    SELECT id, table_id FROM ledger_terminal WHERE token_digest = %(token)s AND revoked_at IS NULL
), counted AS (
    INSERT INTO ledger_traffic AS so_far (terminal_id, since, requests)
    SELECT id, date_bin('10 seconds', now(), '2000-01-01'), 1 FROM caller
    ON CONFLICT (terminal_id) DO UPDATE SET since = greatest(so_far.since, excluded.since),
        requests = CASE WHEN excluded.since > so_far.since THEN 1 ELSE so_far.requests + 1 END
    RETURNING requests, 10 - extract(epoch FROM now() - since)::float AS seconds_left
)
SELECT requests, seconds_left, ({STATE}), b.turn, b.id, b.name, b.length, b.head
FROM counted, caller JOIN ledger_table t ON t.id = caller.table_id JOIN ledger_book b ON b.table_id = t.id
WHERE b.kind = 'table'
"""


class TerminalAuthentication(BearerAuthentication):
    scheme_name = "terminalToken"

    def authenticate(self, request: Request) -> tuple[None, Sight]:
        asked = {"token": self.digest_in(request), "at": (now := timezone.now()), "players": "{}"}
        if (found := sql.execute(_FIND_AND_COUNT, asked).fetchone()) is None:
            raise AuthenticationFailed("This token is unknown, or has been revoked.", code="bad_token")
        requests, seconds_left, state, turn, *book = found
        if requests > (most := settings.TERMINAL_REQUESTS_IN_TEN_SECONDS):
            raise Throttled(
                max(1, seconds_left), f"A token may make {most:,} requests in ten seconds.", "too_many_requests"
            )
        return None, Sight(now, read_state(state), LockedBook(*book), turn)
