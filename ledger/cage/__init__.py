"""The cash desk: its book, its window, its counts, and what voids leave owing."""
