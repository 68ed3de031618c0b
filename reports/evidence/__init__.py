"""Signed checkpoints and evidence packs."""
