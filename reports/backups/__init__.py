"""Copying a casino out, and back in."""
