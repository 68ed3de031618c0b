"""Exports, filed reports, checkpoints and the public key."""

from typing import Any

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from casino.admin.pages import Listing, Page, attachment, page, url
from casino.admin.site import site
from casino.days.calendar import Period
from casino.refusals import Refused
from casino.staff.roles import Duty
from reports.admin.filters import FilterForm
from reports.definitions.catalogue import heeded_by
from reports.evidence.keys import public_key_pem
from reports.exports.delivery import download
from reports.models import Checkpoint, Export


@page("exports/", "exports")
class Exports(Page):
    duty = Duty.AUDIT
    title = "Exports and filed reports"
    template = "reports/exports.html"

    def context(self) -> dict[str, Any]:
        form = FilterForm(self.request.GET, without=["table", "game"], besides=["page"])
        if form.filters is None:
            return {"form": form}
        days, exports = form.filters.period, Export.objects.all()
        if days != Period():
            exports = exports.filter(filed_for__range=days.days)
        shown = Paginator(exports, 50).get_page(self.request.GET.get("page"))
        return {
            "form": form,
            "filed_for": days if days != Period() else None,
            "exports": shown,
            "rows": [(export, heeded_by(export.report, export.chosen)) for export in shown],
        }


@page("exports/<int:pk>/", "download")
class Download(Page):
    duty = Duty.AUDIT

    def load(self, pk: int) -> None:
        self.export = get_object_or_404(Export, pk=pk)

    def get(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return download(self.export, by=self.staff, now=self.now)
        except Refused as refusal:
            messages.error(request, refusal.message)
            return redirect(url("exports"))


@admin.register(Checkpoint, site=site)
class Checkpoints(Listing):
    duty = Duty.AUDIT
    title = "Signed checkpoints"
    opens = "checkpoint"
    tasks = [("Download the public key", "public_key")]
    list_display = ["occasion", "made_at", "public_key"]

    def get_queryset(self, request: HttpRequest) -> Any:
        return Checkpoint.objects.defer("document")


@page("checkpoints/<int:pk>/", "checkpoint")
class OneCheckpoint(Page):
    duty = Duty.AUDIT

    def load(self, pk: int) -> None:
        self.checkpoint = get_object_or_404(Checkpoint, pk=pk)

    def get(self, request: HttpRequest) -> HttpResponse:
        return attachment(self.checkpoint.document, f"checkpoint-{self.checkpoint.pk}.json", "application/json")


@page("checkpoints/key/", "public_key")
class PublicKey(Page):
    duty = Duty.AUDIT

    def get(self, request: HttpRequest) -> HttpResponse:
        return attachment(public_key_pem(), "casino.pub", "application/x-pem-file")
