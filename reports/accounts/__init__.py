"""The accountant's work: revenue, duty, the general ledger, and closing the month."""
