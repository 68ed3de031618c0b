"""Entries that do not balance, chain or replay.

Each run checks what is new, and a bounded stretch of what is old, so its cost does not grow with the ledger.
"""

from collections.abc import Iterator

import msgspec
from django.db.models import Q

from ledger.journal.audit import audit_one_book
from ledger.journal.replay import BookFault, Position
from ledger.models import Book, Table
from reports.checks.scope import Scope
from reports.flags.findings import Finding
from reports.models import Flag, Mark

OLD_CHUNKS = 1  # 5,000 entries


def check(scope: Scope) -> Iterator[Finding]:
    pool = Q(pool=scope.table.pool_id) if scope.table.pool_id else Q()
    # The cage's book belongs to no table, so it goes with the first.
    cage = Q() if Table.objects.filter(pk__lt=scope.table.pk).exists() else Q(kind=Book.Kind.CAGE)
    for book in Book.objects.filter(Q(table=scope.table) | pool | cage):
        mark = Mark.objects.get_or_create(book=book)[0]
        checked, rechecked = (msgspec.convert(position, Position) for position in (mark.checked, mark.rechecked))
        if book.kind == Book.Kind.HISTORY and not (book.length or checked.length):
            continue
        try:
            if checked.length:
                rechecked = audit_one_book(book.pk, rechecked, OLD_CHUNKS)
            if rechecked.length >= checked.length:
                rechecked = Position()
            checked = audit_one_book(book.pk, checked)
        except BookFault as fault:
            yield Finding(
                kind=Flag.Kind.BOOKS,
                cause=f"{book.pk} {fault.number}",
                reason=str(fault),
                table_id=book.table_id,
                first_day=scope.today,
                last_day=scope.today,
            )
        else:
            positions = {"checked": checked, "rechecked": rechecked}
            Mark.objects.filter(book=book).update(**msgspec.to_builtins(positions))
