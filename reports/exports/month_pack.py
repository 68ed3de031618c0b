"""A closed month's reports, in one ZIP file that the casino signs."""

import zipfile
from datetime import datetime
from io import BytesIO
from typing import BinaryIO

from casino import sql
from casino.days.calendar import Period
from casino.refusals import Conflict
from ledger.journal.events import digest_of
from reports.accounts.tariff import rates_in_use
from reports.definitions.catalogue import MONTH_END, heeded_by
from reports.definitions.report import Filters
from reports.evidence.checkpoints import signed_checkpoint
from reports.evidence.reading import CHECKPOINT
from reports.exports.files import write_file
from reports.exports.models import content_of
from reports.models import ClosedMonth, Export

_SHORT = ("revenue", "duty", "general-ledger", "trial-balance", "master-games", "machines", "jackpots", "large-payouts")
_FILES = [
    (MONTH_END, "pdf"),
    *((name, format) for name in _SHORT for format in ("pdf", "csv")),
    *((name, "csv") for name in ("hold", "cage", "slips", "exceptions")),  # these may be too long for a PDF
]


def closed_month(month: Period) -> ClosedMonth:
    if (closed := ClosedMonth.objects.filter(month=month.first).first()) is None:
        raise Conflict("month_open", f"{month.first:%B %Y} has not been closed, so it has no pack.")
    return closed


def write_month_pack(month: Period, out: BinaryIO, *, by: str, now: datetime) -> int:
    """Returns the number of files. Once one has been filed, that is the month's pack."""
    closed = closed_month(month)
    if closed.pack.state == Export.State.READY:
        out.writelines(content_of(closed.pack))
        return closed.pack.rows
    with sql.snapshot(), zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as pack:
        files = {"duty-rates.toml": rates_in_use().encode()}
        for name, format in _FILES:
            filters = heeded_by(name, Filters(*month.days, by="month"))
            file = BytesIO()
            write_file(name, format, filters, file, by=by, now=now)
            files[f"{name}-{month.first:%Y-%m}.{format}"] = file.getvalue()
        occasion = f"{closed}, closed by {closed.approval.asked_by} and {closed.approval.decided_by}"
        digests = {name: digest_of(content) for name, content in files.items()}
        checkpoint = signed_checkpoint(occasion[:100], now, files=digests)
        for name, content in {CHECKPOINT: checkpoint.document.encode(), **files}.items():
            pack.writestr(name, content)
    checkpoint.save()
    return len(files)
