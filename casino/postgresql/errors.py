"""Telling PostgreSQL's troubles from Pitbook's own."""

import psycopg
from django.db import InterfaceError, OperationalError

# Down, busy, out of room or read-only: the same work may well succeed later.
OUTAGE = (OperationalError, InterfaceError, psycopg.OperationalError, psycopg.errors.ReadOnlySqlTransaction)


def behind(error: BaseException | None, *kinds: type[Exception]) -> BaseException | None:
    """The error of one of these kinds that led to this one. Django wraps some, and raises others in their place."""
    while error and not isinstance(error, kinds):
        error = error.__cause__ or error.__context__
    return error
