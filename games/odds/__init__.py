"""Exact odds. What can happen is counted once; any pays are then priced from the counts."""
