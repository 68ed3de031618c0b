"""Following people, seats and wheels across tables and days. docs/surveillance.md gives the method."""
