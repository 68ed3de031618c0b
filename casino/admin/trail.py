from typing import Any

from django.contrib import admin
from django.shortcuts import get_object_or_404

from casino.admin.pages import Listing, Page, page
from casino.admin.site import site
from casino.models import TrailEntry
from casino.staff.roles import Duty


@admin.register(TrailEntry, site=site)
class Trail(Listing):
    duty = Duty.AUDIT
    title = "Trail"
    opens = "trail_entry"
    list_display = ["action", "subject", "who", "at"]
    list_filter = ["at", "action"]
    search_fields = ["who", "subject"]


@page("trail/<int:pk>/", "trail_entry")
class OneEntry(Page):
    duty = Duty.AUDIT
    template = "casino/trail_entry.html"

    def load(self, pk: int) -> None:
        self.entry = get_object_or_404(TrailEntry, pk=pk)
        self.title = str(self.entry)

    def context(self) -> dict[str, Any]:
        before, after = self.entry.before, self.entry.after
        return {
            "entry": self.entry,
            "changes": [(key, before.get(key, ""), after.get(key, "")) for key in before | after],
        }
