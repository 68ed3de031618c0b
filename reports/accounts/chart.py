"""The journal's accounts as the casino's general ledger has them: each with a name, a type, a code and a tax rate."""

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import date, datetime
from typing import NamedTuple

from django.db import transaction

from casino import sql
from casino.days.calendar import ONE_DAY
from casino.models import Staff
from casino.refusals import Refused, quoted
from casino.staff import trail
from casino.staff.roles import Duty
from ledger.journal import accounts
from reports.models import ClosedMonth, Coding, Export

GENERAL_LEDGER = "general-ledger"
WIN_RECORDED, WIN_OWN_MACHINES = "win:recorded", "win:own_machines"  # every wager's, as one
TAX_RATE = "No VAT"

# Four digits, so that none falls on an account of Xero's own chart, which has three.
_USUAL = {
    WIN_RECORDED: ("4010", "Win at recorded tables"),
    accounts.WIN_COUNTED: ("4020", "Win at counted tables"),
    WIN_OWN_MACHINES: ("4030", "Win at Pitbook's machines"),
    accounts.WIN_METERED: ("4040", "Win at metered machines"),
    accounts.OVER_SHORT: ("4090", "Over and short"),
    accounts.PAYOUT_ERRORS: ("5010", "Payout errors"),
    accounts.JACKPOT_COST: ("5020", "Cost of jackpots"),
    accounts.GOODWILL: ("5030", "Goodwill payments"),
    accounts.WRITTEN_OFF: ("5040", "Voids written off"),
    accounts.CASH: ("1010", "Cash in the cage"),
    accounts.CAGE_CHIPS: ("1020", "Chips in the cage"),
    accounts.CHIPS: ("1030", "Table floats and drop boxes"),
    accounts.MACHINE_CASH: ("1040", "Cash in machines"),
    accounts.BANK: ("1050", "Bank clearing"),
    accounts.CAGE: ("1060", "With the cage"),
    accounts.TABLES: ("1060", "With the tables"),
    accounts.PLAYERS: ("1070", "Due from players"),
    accounts.EARLIER_SYSTEM: ("1090", "Kept by an earlier system"),
    accounts.CHIPS_ISSUED: ("2010", "Chips issued"),
    accounts.JACKPOT: ("2020", "Jackpot meters"),
    accounts.HELD: ("2030", "Payouts on hold"),
    accounts.PAYOUTS_DUE: ("2040", "Prizes to hand over"),
    accounts.HAND_PAYS: ("2050", "Hand pays"),
    accounts.TICKETS: ("2060", "Tickets not yet redeemed"),
    accounts.CREDIT: ("2070", "Credit on Pitbook's machines"),
    accounts.METER_CREDIT: ("2070", "Credit on metered machines"),
    accounts.STAKES: ("2080", "Stakes in play"),
    accounts.CAPITAL: ("3010", "The cage's opening funds"),
}
NAMES = {account: name for account, (_, name) in _USUAL.items()}
_CODE = re.compile(r"[A-Za-z0-9][A-Za-z0-9./_-]{0,9}")


class Coded(NamedTuple):
    type: str
    code: str
    tax_rate: str

    @property
    def is_profit(self) -> bool:
        """Or else it is on the balance sheet."""
        return self.type in (Coding.Type.INCOME, Coding.Type.EXPENSE)


def ledger_account(account: str, at_a_machine: bool) -> str:
    return account if account in NAMES else WIN_OWN_MACHINES if at_a_machine else WIN_RECORDED


def meaning_of(account: str) -> str:
    return (
        "Every wager's win, as it was due"
        if account in (WIN_RECORDED, WIN_OWN_MACHINES)
        else accounts.describe(account)[1]
    )


class Chart:
    def __init__(self) -> None:
        self._history = defaultdict(list)
        for account, (code, _) in _USUAL.items():
            self._history[account].append((date.min, Coded(accounts.describe(account)[0], code, TAX_RATE)))
        for row in Coding.objects.all():
            self._history[row.account].append((row.from_day, Coded(row.type, row.code, row.tax_rate)))

    @property
    def is_untouched(self) -> bool:
        return all(len(history) == 1 for history in self._history.values())

    def now(self, account: str) -> Coded:
        return self._history[account][-1][1]

    def on(self, day: date, account: str) -> Coded:
        """A type is in no file, so the present one holds for every day. So does a code where there was none."""
        then = next(coded for first, coded in reversed(self._history[account]) if first <= day)
        return then._replace(type=self.now(account).type) if then.code else self.now(account)


def exported_up_to() -> date | None:
    """The last day that is in a final export of the general ledger, or in a closed month's pack."""
    made = Export.objects.filter(report=GENERAL_LEDGER, is_final=True).exclude(sha256="")
    last_closed = ClosedMonth.objects.last()
    return max(
        [*(each.chosen.last for each in made), *([last_closed.period.last] if last_closed else [])], default=None
    )


@transaction.atomic
def set_codes(wanted: Mapping[str, Coded], *, recodes: bool = False, by: Staff, now: datetime) -> None:
    """Days that have been exported keep their codes, unless it `recodes` them."""
    by.require(Duty.KEEP_ACCOUNTS)
    sql.lock(sql.Lock.ACCOUNTS)
    chart, exported = Chart(), exported_up_to()
    wanted = {account: wanted.get(account) or chart.now(account) for account in NAMES}
    _check(wanted)
    changed = [account for account in NAMES if wanted[account] != chart.now(account)]
    from_day = exported + ONE_DAY if exported and not recodes else date.min
    Coding.objects.bulk_create(
        Coding(account=account, from_day=from_day, **wanted[account]._asdict())
        for account in (NAMES if recodes else changed)
    )
    before = {NAMES[account]: ", ".join(chart.now(account)) for account in changed}
    after = {NAMES[account]: ", ".join(wanted[account]) for account in changed}
    after["from"] = "the beginning" if from_day == date.min else str(from_day)
    trail.record("Account codes set", "The general ledger", by=by, now=now, before=before, after=after)


def _check(wanted: Mapping[str, Coded]) -> None:
    first_with: dict[str, str] = {}
    for account, (type, code, tax_rate) in wanted.items():
        if code and not _CODE.fullmatch(code):
            cause = f"{quoted(code)} is not a code. Give the code alone: ten letters or digits at most."
            raise Refused("bad_code", cause, field=f"{account}-code")
        if not (tax_rate[:1].isalnum() and tax_rate.isprintable()):
            cause = f"{quoted(tax_rate)} is not the name of a tax rate, such as “{TAX_RATE}”."
            raise Refused("bad_tax_rate", cause, field=f"{account}-tax_rate")
        other = first_with.setdefault(code.lower(), account)
        if code and wanted[other].type != type:
            cause = f"{code} is also the code of {quoted(NAMES[other])}, whose type is {wanted[other].type}."
            raise Refused("bad_code", f"{cause} One code has one type.", field=f"{account}-code")
