"""The reports. Each is defined once and only yields rows; `reports.writers` does the formats."""
