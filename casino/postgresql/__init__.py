"""The database backend: Django's own, for connections that are kept for good."""
