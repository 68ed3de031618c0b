"""Foreign keys, during a restore. Whoever deleted an entry behind the triggers may have left rows that name it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import psycopg
from django.db import connection, transaction
from psycopg.sql import SQL, Identifier

_LINKS = """
SELECT conname, source.relname, target.relname, pg_get_constraintdef(link.oid)
FROM pg_constraint link JOIN pg_class source ON source.oid = conrelid JOIN pg_class target ON target.oid = confrelid
WHERE contype = 'f' AND source.relname = ANY(%s) AND pg_table_is_visible(conrelid)
"""


class Link(NamedTuple):
    name: str
    source: str
    target: str
    definition: str


@contextmanager
def links_lifted(tables: list[str]) -> Iterator[list[Link]]:
    """Afterwards, the list holds those that the rows break. They are put back too, and bind every later row."""
    cursor = connection.connection.cursor()
    links, broken = [Link(*row) for row in cursor.execute(_LINKS, [tables])], list[Link]()

    def alter(link: Link, change: str) -> None:
        statement = SQL("ALTER TABLE {table} " + change)
        cursor.execute(statement.format(table=Identifier(link.source), name=Identifier(link.name)))

    for link in links:
        alter(link, "DROP CONSTRAINT {name}")
    yield broken
    for link in links:
        alter(link, f"ADD CONSTRAINT {{name}} {link.definition} NOT VALID")
        try:
            with transaction.atomic():
                alter(link, "VALIDATE CONSTRAINT {name}")
        except psycopg.errors.ForeignKeyViolation:
            broken.append(link)
