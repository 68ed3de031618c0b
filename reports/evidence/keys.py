"""The casino's Ed25519 key. It is a file, so whoever can rewrite the database cannot thereby sign for it."""

from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from django.conf import settings

from casino.folders import data_folder, secret
from casino.refusals import Refused


def signing_key() -> Ed25519PrivateKey:
    path: Path = settings.SIGNING_KEY_FILE
    if path.parent == data_folder():  # one named elsewhere is shared between machines, and must never be made up
        secret(path.name, _new_key)
    try:
        key = serialization.load_pem_private_key(path.read_bytes(), password=None)
    except (OSError, ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise Refused("bad_key", f"{path} is missing, or is not an Ed25519 private key in PEM form.")
    return key


def public_key_pem() -> str:
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    return signing_key().public_key().public_bytes(serialization.Encoding.PEM, form).decode()


def read_public_key(path: Path) -> str:
    """In hex, from a PEM file or from a file of that hex."""
    with path.open("rb") as file:
        content = file.read(10_000).removeprefix(b"\xef\xbb\xbf").strip()
    try:
        if b"BEGIN" not in content:
            return Ed25519PublicKey.from_public_bytes(bytes.fromhex(content.decode())).public_bytes_raw().hex()
        if isinstance(key := serialization.load_pem_public_key(content), Ed25519PublicKey):
            return key.public_bytes_raw().hex()
    except (ValueError, UnsupportedAlgorithm):
        pass
    raise Refused("bad_key", f"{path} is not an Ed25519 public key. `export public-key` writes the casino's.")


def _new_key() -> str:
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    return Ed25519PrivateKey.generate().private_bytes(*form).decode()
