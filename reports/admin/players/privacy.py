"""Handing over all that is held on a person, and erasing it."""

import tempfile
from typing import Any

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase

from casino.admin.pages import Page, Task, page
from casino.models import Casino
from casino.refusals import Refused
from casino.staff.roles import Duty
from ledger.admin.players import OfAPlayer
from reports.compliance import erasing
from reports.compliance.dossier import write_dossier
from reports.exports.making import bring_up_to_date

MOST_LISTED = 100


@page("players/<int:pk>/export/", "export_player")
class ExportPlayer(OfAPlayer):
    duty = Duty.COMPLY
    title = "All that is held on {}"
    template = "reports/players/export.html"

    def get(self, request: HttpRequest) -> HttpResponseBase:
        if (copy := request.GET.get("for")) not in ("player", "officer"):
            return super().get(request)
        bring_up_to_date(self.now)
        file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
        write_dossier(self.player, file, with_laundering=copy == "officer", by=self.staff, now=self.now)
        file.seek(0)
        return FileResponse(file, as_attachment=True, filename=f"player-{self.player.pk}-for-the-{copy}.json")


@page("players/due/", "due_for_erasure")
class DueForErasure(Page):
    duty = Duty.COMPLY
    title = "Records due for erasure"
    template = "reports/players/due.html"

    def context(self) -> dict[str, Any]:
        today = Casino.get().calendar.day_of(self.now)
        return {"due": erasing.due_for_erasure(today)[:MOST_LISTED], "most": MOST_LISTED}


class ErasureForm(forms.Form):
    number = forms.CharField(label="Their number, to be sure", max_length=100)


@page("players/<int:pk>/erase/", "erase_player")
class ErasePlayer(OfAPlayer, Task):
    duty = Duty.COMPLY
    title = "Erase {}"
    form_class = ErasureForm
    submit = "Erase them for good"

    def context(self) -> dict[str, Any]:
        why = erasing.why_it_is_kept(self.player, self.now)
        self.explanation = why or (
            "Their name, date of birth, checks, exclusions, cases and notes go, and cannot be brought back. "
            "Their number stays in the books, with its play and money."
        )
        return {"read_only": bool(why)}

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        if data["number"].casefold() != self.player.reference.casefold():
            raise Refused("not_theirs", f"Their number is {self.player}.", field="number")
        erasing.erase(self.player, by=self.staff, now=self.now)
        return self.done(f"{self.player} is erased.", "due_for_erasure")
