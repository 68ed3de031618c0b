"""The double-entry, hash-chained journal."""
