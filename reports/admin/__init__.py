"""The admin's pages for the floor, hold, flags, the gaming day and reports."""

from reports.admin import day, exports, flags, floor, hold, reports

__all__ = ["day", "exports", "flags", "floor", "hold", "reports"]
