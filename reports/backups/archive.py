"""A backup: a ZIP file of every table as COPY text, the migrations that shaped them, and the casino's keys.

It needs no pg_dump, so it restores into any PostgreSQL that Pitbook runs on, and into any later Pitbook.
"""

import zipfile
import zlib
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import msgspec
import psycopg
from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from psycopg.sql import SQL, Identifier

from casino import __version__, sql
from casino.folders import data_folder, written_whole
from casino.progress import Progress
from casino.refusals import Conflict, Refused
from reports.backups.links import links_lifted
from reports.backups.survey import Survey, flag_restore, survey_books
from reports.evidence.keys import signing_key
from reports.rollups.proof import disagreements, forget_roll_ups

FORMAT = 1
MANIFEST = "backup.json"
_FLEETING = {"django_session", "casino_pulse", "casino_submission"}
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    msgspec.DecodeError,
    psycopg.DataError,
    psycopg.IntegrityError,
)
_SIGNS_OF_USE = {"casino_staff", "ledger_book"}
_REFUSAL = """\
Nothing was restored, as the backup's books do not verify.
{}
Restore an earlier backup, or add --accept-faults to restore this one as it is, with a flag for each fault."""


class Manifest(msgspec.Struct):
    format: int
    software: str
    casino: str
    made_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, list[str]]  # each one's columns
    files: dict[str, str]  # of the data folder


def has_data() -> bool:
    """Any command leaves a new casino behind. One with no staff and no books has nothing to lose."""
    tables, cursor = set(connection.introspection.table_names()) & _SIGNS_OF_USE, connection.connection.cursor()
    return any(cursor.execute(SQL("SELECT FROM {} LIMIT 1").format(Identifier(table))).rowcount for table in tables)


def write_backup(out: BinaryIO, now: datetime, progress: Progress, older: Apps | None = None) -> None:
    signing_key()
    files = {"secret.key": settings.SECRET_KEY, "signing.key": settings.SIGNING_KEY_FILE.read_text()}
    if (demo := data_folder() / "demo.json").exists():
        files[demo.name] = demo.read_text()
    stored = older or apps
    models = [model._meta for model in stored.get_models(include_auto_created=True) if not model._meta.proxy]
    tables = {
        m.db_table: [str(f.column) for f in m.local_concrete_fields] for m in models if m.db_table not in _FLEETING
    }
    with sql.snapshot(), zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        applied = sorted(MigrationRecorder(connection).applied_migrations())
        casino = stored.get_model("casino", "Casino").objects.get()
        manifest = Manifest(FORMAT, __version__, casino.name, now, applied, tables, files)
        archive.writestr(MANIFEST, msgspec.json.encode(manifest))
        for done, (table, columns) in enumerate(tables.items(), start=1):
            with (
                archive.open(f"tables/{table}.tsv", "w", force_zip64=True) as file,
                connection.connection.cursor().copy(_copy(table, columns, "TO STDOUT")) as copy,
            ):
                block = bytearray()
                for row in copy:
                    block += row
                    if len(block) > 1 << 20:
                        file.write(block)
                        block.clear()
                file.write(block)
            progress(done, len(tables))


def restore_backup(path: Path, progress: Progress, *, accept_faults: bool = False) -> tuple[Manifest, Survey]:
    """All in one transaction, which commits only if the restored books verify, or their faults are flagged."""
    now = timezone.now()
    try:
        with zipfile.ZipFile(path) as archive, transaction.atomic():
            manifest = _manifest_in(archive)
            sql.lock(sql.Lock.MIGRATIONS)
            _clear_unused_casino()
            executor = MigrationExecutor(connection)
            if unknown := set(manifest.migrations) - executor.loader.graph.nodes.keys():
                raise Refused(
                    "newer_format", f"This backup is from a newer Pitbook: it has the migration {min(unknown)[1]}."
                )
            executor.migrate(list(dict(manifest.migrations).items()))
            with links_lifted(list(manifest.tables)) as broken:
                _load(archive, manifest)
            call_command("migrate", verbosity=0, skip_checks=True)
            survey = survey_books(now, progress, broken)
            if survey.findings and not accept_faults:
                raise Refused("bad_backup", _REFUSAL.format(survey))
            if survey.findings:  # the roll-ups stay, as they cannot be made again from an entry that cannot be read
                flag_restore(survey, path.name, now)
            elif any(disagreements()):  # they can be made again, so they are no reason to lose the books
                forget_roll_ups()
            _install_files(manifest)
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0]
        raise Refused("bad_backup", f"{path} is not a Pitbook backup, or is damaged: {cause}.") from None
    return manifest, survey


def _manifest_in(archive: zipfile.ZipFile) -> Manifest:
    with archive.open(MANIFEST) as file:
        manifest = msgspec.json.decode(file.read(1 << 20), type=Manifest)
    if manifest.format > FORMAT:
        raise Refused("newer_format", f"This backup is in format {manifest.format}, which needs a newer Pitbook.")
    return manifest


def _clear_unused_casino() -> None:
    if has_data():
        raise Conflict("casino_has_data", "This casino has data. Restore into an empty data folder or database.")
    cursor, present = connection.connection.cursor(), set(connection.introspection.table_names())
    ours = {*connection.introspection.django_table_names(), MigrationRecorder.Migration._meta.db_table}
    for table in present & ours:
        cursor.execute(SQL("DROP TABLE {} CASCADE").format(Identifier(table)))
    functions = "SELECT proname FROM pg_proc WHERE proname LIKE 'pitbook\\_%' AND pg_function_is_visible(oid)"
    for (function,) in cursor.execute(functions).fetchall():
        cursor.execute(SQL("DROP FUNCTION {}").format(Identifier(function)))


def _load(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    cursor = connection.connection.cursor()
    if unknown := manifest.tables.keys() - set(connection.introspection.table_names()):
        raise KeyError(f"there is no table {min(unknown)}")
    for table in manifest.tables:
        cursor.execute(SQL("ALTER TABLE {} DISABLE TRIGGER USER").format(Identifier(table)))
    for table, columns in manifest.tables.items():
        with archive.open(f"tables/{table}.tsv") as file, cursor.copy(_copy(table, columns, "FROM STDIN")) as copy:
            while block := file.read(1 << 20):
                copy.write(block)
    for table, columns in manifest.tables.items():
        cursor.execute(SQL("ALTER TABLE {0} ENABLE TRIGGER USER; ANALYZE {0}").format(Identifier(table)))
        if "id" in columns:
            restart = SQL("SELECT setval(pg_get_serial_sequence(%s, 'id'), max(id)) FROM {}").format(Identifier(table))
            cursor.execute(restart, [table])


def _install_files(manifest: Manifest) -> None:
    for name in {"secret.key", "signing.key", "demo.json"} & manifest.files.keys():
        with written_whole(data_folder() / name) as file:
            file.write(manifest.files[name].encode())


def _copy(table: str, columns: list[str], direction: str) -> psycopg.sql.Composed:
    return SQL("COPY {} ({}) {}").format(Identifier(table), SQL(", ").join(map(Identifier, columns)), SQL(direction))
