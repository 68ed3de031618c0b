from reports.accounts.models import ClosedMonth, Coding, RatesFile
from reports.checks.models import Run, Summons
from reports.compliance.models import Case, CaseNote
from reports.evidence.models import Checkpoint
from reports.exports.models import Export, ExportPart
from reports.flags.models import Flag, Note
from reports.morning.models import MorningMail
from reports.rollups.models import (
    AccountTotal,
    DayTotal,
    HourTotal,
    Mark,
    PlayerDay,
    PlaySpan,
    ShoeTotal,
    Sitting,
    Takings,
)

__all__ = [
    "AccountTotal",
    "Case",
    "CaseNote",
    "Checkpoint",
    "ClosedMonth",
    "Coding",
    "DayTotal",
    "Export",
    "ExportPart",
    "Flag",
    "HourTotal",
    "Mark",
    "MorningMail",
    "Note",
    "PlaySpan",
    "PlayerDay",
    "RatesFile",
    "Run",
    "ShoeTotal",
    "Sitting",
    "Summons",
    "Takings",
]
