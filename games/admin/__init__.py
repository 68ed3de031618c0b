"""The admin's pages for paytables."""

from games.admin import editor, versions

__all__ = ["editor", "versions"]
