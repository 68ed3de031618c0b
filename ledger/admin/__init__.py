"""The admin's pages for tables, paytables, chips, rounds, jackpots and the journal."""

from ledger.admin import chips, jackpots, journal, paytables, rounds, table_set_up, tables, uploads

__all__ = ["chips", "jackpots", "journal", "paytables", "rounds", "table_set_up", "tables", "uploads"]
