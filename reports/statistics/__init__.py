"""The arithmetic of reconciliation. docs/reconciliation.md explains it."""
