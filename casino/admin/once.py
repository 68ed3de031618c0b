"""A task happens once, however often its form is clicked, reloaded or sent again.

Django masks the CSRF token afresh for every page, so the fields of a form tell its submission from any other. The
outcome commits with the work. A twin waits for it, and is then given the same.
"""

import hashlib
import secrets
from base64 import urlsafe_b64encode
from datetime import datetime

import msgspec
from cryptography.fernet import Fernet
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from casino import sql
from casino.models import Submission


class Outcome(msgspec.Struct, frozen=True):
    """A message and the next page, or else a page that can be had in no other way."""

    at: datetime
    message: str = ""
    goes_to: str = ""
    template: str = ""
    context: dict[str, str] = {}
    warning: str = ""


class Once:
    def __init__(self, request: HttpRequest) -> None:
        page = request.POST.get("csrfmiddlewaretoken") or secrets.token_hex()
        files = [(file.name, file.size) for _, some in request.FILES.lists() for file in some]
        sent = msgspec.json.encode([request.user.pk, request.path, page, sorted(request.POST.lists()), files])
        secret = salted_hmac(__name__, sent, algorithm="sha256").digest()
        self._key = hashlib.sha256(secret).hexdigest()
        # An outcome may hold a token, so only the same submission can read it.
        self._seal = Fernet(urlsafe_b64encode(secret))

    def earlier(self) -> Outcome | None:
        """Any twin then waits until this transaction ends."""
        sql.lock_named(sql.Lock.SUBMISSION, self._key)
        first = Submission.objects.filter(key=self._key).first()
        return msgspec.json.decode(self._seal.decrypt(first.outcome), type=Outcome) if first else None

    def keep(self, outcome: Outcome) -> None:
        sealed = self._seal.encrypt(msgspec.json.encode(outcome)).decode()
        Submission.objects.create(key=self._key, at=outcome.at, outcome=sealed)
