"""What happened to the money: the journal, and everything on the floor that writes to it."""
