"""The accountant's pages, and the general manager's."""

from reports.admin.accounts import codes, month_end, morning, rates

__all__ = ["codes", "month_end", "morning", "rates"]
