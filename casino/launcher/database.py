"""A database that is up and migrated, for as long as a command needs it."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import psycopg
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, ProgrammingError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor

from casino import sql
from casino.launcher.postgres import PrivatePostgres
from casino.launcher.programs import OLDEST_POSTGRES
from casino.refusals import Refused


@contextmanager
def database(*, migrate: bool = True) -> Iterator[PrivatePostgres | None]:
    private = PrivatePostgres() if settings.PRIVATE_DATABASE else None
    with private.running() if private else nullcontext():
        try:
            _check_server()
            if migrate:
                _migrate()
            yield private
        except (OperationalError, psycopg.OperationalError) as error:
            raise Refused("no_database", f"PostgreSQL could not do that: {_first_line(error)}") from None
        finally:
            connections.close_all()


def _migrate() -> None:
    """Migrate in one transaction, so that a first start which is killed leaves nothing half made."""
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if any(
        app in loader.migrated_apps and (app, name) not in loader.graph.nodes for app, name in loader.applied_migrations
    ):
        raise Refused("newer_database", "This casino was last opened by a newer Pitbook. Upgrade this one.")
    if not executor.migration_plan(loader.graph.leaf_nodes()):
        return
    try:
        with transaction.atomic():
            sql.lock(sql.Lock.MIGRATIONS)
            call_command("migrate", verbosity=0, skip_checks=True)
    except ProgrammingError as error:
        if not isinstance(error.__cause__, psycopg.errors.InsufficientPrivilege):
            raise
        advice = "Run `pitbook migrate` as the database's owner."
        raise Refused("cannot_migrate", f"The database needs migrating, but: {_first_line(error)}. {advice}") from None


def _check_server() -> None:
    connection.ensure_connection()
    server = connection.connection.info
    if server.server_version < OLDEST_POSTGRES * 10_000:
        raise Refused("old_database", f"Pitbook needs PostgreSQL {OLDEST_POSTGRES} or later.")
    if server.parameter_status("server_encoding") != "UTF8":
        raise Refused("bad_database", "Pitbook needs a database whose encoding is UTF8.")


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
