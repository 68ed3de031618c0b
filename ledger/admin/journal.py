from typing import Any

import msgspec
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from unfold.paginator import InfinitePaginator

from casino.admin.pages import Link, Listing, Page, links, page
from casino.admin.site import site
from casino.staff.roles import Duty
from ledger.journal import accounts
from ledger.models import Book, Entry


class ByBook(admin.SimpleListFilter):
    title = parameter_name = "book"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(book.pk), book.name) for book in Book.objects.filter(length__gt=0)]

    def queryset(self, request: HttpRequest, entries: QuerySet[Entry]) -> QuerySet[Entry]:
        chosen = self.value() or ""
        if chosen not in dict(self.lookup_choices):
            return entries
        return entries.filter(id__range=Book(pk=int(chosen)).entry_ids())


@admin.register(Entry, site=site)
class Journal(Listing):
    duty = Duty.AUDIT
    title = "Journal"
    opens = "entry"
    list_display = ["number", "book", "kind", "at", "booked_on", "short_digest"]
    list_filter = [ByBook]
    list_select_related = ()
    ordering = ["-id"]
    sortable_by = ()
    paginator = InfinitePaginator  # a count would read every row

    def get_queryset(self, request: HttpRequest) -> QuerySet[Entry]:
        return Entry.objects.defer("line").prefetch_related("book")

    @admin.display(description="SHA-256")
    def short_digest(self, entry: Entry) -> str:
        return f"{entry.digest[:16]}…"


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
