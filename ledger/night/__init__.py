"""The night as it goes: what the pit notes, and what it estimates from that."""
