"""`bin/benchmark [NAME…]` prints the tables of docs/benchmarks.md."""

import sys
from importlib import import_module

NAMES = (
    *("live", "resort", "wide_floor", "five_years", "importing", "last_release"),
    *("odds", "blackjack", "scale", "players", "month_end"),
    *("false_alarms", "shared_luck", "long_periods", "detection", "surveillance", "table_years"),
)

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark {unknown.pop()}. There are: {', '.join(NAMES)}.")
for name in sys.argv[1:] or NAMES:
    print(f"\n{name}\n", flush=True)
    import_module(f"benchmarks.{name}").main()
