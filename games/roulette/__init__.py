"""Roulette, with one zero or two."""
