"""Other people's servers, on loopback."""

import os
import runpy
import socket
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from unittest import mock

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.processes import ROOT, eventually


def settings_with(**variables):
    """Pitbook's settings, as they would be read with these in the environment."""
    with mock.patch.dict(os.environ, variables):
        return runpy.run_path(str(ROOT / "casino/settings.py"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@contextmanager
def closed_port():
    """One that refuses connections, and that nobody else can take meanwhile."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@contextmanager
def serving(port, *command, **options):
    def listens():
        assert server.poll() is None, f"{command[0]} stopped."
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL, **options) as server:
        try:
            eventually(listens)
            yield
        finally:
            server.kill()


def certificate_in(folder, address="127.0.0.1"):
    """A file with a key, and a certificate for this address that it has signed itself."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string(f"CN=Test of {address}")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (path := folder / f"{address}.pem").write_bytes(secret + certificate.public_bytes(pem))
    return path
