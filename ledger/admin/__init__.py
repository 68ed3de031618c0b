"""The admin's pages for tables, chips, rounds, jackpots and the journal."""

from ledger.admin import chips, jackpots, journal, rounds, table_set_up, tables, uploads

__all__ = ["chips", "jackpots", "journal", "rounds", "table_set_up", "tables", "uploads"]
