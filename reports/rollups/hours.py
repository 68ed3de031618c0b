"""Keeping each hour's play, for the figures of yield."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, datetime

import msgspec

from casino import sql
from casino.days.calendar import Calendar
from ledger.journal.events import RoundSettled
from reports.statistics.tally import Worth

_SUMS = ("rounds", "hands", "laid", "theoretical")
_ADD = f"""
INSERT INTO reports_hourtotal AS kept SELECT * FROM json_populate_recordset(NULL::reports_hourtotal, %s)
ON CONFLICT (table_id, day, hour) DO UPDATE SET {", ".join(f"{name} = kept.{name} + excluded.{name}" for name in _SUMS)}
"""


class Hours:
    def __init__(self, table_id: int, calendar: Calendar) -> None:
        self.table_id, self.calendar = table_id, calendar
        self._hours: defaultdict[tuple[date, datetime], Counter[str]] = defaultdict(Counter)

    def add(self, round: RoundSettled, worths: Iterable[Worth], *, is_new: bool) -> None:
        """A voided round took its time all the same."""
        hands = laid = theoretical = 0
        for worth in worths:
            hands, laid, theoretical = hands + worth.hands, laid + worth.laid, theoretical + worth.theoretical
        hour = self._hours[round.played_on, self.calendar.hour_of(round.played_at)]
        hour.update(rounds=is_new, hands=hands * is_new, laid=laid * is_new, theoretical=theoretical)

    def save(self) -> None:
        rows = [
            {"table_id": self.table_id, "day": day, "hour": hour, **{name: int(sums[name]) for name in _SUMS}}
            for (day, hour), sums in self._hours.items()
        ]
        if rows:
            sql.execute(_ADD, [msgspec.json.encode(rows).decode()])
