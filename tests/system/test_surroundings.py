"""A casino among other people's programs: a pooler, a Redis behind TLS, and what is left lying about."""

import os
import shutil
from contextlib import ExitStack, chdir, nullcontext

import psycopg
import pytest
import redis
from celery import Celery

from casino.launcher.programs import redis_program
from tests.support.play import WORKED
from tests.support.processes import ROYAL, eventually
from tests.support.servers import certificate_in, free_port, serving, settings_with

FEW_PROCESSES = {"PITBOOK_WEB_WORKERS": "1", "PITBOOK_JOB_WORKERS": "1"}


def a_royal_is_flagged(casino):
    assert casino.settle(ROYAL, "LIR-1").status == 201
    eventually(lambda: 'pitbook_open_flags{kind="over_cap"} 1' in casino.request("GET", "/metrics/").text)


@pytest.fixture
def pooled(django_db_setup, settings, tmp_path):
    """The URL of an empty database, behind PgBouncer as it comes."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program and not os.environ.get("CI"):
        pytest.skip("PgBouncer is not installed.")
    assert program
    host, password, port = *(settings.DATABASES["default"][name] for name in ("HOST", "PASSWORD")), free_port()
    with psycopg.connect(host=host, password=password, user="pitbook", autocommit=True) as server:
        server.execute("CREATE DATABASE pooled")
        server.execute("ALTER DATABASE pooled SET jit = on")
    (tmp_path / "users").write_text(f'"pitbook" "{password}"\n')
    (tmp_path / "pgbouncer.ini").write_text(
        f"[databases]\npooled = host={host}\n[pgbouncer]\npool_mode = session\nunix_socket_dir =\n"
        f"listen_addr = 127.0.0.1\nlisten_port = {port}\nauth_type = scram-sha-256\nauth_file = users\n"
    )
    tmp_path.chmod(0o755)
    account = {"user": os.stat(host).st_uid} if os.geteuid() == 0 else {}  # it will not run as root
    with serving(port, program, "--quiet", "pgbouncer.ini", cwd=tmp_path, **account):
        yield f"postgresql://pitbook:{password}@127.0.0.1:{port}/pooled"


@pytest.fixture
def redis_behind_tls(tmp_path):
    def redis_behind_tls(issued_to="127.0.0.1"):
        """Its URL, and its certificate."""
        port, pem = free_port(), certificate_in(tmp_path, issued_to)
        tls = ["--tls-port", port, "--tls-cert-file", pem, "--tls-key-file", pem, "--tls-auth-clients", "no"]
        command = [redis_program(), "--bind", "127.0.0.1", "--port", 0, "--save", "", *tls]
        servers.enter_context(serving(port, *command, cwd=tmp_path))
        return f"rediss://127.0.0.1:{port}/0", str(pem)

    with ExitStack() as servers:
        yield redis_behind_tls


def test_a_casino_works_through_pgbouncer_in_session_mode_and_redis_behind_tls(pooled, redis_behind_tls, casino_in):
    url, pem = redis_behind_tls()
    casino = casino_in(DATABASE_URL=pooled, REDIS_URL=url, SSL_CERT_FILE=pem, **FEW_PROCESSES)
    casino.run("migrate")
    assert casino.python("from casino import sql; print(*sql.execute('SHOW jit').fetchone())") == "off\n"
    casino.furnish().up()
    assert [casino.settle().status for _ in range(10)] == [201] * 10
    a_royal_is_flagged(casino)
    assert casino.request("GET", "/ready/").status == 200
    assert "Imported 29 rounds" in casino.run("import", WORKED, "--add-tables").out


def test_up_heeds_no_file_in_the_working_folder_and_no_other_programs_variable(casino_in, tmp_path):
    casino = casino_in(**FEW_PROCESSES).furnish()
    (folder := tmp_path / "downloads").mkdir()
    for name in ("gunicorn.conf.py", "named.conf.py", "celeryconfig.py", "numpy.py", "other_project.py"):
        (folder / name).write_text(f"raise SystemExit('{name} was run')")
    nowhere = f"redis+socket://{tmp_path}/no-redis"
    casino.environment |= {
        "PITBOOK_HOME": "../casino",
        "GUNICORN_CMD_ARGS": "--config=named.conf.py --check-config",
        "WEB_CONCURRENCY": "many",
        "PROMETHEUS_MULTIPROC_DIR": str(tmp_path / "missing"),
        "CELERY_CONFIG_MODULE": "celeryconfig",
        "CELERY_LOADER": "other_project:Loader",
        **{f"CELERY_{name}": nowhere for name in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL")},
        "CELERY_RESULT_BACKEND": "unknown://",
        "PGSERVICE": "other_project",
        "PGOPTIONS": "-c search_path=other_project",
    }
    with chdir(folder):
        casino.up()
    a_royal_is_flagged(casino)
    said = [line for line in casino.log.read_text().splitlines() if not line.startswith("Sign in at")]
    assert said == []


def test_settings_of_ones_own_are_used_and_another_projects_are_refused(casino_in, tmp_path):
    def with_settings(module, status):
        return casino_in(DJANGO_SETTINGS_MODULE=module, PYTHONPATH=str(tmp_path)).run("diffsettings", status=status)

    (tmp_path / "ours.py").write_text("from casino.settings import *\nEMAIL_TIMEOUT = 77")
    (tmp_path / "theirs.py").write_text("SECRET_KEY = 'x'")
    assert "EMAIL_TIMEOUT = 77" in with_settings("ours", 0).out
    assert with_settings("theirs", 2).errors.startswith("DJANGO_SETTINGS_MODULE must be unset, or name")
    assert "No module named 'elsewhere'" in with_settings("elsewhere.settings", 2).errors


@pytest.mark.parametrize(
    ("issued_to", "options", "is_trusted", "refusal"),
    [
        ("127.0.0.1", "", False, "certificate verify failed"),
        ("127.0.0.2", "", True, "IP address mismatch"),
        ("127.0.0.1", "", True, None),
        ("127.0.0.1", "?ssl_ca_certs={}", False, None),
        ("127.0.0.2", "?ssl_ca_certs={}", False, "IP address mismatch"),
        ("127.0.0.2", "?ssl_cert_reqs=none", False, None),
    ],
)
def test_rediss_checks_the_certificate_unless_told_not_to(
    monkeypatch, redis_behind_tls, issued_to, options, is_trusted, refusal
):
    url, pem = redis_behind_tls(issued_to)
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", pem)
    app = Celery(set_as_current=False, fixups=[])
    app.config_from_object(settings_with(REDIS_URL=url + options.format(pem)), namespace="CELERY")
    with (
        pytest.raises(redis.ConnectionError, match=refusal) if refusal else nullcontext(),
        app.connection_for_write() as broker,
    ):
        assert broker.channel().client.ping()
