"""Jackpot pools."""
