"""Every report."""

from casino.models import Staff
from reports.definitions.accounts import JACKPOTS, TRIAL_BALANCE
from reports.definitions.cage import CAGE
from reports.definitions.chips import MASTER_GAMES, SLIPS
from reports.definitions.controls import ACCESS, FLAGS
from reports.definitions.exceptions import EXCEPTIONS
from reports.definitions.machines import MACHINES
from reports.definitions.month import DUTY, LEDGER, REVENUE
from reports.definitions.par_sheet import BEST_PLAY, PAR_SHEET, RULE_EFFECTS
from reports.definitions.play import HOLD, LARGE_PAYOUTS, WAGERS
from reports.definitions.players import CASES, PLAYERS
from reports.definitions.report import Filters, Report
from reports.definitions.running import DEALERS, DROP_HOLD, YIELD
from reports.definitions.sample import SAMPLE

_ALL = (
    *(HOLD, MASTER_GAMES, SLIPS, CAGE, MACHINES, LARGE_PAYOUTS, JACKPOTS, WAGERS, TRIAL_BALANCE),
    *(REVENUE, DUTY, LEDGER, SAMPLE),
    *(YIELD, DEALERS, DROP_HOLD),
    *(PLAYERS, CASES, FLAGS, EXCEPTIONS, ACCESS, PAR_SHEET, RULE_EFFECTS, BEST_PLAY),
)
REPORTS = {report.name: report for report in _ALL}
EVIDENCE = "evidence"  # exported like a report, but a ZIP file of entries and not rows
MORNING, MONTH_END = "morning", "month-end"  # and these are papers of several tables
# What is exported but is no report, with its formats. The first is the usual one.
DOCUMENTS = {EVIDENCE: ("zip",), MORNING: ("pdf", "table"), MONTH_END: ("pdf", "table", "zip")}


def reports_for(staff: Staff) -> list[Report]:
    return [report for report in REPORTS.values() if staff.may(report.duty)]


def is_secret(name: str) -> bool:
    return name in REPORTS and REPORTS[name].is_secret


def heeded_by(name: str, filters: Filters) -> Filters:
    """One form serves every report, but a heading must not claim a grouping that its report does not make."""
    return filters.heeding(REPORTS[name].extras if name in REPORTS else ())
