"""Every kind of file that can be imported."""

from datetime import datetime
from pathlib import Path

from casino.models import Staff
from casino.progress import Progress, no_progress
from ledger.handlogs.columns import LAYOUTS
from ledger.handlogs.figures import FigureFile
from ledger.handlogs.importing import Imported, import_log
from ledger.handlogs.reader import Conventions, HandLog
from ledger.history.counts import CountImport
from ledger.history.meters import MeterImport
from ledger.history.taking_in import Summary, TakingIn
from ledger.players.importing import ExclusionImport, Listed, ListImport, PlayerImport

_IMPORTS: dict[str, type[TakingIn | ListImport]] = {
    "counts": CountImport,
    "meters": MeterImport,
    "players": PlayerImport,
    "exclusions": ExclusionImport,
}


def open_file(path: Path, kind: str, conventions: Conventions, name: str) -> HandLog | FigureFile:
    if kind in _IMPORTS:
        return FigureFile(path, LAYOUTS[kind], conventions, name=name)
    return HandLog(path, conventions, name=name)


def import_file(
    file: HandLog | FigureFile,
    *,
    add_tables: bool,
    dry_run: bool,
    by: Staff | str,
    now: datetime,
    progress: Progress = no_progress,
) -> Imported | Summary | Listed:
    if isinstance(file, HandLog):
        return import_log(file, add_tables=add_tables, dry_run=dry_run, by=by, now=now, progress=progress)
    return _IMPORTS[file.layout.kind](file, add_tables=add_tables, by=by, now=now).run(dry_run=dry_run)
