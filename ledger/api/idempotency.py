"""A retry gets the first answer again, and changes nothing.

The work and its receipt commit together. A twin that races it does the work too, but cannot write
the receipt, and so writes nothing. A refusal is an answer as well, so a stray twin cannot place a bet that was refused.
"""

import hashlib
import hmac
from collections.abc import Callable
from contextlib import AbstractContextManager
from uuid import UUID

import msgspec
from django.conf import settings
from django.db import IntegrityError, transaction
from django.http import HttpResponse
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

from casino import sql
from casino.api import problems
from casino.api.media import encode
from casino.refusals import Refused
from ledger.api.packing import pack, unpack
from ledger.tables.locking import LockedTable

LONGEST_KEY = 255

_KEEP = "INSERT INTO ledger_receipt (table_id, key, fingerprint, status, packed) VALUES (%s, %s, %s, %s, %s)"
_KEEP_IF_FIRST = f"{_KEEP} ON CONFLICT DO NOTHING"
_FIND = "SELECT fingerprint, status, answer, packed FROM ledger_receipt WHERE table_id = %s AND key = %s"
_canonical = msgspec.json.Encoder(order="sorted").encode


class KeyReused(Refused):
    def __init__(self) -> None:
        super().__init__("idempotency_key_reused", "This Idempotency-Key was first used with another request.")


class Retryable:
    def __init__(self, request: Request, table_id: int) -> None:
        key = request.META.get("HTTP_IDEMPOTENCY_KEY", "").strip()
        if not 0 < len(key) <= LONGEST_KEY or not key.isprintable():
            cause = f"Every POST needs an Idempotency-Key header, of up to {LONGEST_KEY} printable characters."
            raise ParseError(cause, code="bad_idempotency_key")
        self.table_id, self.key = table_id, UUID(bytes=hashlib.sha256(key.encode()).digest()[:16])
        # Keyed, because a body may hold a password.
        asked = _canonical([request.path, request.data])
        self.fingerprint = hmac.digest(settings.SECRET_KEY.encode(), asked, "sha256")[:12]

    def once(self, status: int, work: Callable[[], object]) -> HttpResponse:
        with transaction.atomic():
            answer = encode(work())
            if not sql.execute(_KEEP_IF_FIRST, self._receipt(status, answer)).rowcount:
                raise KeyReused
        return HttpResponse(answer, "application/json", status)

    def once_at(
        self, turn: AbstractContextManager[LockedTable], status: int, work: Callable[[LockedTable], object]
    ) -> HttpResponse:
        """The receipt goes in the table's own write."""
        try:
            with turn as table:
                answer = encode(work(table))
                table.batch.also(_KEEP, *self._receipt(status, answer))
        except IntegrityError as error:
            if "ledger_receipt_pkey" in str(error):
                raise KeyReused from None
            raise
        return HttpResponse(answer, "application/json", status)

    def wait_for_twins(self) -> None:
        """For work that a rollback would not undo, such as a wrong password being counted."""
        sql.lock_named(sql.Lock.RETRY, f"{self.table_id} {self.key}")

    def refuse(self, problem: HttpResponse) -> HttpResponse:
        """With this problem, unless the key has been answered before."""
        is_first = sql.execute(_KEEP_IF_FIRST, self._receipt(problem.status_code, problem.content)).rowcount
        return problem if is_first else self.first_answer() or problem

    def first_answer(self) -> HttpResponse | None:
        found = sql.execute(_FIND, [self.table_id, self.key]).fetchone()
        if found is None:
            return None
        fingerprint, status, answer, packed = found
        if fingerprint != self.fingerprint:
            raise KeyReused
        media_type = "application/json" if status < 400 else problems.MEDIA_TYPE
        return HttpResponse(answer or unpack(packed), media_type, status, headers={"Idempotent-Replayed": "true"})

    def _receipt(self, status: int, answer: bytes) -> tuple[object, ...]:
        return self.table_id, self.key, self.fingerprint, status, pack(answer)
