"""Who may do what. This table is the only place that says."""

from collections.abc import Mapping

from django.db.models import TextChoices


class Role(TextChoices):
    DEALER = "dealer", "Dealer"
    PIT_BOSS = "pit_boss", "Pit boss"
    SHIFT_MANAGER = "shift_manager", "Shift manager"
    CASHIER = "cashier", "Cashier"
    AUDITOR = "auditor", "Auditor"
    COMPLIANCE_OFFICER = "compliance_officer", "Compliance officer"
    ACCOUNTANT = "accountant", "Accountant"


class Duty(TextChoices):
    """Each label finishes the sentence "You may not…"."""

    DEAL = "deal", "deal or sign as a dealer"
    ASK = "ask", "ask for a void, a fill or a credit"
    RUN_TABLES = "run_tables", "run tables or sign as a pit boss"
    SET_LIMITS = "set_limits", "set limits"
    DRAFT = "draft", "propose a change to a paytable or a jackpot"
    WORK_FLAGS = "work_flags", "work flags"
    NOTE_FLAGS = "note_flags", "add notes to flags"
    APPROVE = "approve", "approve paytables, payouts or jackpot changes"
    CLOSE_DAY = "close_day", "close the gaming day"
    CLOSE_MONTH = "close_month", "close the month"
    KEEP_ACCOUNTS = "keep_accounts", "set account codes or the rates of duty"
    IMPORT = "import", "import files"
    KEEP_CAGE = "keep_cage", "work the cage, count the drop or sign as a cashier"
    WITNESS = "witness", "witness a payment at the cage"
    CORRECT = "correct", "ask for a count to be put right"
    TEND_MACHINES = "tend_machines", "read meters or pull a machine's cash box"
    SEE_PLAYERS = "see_players", "see players"
    ENROL = "enrol", "enrol a player, correct or verify a record, or enter an exclusion"
    KEEP_RECORDS = "keep_records", "merge players' records, or end an exclusion"
    COMPLY = "comply", "do the compliance officer's work"
    SEE_APPROVALS = "see_approvals", "see approvals"
    SEE_CHIPS = "see_chips", "see slips and counts"
    SEE_FLOOR = "see_floor", "see the floor"
    AUDIT = "audit", "see the journal and the trail, or export reports"
    SEE_SET_UP = "see_set_up", "see the casino's set-up"
    SET_UP = "set_up", "set up the casino"


_PIT_BOSS = {
    *(Duty.ASK, Duty.RUN_TABLES, Duty.SET_LIMITS, Duty.DRAFT, Duty.WORK_FLAGS, Duty.NOTE_FLAGS),
    *(Duty.SEE_APPROVALS, Duty.SEE_CHIPS, Duty.SEE_FLOOR, Duty.WITNESS, Duty.CORRECT, Duty.TEND_MACHINES),
    *(Duty.SEE_PLAYERS, Duty.ENROL),
}
_READER = {Duty.NOTE_FLAGS, Duty.AUDIT, Duty.SEE_APPROVALS, Duty.SEE_CHIPS, Duty.SEE_FLOOR, Duty.SEE_PLAYERS}
# Setting up is for administrators, who are Django's superusers and have every duty but this.
BY_ROLE_ALONE = {Duty.COMPLY}
DUTIES: Mapping[str, set[Duty]] = {
    Role.DEALER: {Duty.DEAL, Duty.ASK, Duty.SEE_APPROVALS},
    Role.PIT_BOSS: _PIT_BOSS,
    Role.SHIFT_MANAGER: {
        *_PIT_BOSS,
        *(Duty.APPROVE, Duty.CLOSE_DAY, Duty.CLOSE_MONTH, Duty.IMPORT, Duty.AUDIT, Duty.KEEP_RECORDS),
    },
    Role.CASHIER: {
        *(Duty.KEEP_CAGE, Duty.WITNESS, Duty.CORRECT, Duty.TEND_MACHINES, Duty.SEE_APPROVALS, Duty.SEE_CHIPS),
        *(Duty.SEE_PLAYERS, Duty.ENROL),
    },
    Role.AUDITOR: _READER | {Duty.SEE_SET_UP},
    Role.COMPLIANCE_OFFICER: _READER | {Duty.ENROL, Duty.KEEP_RECORDS, Duty.IMPORT, Duty.COMPLY},
    Role.ACCOUNTANT: _READER | {Duty.CLOSE_MONTH, Duty.KEEP_ACCOUNTS},
}
