"""The figures to run a floor by: what each table yields by the hour, and how each dealer works."""
