"""The formats in which a report's rows are written."""
