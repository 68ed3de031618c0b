"""The signed checkpoint, as docs/evidence.md defines it."""

import json
from datetime import date, datetime
from typing import Any

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from casino.refusals import Refused
from ledger.journal.replay import Position

FORMAT = 4


class Head(msgspec.Struct, frozen=True):
    length: int
    head: str


class Stretch(msgspec.Struct, frozen=True):
    """The part of one book that a pack holds."""

    book: str
    opening: Position
    closing: Position


class Contents(msgspec.Struct, frozen=True):
    first_day: date | None
    last_day: date | None
    table: str | None
    books: list[Stretch]  # in the order of entries.jsonl, pools first
    paytables: dict[str, str]  # each file's SHA-256


class Statement(msgspec.Struct, frozen=True, omit_defaults=True):
    format: int
    casino: str
    identity: str
    made_at: datetime
    occasion: str
    books: dict[str, Head]
    pack: Contents | None = None
    files: dict[str, str] = {}  # in a month's pack, each report's SHA-256

    @property
    def heads(self) -> dict[str, tuple[int, str]]:
        return {name: (book.length, book.head) for name, book in self.books.items()}

    def __str__(self) -> str:
        return f"the checkpoint of {self.made_at:%Y-%m-%d %H:%M:%S} UTC"


class Signed(msgspec.Struct, frozen=True):
    statement: Statement
    public_key: str  # 32 bytes, in hex


class Forged(Exception):
    """The checkpoint is not what its signer signed."""


def sign(statement: Statement, key: Ed25519PrivateKey) -> str:
    stated = msgspec.json.decode(msgspec.json.encode(statement))
    document = {
        "statement": stated,
        "public_key": key.public_key().public_bytes_raw().hex(),
        "signature": key.sign(_canonical(stated)).hex(),
    }
    return msgspec.json.format(msgspec.json.encode(document), indent=1).decode() + "\n"


def read_signed(content: bytes | str) -> Signed:
    try:
        document = json.loads(content)
        stated, public_key = document["statement"], bytes.fromhex(document["public_key"])
        Ed25519PublicKey.from_public_bytes(public_key).verify(bytes.fromhex(document["signature"]), _canonical(stated))
        if stated["format"] > FORMAT:
            raise Refused("newer_format", f"This is in format {stated['format']}, which needs a newer Pitbook.")
        return Signed(msgspec.convert(stated, Statement), public_key.hex())
    except InvalidSignature:
        raise Forged("its signature does not match what it says") from None
    except (ValueError, LookupError, TypeError, RecursionError, msgspec.ValidationError):
        raise Forged("it is not a checkpoint, or is damaged") from None


def _canonical(stated: Any) -> bytes:
    return json.dumps(stated, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()
