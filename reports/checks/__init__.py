"""The checks. Each returns findings and writes no flag itself; registry.py lists them."""
