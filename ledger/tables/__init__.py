"""Tables, their limits, their seats and their terminals."""
