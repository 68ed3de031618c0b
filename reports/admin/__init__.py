"""The admin's pages for the floor, hold, flags, players, the gaming day and reports."""

from reports.admin import day, exports, flags, floor, hold, players, reports

__all__ = ["day", "exports", "flags", "floor", "hold", "players", "reports"]
