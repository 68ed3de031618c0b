from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.shortcuts import get_object_or_404

from casino.admin.filtering import Choices, gaming_days, one_of
from casino.admin.pages import Listing, Page, page
from casino.admin.site import site
from casino.models import TrailEntry
from casino.staff.roles import Duty


def seen(column: str) -> Callable[[], Choices]:
    return lambda: TrailEntry.objects.order_by(column).values_list(column, column).distinct()


@admin.register(TrailEntry, site=site)
class Trail(Listing):
    duty = Duty.AUDIT
    title = "Trail"
    opens = "trail_entry"
    list_display = ["action", "subject", "who", "at"]
    filters = {"who": one_of("Person", seen("who")), "action": one_of("Action", seen("action")), **gaming_days("at")}
    search_in = ["who", "subject"]
    search_hint = "A person, a table or a slip"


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
