"""The admin site, the pieces that its pages are made of, and the pages about people."""

from casino.admin import account, approvals, badges, set_up, trail

__all__ = ["account", "approvals", "badges", "set_up", "trail"]
