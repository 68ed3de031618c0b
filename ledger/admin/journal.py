import re
from contextlib import suppress
from typing import Any

import msgspec
from django.contrib import admin
from django.db.models import Exists, Func, OuterRef, Q, QuerySet
from django.db.models.lookups import StartsWith
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from unfold.paginator import InfinitePaginator

from casino.admin.filtering import any_row, gaming_days
from casino.admin.pages import Link, Listing, Page, links, page, words_column
from casino.admin.site import site
from casino.money import typed_amount
from casino.refusals import Refused
from casino.staff.roles import Duty
from casino.wording import spellings
from ledger.journal import accounts
from ledger.models import Book, Entry, Posting

_DIGEST = Func("line", template="encode(sha256(convert_to(%(expressions)s, 'UTF8')), 'hex')")


@admin.register(Entry, site=site)
class Journal(Listing):
    duty = Duty.AUDIT
    title = "Journal"
    opens = "entry"
    list_display = ["number", "book", words_column("kind"), "at", "booked_on", "short_digest"]
    filters = {"book": any_row("Book", Book.objects.filter(length__gt=0)), **gaming_days("at")}
    search_hint = "A round, a name or £1,250"
    list_select_related = ()
    ordering = ["-at", "-id"]
    sortable_by = ()
    paginator = InfinitePaginator  # a count would read every row

    def get_queryset(self, request: HttpRequest) -> QuerySet[Entry]:
        return Entry.objects.prefetch_related("book")

    def narrow(self, rows: QuerySet[Entry], chosen: dict[str, Any]) -> QuerySet[Entry]:
        if book := chosen.pop("book", None):
            rows = rows.filter(id__range=Book(pk=book).entry_ids()).order_by("-id")
        if words := chosen.pop("q", None):
            rows = rows.filter(_holding(words))
        return rows.filter(**chosen)

    @admin.display(description="SHA-256")
    def short_digest(self, entry: Entry) -> str:
        return f"{entry.digest[:16]}…"


def _holding(words: str) -> Q:
    """Only a whole value counts, as a line is full of hashes and amounts in which any few digits can be found."""
    matches = [Q(line__icontains=msgspec.json.encode(spelling).decode()) for spelling in spellings(words)]
    if re.fullmatch("[0-9]{1,10}", words):
        matches.append(Q(number=int(words)))
    if re.search(r"[£€$.,]", words):
        with suppress(Refused):
            amount = typed_amount(words)
            matches.append(Q(Exists(Posting.objects.filter(entry=OuterRef("pk"), amount__in=(amount, -amount)))))
    if digest := re.fullmatch("([0-9a-f]{8,64})…?", words.lower()):
        matches.append(Q(StartsWith(_DIGEST, digest[1])))
    return Q(*matches, _connector=Q.OR)


@page("journal/<int:pk>/", "entry")
class OneEntry(Page):
    duty = Duty.AUDIT
    template = "ledger/entry.html"

    def load(self, pk: int) -> None:
        self.entry = get_object_or_404(Entry, pk=pk)
        self.title = str(self.entry)

    def buttons(self) -> list[Link]:
        entry = self.entry
        wanted = {
            ("Previous", "entry", entry.pk - 1): entry.number > 1,
            ("Next", "entry", entry.pk + 1): entry.number < entry.book.length,
            ("The round", "round", entry.pk): entry.kind in ("round", "misdeal"),
        }
        return links(self.staff, *(link for link, exists in wanted.items() if exists))

    def context(self) -> dict[str, Any]:
        postings = self.entry.postings.order_by("position")
        return {
            "entry": self.entry,
            "postings": [
                (each.account, accounts.describe(each.account)[1], each.amount, -each.amount) for each in postings
            ],
            "text": msgspec.json.format(self.entry.line),
        }
