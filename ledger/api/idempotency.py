"""A retry gets the first answer again, and changes nothing.

The work and its receipt commit together. A twin that races it does the work too, finds the receipt
taken, and rolls back. A refusal is an answer as well, so a stray twin cannot place a bet that was refused.
"""

import hmac
from collections.abc import Callable

import msgspec
from django.conf import settings
from django.db import transaction
from django.http import HttpResponse
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

from casino import sql
from casino.api import problems
from casino.api.media import encode
from casino.refusals import Refused

LONGEST_KEY = 255

_KEEP = """INSERT INTO ledger_receipt (table_id, key, fingerprint, status, answer) VALUES (%s, %s, %s, %s, %s)
ON CONFLICT DO NOTHING"""
_FIND = "SELECT fingerprint, status, answer FROM ledger_receipt WHERE table_id = %s AND key = %s"
_canonical = msgspec.json.Encoder(order="sorted").encode


class Retryable:
    def __init__(self, request: Request, table_id: int) -> None:
        key = request.META.get("HTTP_IDEMPOTENCY_KEY", "").strip()
        if not 0 < len(key) <= LONGEST_KEY or not key.isprintable():
            cause = f"Every POST needs an Idempotency-Key header, of up to {LONGEST_KEY} printable characters."
            raise ParseError(cause, code="bad_idempotency_key")
        self.table_id, self.key = table_id, key
        # Keyed, because a body may hold a password.
        asked = _canonical([request.path, request.data])
        self.fingerprint = hmac.digest(settings.SECRET_KEY.encode(), asked, "sha256").hex()

    def once(self, status: int, work: Callable[[], object]) -> HttpResponse:
        with transaction.atomic():
            answer = encode(work()).decode()
            if sql.execute(_KEEP, [self.table_id, self.key, self.fingerprint, status, answer]).rowcount:
                return HttpResponse(answer, "application/json", status)
            raise Refused("idempotency_key_reused", "This Idempotency-Key has been used before.")

    def wait_for_twins(self) -> None:
        """For work that a rollback would not undo, such as a wrong password being counted."""
        sql.lock_named(sql.Lock.RETRY, f"{self.table_id} {self.key}")

    def refuse(self, problem: HttpResponse) -> HttpResponse:
        """With this problem, unless the key has been answered before."""
        receipt = [self.table_id, self.key, self.fingerprint, problem.status_code, problem.content.decode()]
        return problem if sql.execute(_KEEP, receipt).rowcount else self.first_answer() or problem

    def first_answer(self) -> HttpResponse | None:
        found = sql.execute(_FIND, [self.table_id, self.key]).fetchone()
        if found is None:
            return None
        fingerprint, status, answer = found
        if fingerprint != self.fingerprint:
            raise Refused("idempotency_key_reused", "This Idempotency-Key was first used with another request.")
        media_type = "application/json" if status < 400 else problems.MEDIA_TYPE
        return HttpResponse(answer, media_type, status, headers={"Idempotent-Replayed": "true"})
