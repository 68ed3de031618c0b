"""A database that is up and migrated, for as long as a command needs it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import psycopg
from django.apps.registry import Apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections, transaction
from django.db.migrations.loader import MigrationLoader

from casino import sql
from casino.folders import data_folder
from casino.launcher.opening import no_casino
from casino.launcher.parts import another_release_is_running
from casino.launcher.postgres import PrivatePostgres
from casino.launcher.programs import OLDEST_POSTGRES
from casino.postgresql.errors import OUTAGE, behind
from casino.refusals import Refused


@contextmanager
def database(*, migrate: bool = True, make: bool = True, upgrade: bool = True) -> Iterator[PrivatePostgres | None]:
    """Without `make`, a database that holds no casino is refused. Without `upgrade`, an older one is left as it is."""
    private = PrivatePostgres() if settings.PRIVATE_DATABASE else None
    with private.running() if private else nullcontext():
        try:
            _check_server()
            if migrate:
                _open(make, upgrade)
            yield private
        except Exception as error:
            if not isinstance(error, Refused) and (outage := behind(error, *OUTAGE)):
                raise Refused("no_database", f"PostgreSQL could not do that: {_first_line(outage)}") from None
            if denial := behind(error, psycopg.errors.InsufficientPrivilege):
                advice = "Run `migrate` and `restore` as the database's owner, and grant again after each."
                raise Refused("not_granted", f"PostgreSQL refused: {_first_line(denial)}. {advice}") from None
            raise
        finally:
            connections.close_all()


def whereabouts() -> str:
    return str(data_folder()) if settings.PRIVATE_DATABASE else f"the database {connection.settings_dict['NAME']}"


def older_models() -> Apps | None:
    """Of a casino that has yet to be upgraded, as its own release had them."""
    loader = MigrationLoader(connection)
    applied = [name for name in loader.applied_migrations if name in loader.graph.nodes]
    return loader.project_state(applied).apps if _is_behind(loader) else None


def _is_behind(loader: MigrationLoader) -> bool:
    return bool(loader.graph.nodes.keys() - loader.applied_migrations.keys())


def _open(make: bool, upgrade: bool) -> None:
    loader = MigrationLoader(connection)
    if any(
        app in loader.migrated_apps and (app, name) not in loader.graph.nodes for app, name in loader.applied_migrations
    ):
        raise Refused("newer_database", "This casino was last opened by a newer Pitbook. Upgrade this one.")
    if not loader.applied_migrations:
        if not make:
            raise no_casino(whereabouts())
        # Said aloud, as a mistyped PITBOOK_HOME also leads here.
        print(f"Making a new casino in {whereabouts()}.", file=sys.stderr)
        _migrate()
    elif not upgrade:
        sql.keep_shared(sql.Lock.MIGRATIONS)  # so that no other command upgrades it under this one
    elif _is_behind(loader):
        _migrate()
        print("Upgraded the casino. The manual's Operations page says what to do next.", file=sys.stderr)


@transaction.atomic
def _migrate() -> None:
    """In one transaction, so that a first start which is killed leaves nothing half made."""
    sql.lock(sql.Lock.MIGRATIONS)
    if another_release_is_running():
        cause = f"An older Pitbook is running on {data_folder()}, and an upgrade would stop its play. Stop it first."
        raise Refused("still_up", cause)
    call_command("migrate", verbosity=0, skip_checks=True)


def _check_server() -> None:
    connection.ensure_connection()
    server = connection.connection.info
    if server.server_version < OLDEST_POSTGRES * 10_000:
        raise Refused("old_database", f"Pitbook needs PostgreSQL {OLDEST_POSTGRES} or later.")
    if server.parameter_status("server_encoding") != "UTF8":
        raise Refused("bad_database", "Pitbook needs a database whose encoding is UTF8.")


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]
