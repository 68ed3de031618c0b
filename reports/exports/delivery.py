"""Handing an export over by HTTP, for the admin and the API alike."""

import tempfile
from datetime import datetime

from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from casino.models import Staff
from casino.refusals import Conflict
from casino.staff import trail
from casino.staff.roles import Duty
from reports.definitions.catalogue import MONTH_END
from reports.exports.files import media_type
from reports.exports.jobs import is_large, queue_once
from reports.exports.making import record_export, write_export
from reports.exports.models import content_of
from reports.exports.month_pack import closed_month
from reports.models import Export


def make_or_queue(export: Export, now: datetime) -> StreamingHttpResponse | None:
    """The file itself if it is small. Otherwise there is no answer yet, and a job will make it."""
    if (export.report, export.format) == (MONTH_END, "zip"):
        return _filed_pack(export, now)
    if is_large(export):
        queue_once(export)
        return None
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    write_export(export, file, now)
    record_export(export, Export.State.DELIVERED, now)
    return _as_download(FileResponse(file), export)


def download(export: Export, *, by: Staff, now: datetime) -> StreamingHttpResponse:
    by.require(Duty.AUDIT)
    return _hand_over(export, by, now)


def _filed_pack(export: Export, now: datetime) -> StreamingHttpResponse | None:
    """The export becomes the month's own. One that could not be made is queued again."""
    who, export.pk = export.who, closed_month(export.chosen.period).pack_id
    Export.objects.filter(pk=export.pk, state=Export.State.FAILED).update(
        state=Export.State.WAITING, attempts=0, failure=""
    )
    export.refresh_from_db()
    return None if export.state == Export.State.WAITING else _hand_over(export, who, now)


def _hand_over(export: Export, by: Staff | str, now: datetime) -> StreamingHttpResponse:
    if export.state != Export.State.READY:
        raise Conflict(
            "not_ready", f"{export} is {export.get_state_display().lower()}, so there is nothing to download."
        )
    trail.record("Downloaded", export, by=by, now=now, after={"sha256": export.sha256})
    return _as_download(StreamingHttpResponse(content_of(export)), export)


def _as_download(response: StreamingHttpResponse, export: Export) -> StreamingHttpResponse:
    response["Content-Type"] = media_type(export.format)
    response["Content-Length"] = export.size
    response["Content-Disposition"] = content_disposition_header(True, str(export)) or ""
    response["X-Content-SHA256"] = export.sha256
    return response
