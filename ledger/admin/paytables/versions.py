"""Reading paytable versions."""

from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone

from casino.admin.approvals import shows
from casino.admin.pages import Link, Listing, Page, attachment, links, page
from casino.admin.site import site
from casino.models import Approval
from casino.staff.roles import Duty
from casino.templatetags.pit import badge
from games.models import THE_BEGINNING, PaytableVersion
from games.paytables.changes import PaytableChange
from games.paytables.files import stored_paytable
from games.paytables.review import described
from ledger.admin.paytables.appraisal import appraise, in_force


def with_standing() -> QuerySet[PaytableVersion]:
    later = {"in_force_from__gt": OuterRef("in_force_from"), "in_force_from__lte": Now()}
    replaced = Exists(PaytableVersion.objects.filter(paytable=OuterRef("paytable"), **later))
    return PaytableVersion.objects.annotate(is_replaced=replaced).select_related("paytable", "approved_by")


def standing(version: Any) -> str:
    if version.number is None:
        return "draft"
    return "replaced" if version.is_replaced else "scheduled" if version.in_force_from > timezone.now() else "in_force"


@admin.register(PaytableVersion, site=site)
class Versions(Listing):
    duty = Duty.SEE_FLOOR
    title = "Paytables"
    opens = "paytable"
    tasks = [("Upload a paytable file", "upload_paytable")]
    list_display = ["version", "game", "state", "since", "approved_by"]
    list_filter = ["paytable"]
    search_fields = ["paytable__name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[PaytableVersion]:
        return with_standing()

    def version(self, version: PaytableVersion) -> str:
        return str(version)

    def game(self, version: PaytableVersion) -> str:
        return version.paytable.game_title

    def state(self, version: PaytableVersion) -> str:
        return badge(standing(version))

    @admin.display(description="In force from")
    def since(self, version: PaytableVersion) -> object:
        return "The beginning" if version.in_force_from == THE_BEGINNING else version.in_force_from


@page("paytables/<int:pk>/", "paytable")
class OneVersion(Page):
    duty = Duty.SEE_FLOOR
    template = "ledger/paytables/version.html"

    def load(self, pk: int) -> None:
        self.version = get_object_or_404(with_standing(), pk=pk)
        self.title = str(self.version)

    def buttons(self) -> list[Link]:
        pk = self.version.pk
        change = ("Copy and change" if self.version.number else "Change this draft", "edit_paytable", pk)
        return links(self.staff, change, ("Download its file", "paytable_file", pk))

    def context(self) -> dict[str, Any]:
        version, chosen = self.version, self.request.GET.get("against", "")
        others = list(PaytableVersion.objects.filter(paytable__game=version.paytable.game).exclude(pk=version.pk))
        default = None if version.number else in_force(version.paytable.name, self.now)
        against = next((other for other in others if str(other.pk) == chosen), default)
        return {
            "version": version,
            "standing": standing(version),
            "is_first": version.in_force_from == THE_BEGINNING,
            "terms": described(version.terms),
            "others": others,
            "approval": Approval.objects.filter(kind=PaytableChange.kind, terms__draft=version.pk).first(),
            **appraise(version.terms, against, self.now),
        }


@page("paytables/<int:pk>/file/", "paytable_file")
class VersionFile(Page):
    duty = Duty.SEE_FLOOR

    def load(self, pk: int) -> None:
        self.version = get_object_or_404(PaytableVersion, pk=pk)

    def get(self, request: HttpRequest) -> HttpResponse:
        return attachment(self.version.source, f"{self.version.terms.name}.toml", "application/toml")


@shows("ledger/paytables/change.html", PaytableChange)
def change_details(change: PaytableChange) -> dict[str, Any]:
    terms, now = stored_paytable(change.source), timezone.now()
    approved = PaytableVersion.objects.filter(pk=change.draft, source=change.source).exclude(number=None).first()
    if approved:
        earlier = approved.paytable.versions.filter(in_force_from__lt=approved.in_force_from)
        against = earlier.order_by("-in_force_from").first()
    else:
        against = in_force(terms.name, max(now, change.in_force_from or now))
    return {"sign_label": "Approve", "terms": described(terms), **appraise(terms, against, now)}
