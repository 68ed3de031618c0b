"""Importing a hand log from the browser: first a dry run, then the import."""

import tempfile
from datetime import timedelta
from pathlib import Path
from typing import Any

from django import forms
from django.http import HttpResponse

from casino.admin.pages import Task, page
from casino.models import Casino
from casino.refusals import Conflict, Refused, printable
from casino.staff.roles import Duty
from casino.text import ENCODINGS
from ledger.handlogs.faults import BadHandLog
from ledger.handlogs.importing import conventions_of, import_log
from ledger.handlogs.placing import ADD_TABLES
from ledger.handlogs.reader import DATE_ORDERS, HandLog
from ledger.models import Upload

LARGEST_UPLOAD = 16 * 1024**2  # what imports while its sender waits
AS_IT_SHOWS = ("", "As the file shows")


class UploadForm(forms.Form):
    file = forms.FileField(label="Hand log", required=False, help_text="CSV or XLSX, up to 16 MB.")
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
class ImportHandLog(Task):
    duty = Duty.IMPORT
    title = "Import a hand log"
    template = "ledger/upload.html"
    explanation = (
        "Imported rounds are history: they move no jackpot and no chips. Nothing is written until you confirm."
    )
    submit = "Check the file"

    def form(self, **bound: Any) -> forms.BaseForm:
        form = UploadForm(**bound)
        form.fields["add_tables"].disabled = not self.staff.may(Duty.SET_UP)
        return form

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        sent, casino = self.request.POST, Casino.get()
        upload = self.kept(sent["upload"]) if "upload" in sent and not data["file"] else self.received(data["file"])
        chosen = {name: data[name] or None for name in ("date_order", "decimal_mark", "encoding")}
        # What is imported is what the last dry run showed.
        settings, wants_import = repr([upload.pk, chosen, data["add_tables"]]), "upload" in sent and "check" not in sent
        is_confirmed = wants_import and not data["file"] and sent.get("checked", settings) == settings
        with tempfile.NamedTemporaryFile() as file:
            file.write(upload.content)
            file.flush()
            log = HandLog(Path(file.name), conventions_of(casino, **chosen), name=upload.name)
            try:
                done = import_log(
                    log, add_tables=data["add_tables"], dry_run=not is_confirmed, by=self.staff, now=self.now
                )
            except BadHandLog as refusal:
                return self.show(form=self.bound, refusal=refusal, notes=log.notes, upload=upload)
        summary = done.in_words(casino, dry_run=not is_confirmed)
        if is_confirmed:
            upload.delete()
            return self.done(" ".join(summary), "ledger_round_changelist")
        return self.show(
            form=self.bound,
            upload=upload,
            checked=settings,
            summary=summary,
            notes=log.notes,
            has_rounds=done.rounds,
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
