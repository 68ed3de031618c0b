"""What all engines share, and those of the poker games. An engine is pure: no database, no clock, no chance."""
