"""What the web processes measure as they work."""

from prometheus_client import Histogram

SETTLEMENT_SECONDS = Histogram(
    "pitbook_settlement_seconds",
    "Time to settle a round or take an action, commit included.",
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5),
)
