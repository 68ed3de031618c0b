"""The tables that a file names."""

from collections import defaultdict
from functools import cache

from casino.codes import find_code, folded
from casino.models import Staff
from casino.refusals import Refused, quoted
from casino.staff.roles import Duty
from ledger.handlogs.cells import without_zeros
from ledger.models import Table

ADD_TABLES = "Add the tables or machines that the casino lacks"  # on the Import page


def require_may_import(by: Staff | str, *, add_tables: bool) -> None:
    """`by` is a member of staff, or whoever is at the command line."""
    if isinstance(by, Staff):
        by.require(Duty.IMPORT)
        if add_tables:
            by.require(Duty.SET_UP)


class TableCodes:
    def __init__(self, by: Staff | str, column: str = "table") -> None:
        self.by, self.column = by, column
        self.added: list[str] = []
        self._alike: defaultdict[str, list[str]] = defaultdict(list)
        self._by_number: dict[str, str] = {}
        for code in Table.objects.values_list("code", flat=True):
            self._alike[folded(code)].append(code)
            self._by_number.setdefault(without_zeros(code), code)
        self.find = cache(lambda wanted: find_code(wanted, self._alike[folded(wanted)]))

    def require_no_twin(self, wanted: str) -> None:
        if code := self._by_number.get(without_zeros(wanted)):
            raise self._unknown(wanted, f", but there is {quoted(code)}. Has a spreadsheet dropped its zeros?")

    def add(self, code: str) -> None:
        self.added.append(code)
        self._by_number[without_zeros(code)] = code

    def missing(self, wanted: str) -> Refused:
        if not isinstance(self.by, Staff):
            return self._unknown(wanted, ". Set it up, or import with --add-tables.")
        if self.by.may(Duty.SET_UP):
            return self._unknown(wanted, f". Set it up, or tick “{ADD_TABLES}”.")
        return self._unknown(wanted, ". Ask an administrator to set it up.")

    def _unknown(self, wanted: str, more: str) -> Refused:
        return Refused("unknown_table", f"There is no {self.column} {quoted(wanted)}{more}", field=self.column)
