"""Gaming days and their shifts."""
