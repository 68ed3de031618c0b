"""Bearer tokens. Only a digest is stored; 256 random bits need no slow hash."""

import hashlib
import secrets


def new_token() -> tuple[str, str]:
    """A token, and its digest."""
    token = f"pit_{secrets.token_urlsafe(32)}"
    return token, digest_of(token)


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
