"""The morning report: one page on yesterday, for the general manager."""
