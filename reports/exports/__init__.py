"""Making, recording and keeping exports."""
