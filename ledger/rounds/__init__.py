"""Rounds: played, booked, recalled and voided."""
