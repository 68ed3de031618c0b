"""Flags, and the casework on them."""
