"""Importing a file from the browser: first a dry run, then the import."""

import tempfile
from datetime import timedelta
from pathlib import Path
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casino.admin.approvals import shows
from casino.admin.pages import Link, Page, ReasonForm, Task, links, page
from casino.approvals.procedures import waiting
from casino.models import Casino
from casino.refusals import Conflict, Refused, printable
from casino.sql import total
from casino.staff.roles import Duty
from casino.text import ENCODINGS
from casino.wording import count
from ledger.handlogs.columns import LAYOUTS
from ledger.handlogs.faults import BadHandLog
from ledger.handlogs.importing import conventions_of
from ledger.handlogs.reader import DATE_ORDERS
from ledger.handlogs.tables import ADD_TABLES
from ledger.history.kinds import import_file, open_file
from ledger.history.undoing import IntakeReversal, ask_to_take_back_import
from ledger.machines.models import READING_WIN
from ledger.models import Intake, Upload

LARGEST_UPLOAD = 16 * 1024**2  # what imports while its sender waits
LEADS_TO = {"hands": "ledger_round_changelist", "counts": "intakes", "meters": "intakes"}
AS_IT_SHOWS = ("", "As the file shows")


class UploadForm(forms.Form):
    file = forms.FileField(required=False, help_text="CSV or XLSX, up to 16 MB.")
    kind = forms.ChoiceField(
        label="It is", choices=[(kind, layout.title.capitalize()) for kind, layout in LAYOUTS.items()], required=False
    )
    date_order = forms.ChoiceField(
        choices=[AS_IT_SHOWS, *((order, order.capitalize()) for order in DATE_ORDERS)], required=False
    )
    decimal_mark = forms.ChoiceField(
        choices=[AS_IT_SHOWS, (".", "Point: 1,250.00"), (",", "Comma: 1.250,00")], required=False
    )
    encoding = forms.ChoiceField(
        choices=[AS_IT_SHOWS, *ENCODINGS.items()],
        required=False,
        help_text="For a CSV file whose accents come out wrong.",
    )
    add_tables = forms.BooleanField(label=ADD_TABLES, required=False, help_text="Only an administrator may.")


@page("import/", "import")
class ImportFile(Task):
    duty = Duty.IMPORT
    title = "Import a file"
    template = "ledger/upload.html"
    explanation = (
        "Imported hands are evidence, and move no money. Past counts and meters are kept as past years. "
        "A list of players or exclusions adds to their records. "
        "Nothing is written until you confirm."
    )
    submit = "Check the file"

    def buttons(self) -> list[Link]:
        return links(self.staff, ("Counts and meters imported so far", "intakes"))

    def form(self, **bound: Any) -> forms.BaseForm:
        form = UploadForm(**bound)
        form.fields["add_tables"].disabled = not self.staff.may(Duty.SET_UP)
        return form

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        sent, casino, kind = self.request.POST, Casino.get(), data["kind"] or "hands"
        upload = self.kept(sent["upload"]) if "upload" in sent and not data["file"] else self.received(data["file"])
        chosen = {name: data[name] or None for name in ("date_order", "decimal_mark", "encoding")}
        wants_import = "upload" in sent and "check" not in sent
        # What is imported is what the last dry run showed.
        settings = repr([upload.pk, kind, chosen, data["add_tables"]])
        is_confirmed = wants_import and not data["file"] and sent.get("checked", settings) == settings
        with tempfile.NamedTemporaryFile() as file:
            file.write(upload.content)
            file.flush()
            try:
                log = open_file(Path(file.name), kind, conventions_of(casino, **chosen), upload.name)
            except Refused as refusal:  # the file is kept, as another kind or encoding may be all that it needs
                self.bound.add_error(None, refusal.message)
                return self.show(form=self.bound, upload=upload)
            try:
                done = import_file(
                    log, add_tables=data["add_tables"], dry_run=not is_confirmed, by=self.staff, now=self.now
                )
            except BadHandLog as refusal:
                return self.show(
                    form=self.bound, refusal=refusal, has_rounds=kind == "hands", notes=log.notes, upload=upload
                )
        summary = done.in_words(casino, dry_run=not is_confirmed)
        if is_confirmed:
            upload.delete()
            return self.done(" ".join(summary), LEADS_TO.get(kind, "players"))
        return self.show(
            form=self.bound,
            upload=upload,
            checked=settings,
            summary=summary,
            notes=log.notes,
            is_new=done.is_new,
            was_changed=wants_import,
        )

    def received(self, file: Any) -> Upload:
        if not file:
            raise Refused("no_file", "Choose a file.", field="file")
        if file.size > LARGEST_UPLOAD:
            cause = "This is more than 16 MB. Split it, or ask whoever runs the server to import it there."
            raise Refused("too_large", cause, field="file")
        Upload.objects.filter(at__lt=self.now - timedelta(days=1)).delete()
        return Upload.objects.create(name=printable(file.name)[:255], content=file.read(), by=self.staff, at=self.now)

    def kept(self, pk: str) -> Upload:
        upload = Upload.objects.filter(pk=int(pk), by=self.staff).first() if pk.isdecimal() else None
        if upload is None:
            raise Conflict("upload_gone", "That file has already been imported, or was checked too long ago.")
        return upload


@page("import/so-far/", "intakes")
class Intakes(Page):
    duty = Duty.IMPORT
    title = "Counts and meters imported so far"
    template = "ledger/intakes.html"

    def context(self) -> dict[str, Any]:
        return {"intakes": Intake.objects.all()[:200], "waiting": waiting().filter(kind=IntakeReversal.kind)}


@page("import/<int:pk>/take-back/", "take_back_import")
class TakeBackImport(Task):
    duty = Duty.IMPORT
    form_class = ReasonForm
    submit = "Ask for it"

    def load(self, pk: int) -> None:
        self.intake = get_object_or_404(Intake, pk=pk)
        self.title = f"Take back the import of {self.intake}"
        self.explanation = (
            f"{_what_it_takes_back(self.intake)} A pit boss must sign. Tables and machines that it added stay."
        )

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(ask_to_take_back_import(self.intake, data["reason"], by=self.staff, now=self.now))


@shows("ledger/correction.html", IntakeReversal)
def import_to_take_back(reversal: IntakeReversal) -> dict[str, Any]:
    intake = Intake.objects.get(pk=reversal.intake)
    return {"meaning": _what_it_takes_back(intake)}


def _what_it_takes_back(intake: Intake) -> str:
    win = total(intake.counts.all(), "win") + total(intake.readings.all(), READING_WIN)
    rows = f"{count(intake.rows, 'row')} of {intake.kind}, with a win of {Casino.get().money(win)}"
    return f"{intake.by} imported its {rows}. Each is reversed. What was in a closed month comes off the open one."
