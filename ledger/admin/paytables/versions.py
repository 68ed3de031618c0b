"""Reading paytable versions."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import Case, Exists, OuterRef, QuerySet, Value, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone

from casino.admin.approvals import shows
from casino.admin.filtering import any_row, one_of
from casino.admin.pages import Link, Listing, Page, attachment, badge_column, links, page
from casino.admin.site import site
from casino.models import Approval
from casino.staff.roles import Duty
from casino.wording import in_words
from games.models import THE_BEGINNING, Paytable, PaytableVersion
from games.paytables.changes import PaytableChange, refused_drafts
from games.paytables.files import stored_paytable
from games.paytables.review import described
from ledger.admin.paytables.appraisal import appraise, consequences, in_force

STATES = ("in_force", "scheduled", "draft", "replaced", "withdrawn", "refused")


def with_standing() -> QuerySet[PaytableVersion]:
    now, versions = timezone.now(), PaytableVersion.objects
    later = {"in_force_from__gt": OuterRef("in_force_from"), "in_force_from__lte": now}
    standing = Case(
        When(pk__in=refused_drafts(), then=Value("refused")),
        When(number=None, then=Value("draft")),
        When(withdrawn_at__isnull=False, then=Value("withdrawn")),
        When(in_force_from__gt=now, then=Value("scheduled")),
        When(Exists(versions.standing().filter(paytable=OuterRef("paytable"), **later)), then=Value("replaced")),
        default=Value("in_force"),
    )
    return versions.annotate(state=standing).select_related("paytable", "approved_by")


def standing(version: Any) -> str:
    return str(version.state)


@admin.register(PaytableVersion, site=site)
class Versions(Listing):
    duty = Duty.SEE_FLOOR
    title = "Paytables"
    opens = "paytable"
    tasks = [("Upload a paytable file", "upload_paytable")]
    list_display = ["version", "game", badge_column("state"), "since", "approved_by"]
    filters = {
        "paytable__id__exact": any_row("Paytable", Paytable.objects.approved()),
        "state": one_of("State", [(state, in_words(state)) for state in STATES], "All but refused"),
    }
    search_in = ["paytable__name"]
    search_hint = "A paytable"

    def get_queryset(self, request: HttpRequest) -> QuerySet[PaytableVersion]:
        return with_standing()

    def narrow(self, rows: QuerySet[PaytableVersion], chosen: dict[str, Any]) -> QuerySet[PaytableVersion]:
        return super().narrow(rows, chosen if "state" in chosen else chosen | {"state__in": set(STATES) - {"refused"}})

    def version(self, version: PaytableVersion) -> str:
        return str(version)

    def game(self, version: PaytableVersion) -> str:
        return version.paytable.game_title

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
        withdrawal = [("Withdraw", "withdraw_version", pk)] if self.version.is_scheduled(self.now) else []
        return links(self.staff, change, *withdrawal, ("Download its file", "paytable_file", pk))

    def context(self) -> dict[str, Any]:
        version, chosen = self.version, self.request.GET.get("against", "")
        of_its_game = PaytableVersion.objects.filter(paytable__game=version.paytable.game).exclude(pk=version.pk)
        others = {str(other.pk): other for other in of_its_game.exclude(pk__in=refused_drafts())}
        if chosen and chosen not in others:
            raise Http404
        default = None if version.number else in_force(version.paytable.name, self.now)
        against = others.get(chosen, default)
        return {
            "version": version,
            "standing": standing(version),
            "is_first": version.in_force_from == THE_BEGINNING,
            "terms": described(version.terms),
            "others": others.values(),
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
        earlier = approved.paytable.versions.standing().filter(in_force_from__lt=approved.in_force_from)
        against = earlier.order_by("-in_force_from").first()
    else:
        against = in_force(terms.name, max(now, change.in_force_from or now))
    return {
        "sign_label": "Approve",
        "terms": described(terms),
        "is_first": approved.number == 1 if approved else against is None,
        "signers_doubts": partial(consequences, terms, change.in_force_from, now),
        **appraise(terms, against, now),
    }
