"""The admin's pages for the floor, hold, flags, players, yield, the gaming day, the accounts and reports."""

from reports.admin import accounts, day, exports, flags, floor, hold, navigation, players, reports, running, wheels

__all__ = [
    "accounts",
    "day",
    "exports",
    "flags",
    "floor",
    "hold",
    "navigation",
    "players",
    "reports",
    "running",
    "wheels",
]
