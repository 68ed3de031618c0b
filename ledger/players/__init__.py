"""Players: who they are, who is barred, the money that they change, and their ratings at counted tables."""
