"""The admin's pages for tables, paytables, chips, rounds, jackpots and the journal."""

from ledger.admin import (
    chips,
    jackpots,
    journal,
    limits,
    paytables,
    round_list,
    rounds,
    schedule,
    table_set_up,
    tables,
    uploads,
)

__all__ = [
    "chips",
    "jackpots",
    "journal",
    "limits",
    "paytables",
    "round_list",
    "rounds",
    "schedule",
    "table_set_up",
    "tables",
    "uploads",
]
