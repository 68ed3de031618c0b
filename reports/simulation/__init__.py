"""Seeded play, honest or with faults planted, and the demo casino made from it."""
