"""The pages for a player's worth, and the compliance officer's."""

from reports.admin.players import cases, comps, player, privacy

__all__ = ["cases", "comps", "player", "privacy"]
