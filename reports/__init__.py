"""Whether it is right: roll-ups, statistics, checks, flags, reports and evidence."""
