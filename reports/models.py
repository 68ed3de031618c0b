from reports.checks.models import Run, Summons
from reports.compliance.models import Case, CaseNote
from reports.evidence.models import Checkpoint
from reports.exports.models import Export, ExportPart
from reports.flags.models import Flag, Note
from reports.rollups.models import AccountTotal, DayTotal, HourTotal, Mark, PlayerDay, ShoeTotal, Sitting

__all__ = [
    "AccountTotal",
    "Case",
    "CaseNote",
    "Checkpoint",
    "DayTotal",
    "Export",
    "ExportPart",
    "Flag",
    "HourTotal",
    "Mark",
    "Note",
    "PlayerDay",
    "Run",
    "ShoeTotal",
    "Sitting",
    "Summons",
]
