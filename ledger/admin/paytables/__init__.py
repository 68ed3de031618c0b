"""The pages for paytables. They are in this package because they weigh a paytable against its tables' limits."""

from ledger.admin.paytables import editor, versions

__all__ = ["editor", "versions"]
