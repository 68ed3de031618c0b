"""Counts and meter readings that come in a file."""
