from reports.checks.models import Run, Summons
from reports.evidence.models import Checkpoint
from reports.exports.models import Export, ExportPart
from reports.flags.models import Flag, Note
from reports.rollups.models import AccountTotal, DayTotal, Mark, ShoeTotal, Watch

__all__ = [
    "AccountTotal",
    "Checkpoint",
    "DayTotal",
    "Export",
    "ExportPart",
    "Flag",
    "Mark",
    "Note",
    "Run",
    "ShoeTotal",
    "Summons",
    "Watch",
]
