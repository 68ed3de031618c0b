"""Signing where every book stands."""

import json
import logging
from datetime import UTC, datetime

from django.db import transaction

from casino.models import Casino, Staff
from casino.staff import trail
from ledger.models import Book
from reports.evidence.keys import signing_key
from reports.evidence.signing import FORMAT, Contents, Head, Statement, sign
from reports.models import Checkpoint

logger = logging.getLogger(__name__)


def signed_checkpoint(
    occasion: str, now: datetime, pack: Contents | None = None, files: dict[str, str] | None = None
) -> Checkpoint:
    """Not yet saved, so that it can be made inside a read-only snapshot."""
    casino = Casino.get()
    books = {book.name: Head(book.length, book.head) for book in Book.objects.all()}
    statement = Statement(
        FORMAT, casino.name, str(casino.identity), now.astimezone(UTC), occasion, books, pack, files or {}
    )
    document = sign(statement, signing_key())
    public_key = json.loads(document)["public_key"]
    if Checkpoint.objects.values_list("public_key", flat=True).first() not in (None, public_key):
        logger.warning("The last checkpoint was signed with another key. Every machine of a casino needs the same one.")
    return Checkpoint(made_at=now, occasion=occasion, public_key=public_key, document=document)


@transaction.atomic
def checkpoint_now(occasion: str, *, by: Staff | str, now: datetime) -> Checkpoint:
    checkpoint = signed_checkpoint(occasion, now)
    checkpoint.save()
    trail.record("Checkpoint signed", checkpoint, by=by, now=now, after={"occasion": occasion})
    return checkpoint
