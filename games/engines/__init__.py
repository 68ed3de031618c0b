"""One pure engine for each game: no database, no clock, no chance."""
