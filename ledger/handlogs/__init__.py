"""Hand logs, as people really save them."""
