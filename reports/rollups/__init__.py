"""Totals that the jobs keep up to date, so that no page or check reads the whole ledger."""
