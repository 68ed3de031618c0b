"""Pitbook's routes, and beside them two baselines."""

import uuid
from contextlib import suppress
from functools import cache

from django.db import IntegrityError, connection
from django.urls import path
from django.utils import timezone
from msgspec.structs import replace
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from casino import urls
from games.catalogue import engine_for
from games.deals import HandResult
from ledger.journal.batch import Batch, LockedBook
from ledger.journal.events import Line
from ledger.models import Book, Round


class Bare(APIView):
    """One INSERT."""

    def post(self, request: Request, table: str) -> Response:
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO bare (hands) VALUES (%s) RETURNING id", [len(request.data["hands"])])
            return Response({"id": cursor.fetchone()[0]}, 201)


class RowsAlone(APIView):
    """The table's last round again, in one statement: no token, checks, lock, engine, answer or receipt."""

    def post(self, request: Request, table: str) -> Response:
        while True:
            book, round, line, results = last_round(table)
            event = replace(line.event, round=uuid.uuid4().hex)
            batch = Batch(now=timezone.now(), booked_on=line.booked_on)
            batch.add_round(batch.record(book, event, line.postings), round.table_id, round.version_id, event, results)
            with suppress(IntegrityError):
                batch.write()
                return Response({"hands": len(request.data["hands"])}, 201)
            last_round.cache_clear()  # another process has written since


@cache
def last_round(table: str) -> tuple[LockedBook, Round, Line, list[HandResult]]:
    book = Book.objects.get(name=f"table/{table}")
    round = Round.objects.get(pk=book.entry_id(book.length))
    line = round.entry.parsed
    results = engine_for(round.version.terms).settle(line.event.deal)
    return LockedBook(book.pk, book.name, book.length, book.head), round, line, results


urlpatterns = [
    path("api/v1/tables/<table>/bare/", Bare.as_view()),
    path("api/v1/tables/<table>/rows/", RowsAlone.as_view()),
    *urls.urlpatterns,
]
