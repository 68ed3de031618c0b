"""Cells such as #DIV/0!, for a caller that wants none of a sheet's other markings."""

from ledger.handlogs.markings import Markings


def cells_in_error(path: str, sheet: str) -> dict[int, dict[int, str]]:
    """By line, counted from 1, and column, counted from 0."""
    return Markings(path, sheet).errors
