"""The database backend, which is Django's own for connections that are kept for good, and what goes with it."""
