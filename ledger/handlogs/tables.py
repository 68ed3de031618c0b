"""The tables that a file names."""

from functools import cache, partial

from casino.codes import find_code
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
        self._codes = list(Table.objects.values_list("code", flat=True))
        self.find = cache(partial(find_code, codes=self._codes))

    def require_no_twin(self, wanted: str) -> None:
        for code in (*self._codes, *self.added):
            if without_zeros(code) == without_zeros(wanted):
                raise self._unknown(wanted, f", but there is {quoted(code)}. Has a spreadsheet dropped its zeros?")

    def missing(self, wanted: str) -> Refused:
        if not isinstance(self.by, Staff):
            return self._unknown(wanted, ". Set it up, or import with --add-tables.")
        if self.by.may(Duty.SET_UP):
            return self._unknown(wanted, f". Set it up, or tick “{ADD_TABLES}”.")
        return self._unknown(wanted, ". Ask an administrator to set it up.")

    def _unknown(self, wanted: str, more: str) -> Refused:
        return Refused("unknown_table", f"There is no {self.column} {quoted(wanted)}{more}", field=self.column)
