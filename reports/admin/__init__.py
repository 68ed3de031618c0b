"""The admin's pages for the floor, hold, flags, players, yield, the gaming day and reports."""

from reports.admin import day, exports, flags, floor, hold, players, reports, running, wheels

__all__ = ["day", "exports", "flags", "floor", "hold", "players", "reports", "running", "wheels"]
