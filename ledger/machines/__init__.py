"""Machines: their categories, their meters, and the collection of their cash."""
