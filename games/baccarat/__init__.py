"""Baccarat, as punto banco."""
