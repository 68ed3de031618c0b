"""Paytables: what they say, their file format, and their versions."""
